"""A Python script that repeats an analysis."""

from dataclasses import fields, is_dataclass
from importlib.metadata import version
from typing import Any

from sdtcore.analysis import Analysis
from sdtcore.counts import Counts
from sdtcore.study import Study

_SCRIPT = '''\
"""Repeats an analysis made with sdtcore {version}. The same seed gives the same numbers."""

import sdtcore as sdt

{data}

prior = {prior}
method = {method}
fit = sdt.fit(data, model={model!r}, prior=prior, method=method, seed={seed}, task={task!r})

summary = fit.summary(level={level!r}, interval={interval!r})
print(summary.to_string())
for warning in fit.warnings:
    print(f"Warning ({{warning.code}}): {{warning.message}}")

# To check the model, and to write the text, tables and figures into a folder:
# print(sdt.checks.check(fit, {level!r}, {interval!r}))
# sdt.export.save(fit, "results", {level!r}, {interval!r})
'''
_LINE = 88


def script_of(analysis: Analysis) -> str:
    """Priors and settings are written out in full, so that no later default alters the result."""
    return _SCRIPT.format(
        version=version("sdtcore"),
        data=_data(analysis.table or analysis.data),
        prior=_source(analysis.prior),
        method=_source(analysis.method),
        model=analysis.variance,
        seed=analysis.seed,
        task=analysis.task,
        level=float(analysis.level),
        interval=analysis.interval,
    )


def _data(data: Counts | Study) -> str:
    if isinstance(data, Counts):
        return f"# Counts run from surely noise to surely signal.\ndata = {_source(data)}"
    rows = "".join(f"    {(*row[:3], tuple(map(int, row.counts)))!r},\n" for row in data.rows)
    names = "".join(
        f"    {name}={getattr(data, name)!r},\n"
        for name in ("labels", "factors", "between", "excluded")
    )
    return (
        "# Participant, condition, stimulus, and counts from surely noise to surely signal.\n"
        f"rows = [\n{rows}]\n"
        f"data = sdt.Study(\n    rows=tuple(sdt.Row(*row) for row in rows),\n{names})"
    )


def _source(value: Any) -> str:
    """Text only ever passes through `repr`, so it cannot become code."""
    if not is_dataclass(value):
        return repr(value)
    name = f"sdt.{type(value).__name__}"
    parts = [f"{field.name}={_source(getattr(value, field.name))}" for field in fields(value)]
    if len(line := f"{name}({', '.join(parts)})") <= _LINE:
        return line
    return f"{name}(\n{''.join(f'    {part},{chr(10)}' for part in parts)})"
