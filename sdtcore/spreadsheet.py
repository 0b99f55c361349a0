"""Tables written for spreadsheets, in which a user's text must never run as a formula."""

import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def defused(cell: object) -> object:
    """A leading apostrophe makes a spreadsheet show the cell as text."""
    risky = isinstance(cell, str) and cell.lstrip("'").startswith(FORMULA_STARTS)
    return f"'{cell}" if risky else cell


def restored(cell: str) -> str:
    """Undo `defused`."""
    return cell[1:] if cell.startswith("'") and defused(cell) != cell else cell


def to_csv(table: pd.DataFrame) -> str:
    """The table without its index, as CSV."""
    safe = table.apply(lambda column: column.map(defused) if column.dtype.kind == "O" else column)
    return safe.rename(columns=defused).to_csv(index=False, lineterminator="\n")
