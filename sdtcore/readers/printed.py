"""The small tables printed in papers: signal and noise by response, either way round."""

import re
from itertools import takewhile, zip_longest
from typing import NamedTuple

from sdtcore import limits
from sdtcore.counts import whole_count
from sdtcore.errors import DataError
from sdtcore.readers import names, words
from sdtcore.readers.scales import evident_order
from sdtcore.readers.sheet import Block, Column, Grid, Part
from sdtcore.readers.words import NOISE, SIGNAL

LARGEST = limits.CATEGORIES + 20
_STIMULUS_HINTS = words.vocabulary("stimulus stimuli presented truth actual item items 刺激")
_RESPONSE_HINTS = words.vocabulary(
    "response responses respond responded said say answer judgment judgement rating decision "
    "yes 反応"
)


class Table(NamedTuple):
    """Two rows of counts, taken to be the stimuli."""

    stimuli: list[str]
    categories: list[str]
    counts: Grid
    # How strongly the wording says that the rows are the stimuli.
    evidence: int

    @property
    def named(self) -> bool:
        initials = sorted(map(words.folded, self.stimuli)) in (["n", "s"], ["n", "sn"])
        return initials or sorted(map(words.side, self.stimuli)) == [NOISE, SIGNAL]

    @property
    def plausible(self) -> bool:
        return self.named or (self.evidence > 0 and self.stimuli[0] != self.stimuli[1])


def printed_block(name: str, grid: Grid, workbook: str = "") -> Block | None:
    """The table as tidy counts, or None if the grid is something else."""
    if len(grid) > LARGEST or max(map(len, grid), default=0) > LARGEST:
        return None
    shown = [[_bare(words.cleaned(cell)) for cell in row] for row in grid]
    rows = [row for row in shown if any(cell.strip("-=:") for cell in row)]
    columns = [list(column) for column in zip_longest(*rows, fillvalue="") if any(column)]
    rows = [list(row) for row in zip(*columns, strict=True)]
    found = [table for table in (_table(rows, 1), _table(columns, -1)) if table] or _outcomes(rows)
    found = [table for table in found if table.plausible]
    if not found:
        return None
    table = max(found, key=lambda table: (table.named, table.evidence))
    doubtful = len(found) == 2 and len({(table.named, table.evidence) for table in found}) == 1
    if not all(table.categories):
        raise DataError(f"In {words.quoted(name)}, a response category has counts but no label.")
    header = ["rows", "columns", "count"] if doubtful else ["stimulus", "rating", "count"]
    cells = [
        [stimulus, category, str(whole_count(count, _place(name, stimulus, category)))]
        for stimulus, counts in zip(table.stimuli, table.counts, strict=True)
        for category, count in zip(table.categories, counts, strict=True)
    ]
    return Block(
        header,
        [Part(name, len(cells), 1, workbook)],
        lambda i: Column.of(header[i], (row[i] for row in cells), ordered=True),
        cells,
        printed=True,
    )


def _bare(cell: str) -> str:
    """The count in “8 (80%)” or “Hits = 8”."""
    match = re.fullmatch(r"([A-Za-z ]{2,20}?)?[ =:]*(\d+)( ?\([\d.,% ]+\))?", cell[:60])
    return match[2] if match and (not match[1] or words.outcome(match[1])) else cell


def _place(name: str, stimulus: str, category: str) -> str:
    return f"In {words.quoted(name)}, the count for {words.quoted([stimulus, category])}"


def _table(grid: Grid, upright: int) -> Table | None:
    """The grid's two labelled rows of numbers, if it ends in just two.

    `upright` is -1 if the grid was turned, so that its corner cell describes the columns.
    """
    counted = [i for i, row in enumerate(grid) if sum(map(_is_number, row)) >= 2]
    counted = [i for i in counted if not _is_margin(grid, i, counted)]
    if len(counted) not in (2, 3):
        return None
    # A third row of numbers can only be the ratings, above the counts.
    pair = [grid[i] for i in counted[-2:]]
    used = [j for j in range(len(pair[0])) if any(_is_number(row[j]) for row in pair)]
    first = used[0]
    stimuli = [next((cell for cell in row[:first][::-1] if cell), "") for row in pair]
    heads = [row for row in grid[: counted[-2]] if sum(map(bool, row[first:])) > 1]
    # The labels may stand below the counts.
    heads = heads or [row for row in grid[counted[-1] + 1 :] if all(row[j] for j in used)][:1]
    if not all(stimuli) or any(map(names.is_role, stimuli)) or _is_header(heads, first):
        return None
    if len(counted) == 3 and not _is_scale(grid[counted[0]][first:]):
        return None
    kept = [j for j in range(first, used[-1] + 1) if any(row[j] for row in (*pair, *heads[-1:]))]
    if _is_sum(pair, kept, heads):
        kept.pop()
    kept = [j for j in kept if not any(words.is_total(row[j]) for row in heads)]
    categories = _categories(heads, kept)
    if len(kept) < 2 or len(set(categories)) < len(categories):
        return None
    top = grid[: counted[-2]]
    # A title, alone in the first column, says nothing of the layout.
    corner = _hint([cell for row in top if any(row[first:]) for cell in row[:first]])
    beside = _hint([cell for row in pair for cell in row[:first]])
    evidence = (
        2 * (beside - _hint([cell for row in top for cell in row[first:]])) + upright * corner
    )
    table = Table(stimuli, categories, [[row[j] for j in kept] for row in pair], evidence)
    return table if table.named or (heads and evident_order(categories)) else None


def _is_number(cell: str) -> bool:
    return words.number(cell.removesuffix("%")) is not None


def _is_scale(cells: list[str]) -> bool:
    values = [value for cell in cells if (value := words.number(cell)) is not None]
    return values in (sorted(set(values)), sorted(set(values), reverse=True))


def _is_margin(grid: Grid, index: int, counted: list[int]) -> bool:
    """Whether a row holds totals: it is called so, or comes last with no label."""
    labels = list(takewhile(lambda cell: not _is_number(cell), grid[index]))
    unlabelled = index == counted[-1] and len(counted) > 2 and not any(labels)
    return unlabelled or any(words.is_total(cell) or cell.lower() == "all" for cell in labels)


def _is_header(heads: Grid, first: int) -> bool:
    """Whether these are the names of a data file's columns, above what happens to be two rows."""
    if not heads:
        return False
    roles = [names.role(cell) for cell in heads[-1][:first]]
    cells = [cell for cell in heads[-1][first:] if cell.lower() != "n"]
    return (
        any(role and role[0] in {"participant", "condition"} for role in roles)
        or any(names.is_role(cell) and not evident_order(cells) for cell in cells)
        or any(words.outcome(cell) for cell in cells if len(cell) > 1)
    )


def _is_sum(pair: Grid, kept: list[int], heads: Grid) -> bool:
    """Whether the last column is a total that is not called one."""
    values = [[words.number(row[j]) or 0 for j in kept] for row in pair]
    label = heads[-1][kept[-1]].lower() if heads else "?"
    return label in {"", "n", "all", "trials"} and all(sum(v[:-1]) == v[-1] for v in values)


def _categories(heads: Grid, kept: list[int]) -> list[str]:
    """The columns' labels, each with the heading that spans it if it needs one."""
    if not heads:
        plain = ["first", "second"] if len(kept) == 2 else range(1, len(kept) + 1)
        return [str(label) for label in plain]
    labels = [heads[-1][j] for j in kept]
    spans = [heads[-2][j] for j in kept] if len(heads) > 1 else []
    filled = [span for span in spans if span]
    if {words.answer(span) for span in filled} != {NOISE, SIGNAL}:
        return labels
    if len(filled) == 2 and not spans[0]:
        spans = [filled[2 * j // len(kept)] for j in range(len(kept))]
    pairs = zip(spanning(spans, len(kept)), labels, strict=True)
    return [f"{span} {label}".strip() for span, label in pairs]


def spanning(headings: list[str], width: int) -> list[str]:
    """Each heading repeated over the empty cells to its right, as if they were merged."""
    cells = [cell.strip() for cell in headings[:width]] + [""] * (width - len(headings))
    for i in range(1, width):
        cells[i] = cells[i] or cells[i - 1]
    return cells


def _outcomes(grid: Grid) -> list[Table]:
    """Hits, misses, false alarms and correct rejections listed one below the other."""
    listed = [row for row in grid if len(row) == 2 and words.outcome(row[0])]
    cells = {words.outcome(label): count for label, count in listed}
    if len(cells) != 4 or len(listed) != 4:
        return []
    counts = [[cells[stimulus, answer] for answer in (0, 1)] for stimulus in (NOISE, SIGNAL)]
    return [Table(["noise", "signal"], ["no", "yes"], counts, 0)]


def _hint(cells: list[str]) -> int:
    """1 if the cells' wording is that of stimuli, -1 if that of responses, otherwise 0."""
    for word in (word for cell in cells for word in words.tokens(cell)):
        if word in _STIMULUS_HINTS | _RESPONSE_HINTS:
            return 1 if word in _STIMULUS_HINTS else -1
    return 0
