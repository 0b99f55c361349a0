"""Part of a study, to analyse on its own."""

from collections.abc import Mapping
from dataclasses import replace

from sdtcore.errors import DataError
from sdtcore.readers.assembly import merged
from sdtcore.study import Study


def subset(
    study: Study, participant: str | None = None, levels: Mapping[str, str] | None = None
) -> Study:
    """One participant, or one level of some factors, with the noise trials that they share.

    A factor that is left with a single level is dropped.
    """
    rows = [row for row in study.rows if participant in (None, row.participant)]
    for factor, level in (levels or {}).items():
        if level not in study.levels.get(factor, ()):
            raise DataError(f"The study has no factor “{factor}” with a level “{level}”.")
        index = study.factors.index(factor)
        rows = [row for row in rows if row.cell[index] in (None, level)]
    if {row.stimulus for row in rows} != {"noise", "signal"}:
        raise DataError("This selection does not have both signal and noise trials.")
    kept = [i for i in range(len(study.factors)) if len({r.cell[i] for r in rows} - {None}) > 1]
    rows = merged([row._replace(cell=tuple(row.cell[i] for i in kept)) for row in rows])
    factors = tuple(study.factors[i] for i in kept)
    between = tuple(factor for factor in study.between if factor in factors)
    parts = [f"one of the {len(study.participants):,} participants"] * (participant is not None)
    parts += [f"the level “{level}” of {factor}" for factor, level in (levels or {}).items()]
    account = study.account and replace(study.account, selection=" and ".join(parts))
    return Study(tuple(rows), study.labels, factors, between, account=account)
