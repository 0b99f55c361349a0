"""A fit as text for a person, or as JSON for a program."""

import json
import math
import textwrap
from dataclasses import asdict

import pandas as pd

from sdtcore import wording
from sdtcore.result import Fit


def as_text(fit: Fit, level: float, interval: str) -> str:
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
    return "\n".join([sentence, "", table.to_string(), "", *wrapped])


def as_json(fit: Fit, level: float, interval: str) -> str:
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
        "warnings": [asdict(warning) for warning in fit.warnings],
    }
    return json.dumps(result, allow_nan=False, indent=1)


def strict(table: pd.DataFrame) -> dict:
    """Rows by their index, with null in place of the numbers that JSON lacks."""
    return {
        name: {k: None if isinstance(v, float) and not math.isfinite(v) else v for k, v in row.items()}
        for name, row in table.to_dict("index").items()
    }
