"""Writing files so that a failure leaves what was there."""

import os
import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path

from sdtcore.errors import DataError

CONTENTS = "contents.txt"
_CONTENTS_HEADER = "Exported by sdtcore. Exporting here again replaces the files listed below.\n"


def write(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace the file in one step, once the new content is safely on the disk."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(data)  # A pipe or a device must not be replaced.
        else:
            _replace(Path(path).resolve(), data)
    except OSError as error:
        raise DataError(f"“{path}” could not be written: {error.strerror}.") from None


def _replace(target: Path, data: bytes) -> None:
    partial = target.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with partial.open("xb") as file:
            if target.exists():
                shutil.copymode(target, partial)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def contents(descriptions: Mapping[str, str]) -> str:
    """The list of an export's files, by which a later export knows them from the user's own."""
    lines = (f"{name}\t{' '.join(text.split())}\n" for name, text in descriptions.items())
    return f"{_CONTENTS_HEADER}\n{''.join(lines)}"


def write_folder(folder: str | os.PathLike[str], files: Mapping[str, bytes]) -> None:
    """Replace an earlier export whole, so that no file of another fit stays. Touch nothing else."""
    folder = Path(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        present = {path.name for path in folder.iterdir()}
        earlier = present & _listed(folder / CONTENTS)
        if foreign := (present - earlier) & files.keys():
            raise DataError(
                f"“{folder / min(foreign)}” is not from an earlier export, so nothing was "
                "written. Choose another folder."
            )
        for name in earlier - files.keys():
            (folder / name).unlink()
    except OSError as error:
        raise DataError(f"The folder “{folder}” could not be written: {error.strerror}.") from None
    # The list goes first, so that an export that is cut short can be repeated.
    for name in sorted(files, key=lambda name: name != CONTENTS):
        write(folder / name, files[name])


def _listed(path: Path) -> set[str]:
    text = path.read_text("utf-8", errors="replace") if path.is_file() else ""
    if not text.startswith(_CONTENTS_HEADER):
        return set()
    return {CONTENTS, *(line.partition("\t")[0] for line in text.splitlines())}
