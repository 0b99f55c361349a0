"""A fit as text for a person, or as JSON for a program."""

import json
import math
import textwrap
from dataclasses import asdict

import pandas as pd

from sdtcore import wording
from sdtcore.checks import Check
from sdtcore.cli.outputs import Findings
from sdtcore.result import Fit


def as_text(fit: Fit, level: float, interval: str, found: Findings) -> str:
    table = wording.readable(fit.summary(level, interval)).rename_axis(None)
    notes = [
        f"Model: {fit.describe_model()}",
        f"Prior ({fit.prior.name}): {fit.describe_prior()}",
        f"Method: {fit.describe_method()}",
        f"Lower and Upper are the ends of the {wording.interval_name(level, interval)}.",
    ]
    if (table == wording.SET_BY_PRIOR).any(axis=None):
        notes.append(wording.OPEN_END_NOTE)
    paragraphs = fit.sentence(level, interval), *notes
    sentence, *wrapped = (textwrap.fill(text, 100) for text in paragraphs)
    estimates = "\n".join([sentence, "", table.to_string(), "", *wrapped])
    return "\n\n\n".join(filter(None, [estimates, *map(repr, found.checks), found.paragraph]))


def as_json(fit: Fit, level: float, interval: str, found: Findings) -> str:
    result = {
        "sentence": fit.sentence(level, interval),
        "model": fit.model,
        "prior": fit.prior.name,
        "method": type(fit.method).__name__.lower(),
        "task": fit.task,
        "seed": fit.seed,
        "level": level,
        "interval": interval,
        "summary": strict(fit.summary(level, interval)),
        "warnings": [asdict(warning) for warning in found.warnings],
    }
    if found.checks:
        result["checks"] = {check.name: _check(check) for check in found.checks}
    if found.paragraph:
        result["paragraph"] = found.paragraph
    return json.dumps(result, allow_nan=False, indent=1)


def _check(check: Check) -> dict:
    words = {name: getattr(check, name) for name in ("title", "verdict", "status", "explanation")}
    tables = {name: list(strict(table.data).values()) for name, table in check.tables.items()}
    return words | {"values": strict(pd.DataFrame([check.values]))[0], "tables": tables}


def strict(table: pd.DataFrame) -> dict:
    """Rows by their index, with null in place of the numbers that JSON lacks."""
    return {
        name: {
            k: None if isinstance(v, float) and not math.isfinite(v) else v for k, v in row.items()
        }
        for name, row in table.to_dict("index").items()
    }
