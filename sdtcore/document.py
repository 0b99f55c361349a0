"""An analysis as a versioned document: JSON in a file, or the same JSON packed into a link.

Released documents must keep opening. A change to any field of the classes in `_KINDS` changes the
format: raise `VERSION` and migrate older documents in `from_json`.
"""

import base64
import json
import zlib
from dataclasses import fields, is_dataclass, replace
from typing import Any

from sdtcore import limits
from sdtcore.analysis import Analysis
from sdtcore.counts import Counts, whole_count
from sdtcore.errors import DataError
from sdtcore.hierarchy.settings import Hierarchical, StudyPrior
from sdtcore.priors import EvidenceScaled, LogNormal, Normal, Prior, Uniform
from sdtcore.settings import Grid, Hamiltonian, Metropolis
from sdtcore.study import Account, Row, Study

FORMAT = "sdt-analysis"
VERSION = 1
LINK_LENGTH = 500_000

_KINDS: dict[str, Any] = {
    kind.__name__: kind
    for kind in (
        *(Counts, Study, Account),
        *(Prior, StudyPrior, Normal, LogNormal, Uniform, EvidenceScaled),
        *(Grid, Metropolis, Hamiltonian, Hierarchical),
    )
}


def to_json(analysis: Analysis) -> str:
    """One line for each top-level field."""
    document = {"format": FORMAT, "version": VERSION, **_fields(analysis)}
    lines = (
        f' "{key}": {json.dumps(value, default=_tagged, ensure_ascii=False, allow_nan=False)}'
        for key, value in document.items()
    )
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    _require_size(len(text.encode()))
    return text


def from_json(text: str | bytes) -> Analysis:
    """The whole analysis, or a `DataError`: never part of one."""
    _require_size(len(text))
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        raise DataError(
            "This is not a saved analysis, or it is cut off: it is not valid JSON."
        ) from None
    if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
        raise DataError(f'This is not a saved analysis: it lacks "format": "{FORMAT}".')
    if (version := document.pop("version", None)) != VERSION:
        raise DataError(
            f"This analysis has format version {version!r:.20}, and this program reads version "
            f"{VERSION}. It was probably saved by a newer release: update the program."
        )
    try:
        return _build(Analysis, document)
    except DataError as error:
        raise DataError(
            f"This analysis has been edited into one that is not valid. {error}"
        ) from None
    except (TypeError, ValueError, AttributeError, RecursionError):
        raise DataError(
            "This analysis has been edited: a field holds the wrong kind of value."
        ) from None


def to_link(analysis: Analysis) -> str:
    """The text that follows the "#" of a link."""
    token = base64.urlsafe_b64encode(zlib.compress(to_json(analysis).encode(), 9)).decode()
    if len(token) > LINK_LENGTH:
        raise DataError("This analysis is too large for a link. Save it as a file instead.")
    return f"sdt={token.rstrip('=')}"


def from_link(link: str) -> Analysis:
    """`link` is a whole address, or only what follows its "#"."""
    if len(link) > LINK_LENGTH + 2_000:
        raise DataError(f"This link is longer than the limit of {LINK_LENGTH:,} characters.")
    damaged = DataError("This link is cut off or has been edited. Ask for the whole link again.")
    marker, _, token = link.strip().rpartition("#")[2].partition("=")
    unpacker = zlib.decompressobj()
    try:
        packed = base64.b64decode(token + "=" * (-len(token) % 4), altchars="-_", validate=True)
        text = unpacker.decompress(packed, limits.ANALYSIS_BYTES + 1)
    except (ValueError, zlib.error):
        raise damaged from None
    _require_size(len(text))
    # zlib checks its checksum on reaching the end of the stream.
    if marker != "sdt" or not unpacker.eof or unpacker.unused_data:
        raise damaged
    return from_json(text)


def anonymous(study: Study) -> Study:
    """The study with its IDs replaced by P1, P2, ..., and without notes that could name anyone."""
    names = {name: f"P{i + 1}" for i, name in enumerate(study.participants)}
    return replace(
        study,
        rows=tuple(row._replace(participant=names[row.participant]) for row in study.rows),
        excluded=tuple(names[name] for name in study.excluded),
        account=study.account and replace(study.account, assumptions=()),
    )


def _require_size(size: int) -> None:
    if size > limits.ANALYSIS_BYTES:
        raise DataError(f"An analysis can hold at most {limits.ANALYSIS_BYTES >> 20} MB of text.")


def _fields(instance: Any) -> dict[str, Any]:
    return {field.name: getattr(instance, field.name) for field in fields(instance)}


def _tagged(value: Any) -> dict[str, Any]:
    return {"type": type(value).__name__, **_fields(value)} if is_dataclass(value) else dict(value)


def _build(kind: Any, values: dict[str, Any]) -> Any:
    # A missing field would take today's default, which may not be what the author saw.
    if odd := values.keys() ^ {field.name for field in fields(kind)}:
        raise DataError(f"In {kind.__name__}, the field “{min(odd):.40}” is missing or unknown.")
    if kind is Study:
        return _study(**values)
    if kind is Account:
        skipped = {why: whole_count(n, "A row count") for why, n in values["rows_skipped"].items()}
        used = whole_count(values["rows_used"], "A row count")
        return Account(used, skipped, _texts(values["assumptions"]), *_texts([values["selection"]]))
    return kind(**{k: dict(v) if k == "view" else _value(v) for k, v in values.items()})


def _value(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if (name := value.pop("type", None)) not in _KINDS:
        raise DataError(f"The type {name!r:.40} is unknown.")
    return _build(_KINDS[name], value)


def _study(rows: list, account: Any, **names: list) -> Study:
    return Study(
        rows=tuple(
            Row(
                _texts([participant])[0],
                tuple(level if level is None else _texts([level])[0] for level in cell),
                stimulus,
                tuple(whole_count(n, "A count") for n in counts),
            )
            for participant, cell, stimulus, counts in rows
        ),
        account=account and _build(Account, {k: v for k, v in account.items() if k != "type"}),
        **{field: _texts(values) for field, values in names.items()},
    )


def _texts(values: list) -> Any:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise DataError("Names and labels must be text.")
    return tuple(values)
