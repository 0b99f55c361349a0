import pytest

from sdtcore.readers import Upload, read


@pytest.fixture
def read_text():
    """Read files given as text or bytes, named a.csv, b.csv and so on."""

    def read_files(*contents, **options):
        uploads = [
            Upload(f"{chr(97 + i)}.csv", text.encode() if isinstance(text, str) else text)
            for i, text in enumerate(contents)
        ]
        return read(uploads, **options)

    return read_files


@pytest.fixture
def trials():
    """Trials with 8 hits, 2 misses, 3 false alarms and 7 correct rejections, in any coding."""

    def text(header="stimulus,response", stimuli=("0", "1"), answers=("0", "1"), row="{s},{r}"):
        cells = [(1, 1)] * 8 + [(1, 0)] * 2 + [(0, 1)] * 3 + [(0, 0)] * 7
        mixed = [cells[7 * i % 20] for i in range(20)]
        lines = [
            row.format(s=stimuli[s], r=answers[r], ok=int(s == r), i=i)
            for i, (s, r) in enumerate(mixed)
        ]
        return "\n".join([header, *lines]) + "\n"

    return text


@pytest.fixture
def totals():
    return lambda study: (study.totals("noise"), study.totals("signal"))
