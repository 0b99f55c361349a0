"""Reasons to read a study's result with care. Each names its cause and its remedy."""

from collections.abc import Iterator

import numpy as np

from sdtcore.arrays import Floats
from sdtcore.errors import FitWarning
from sdtcore.hierarchy.design import Design, participants
from sdtcore.hierarchy.individuals import members
from sdtcore.hierarchy.layout import Layout
from sdtcore.hierarchy.quantities import Quantities
from sdtcore.hierarchy.settings import StudyPrior
from sdtcore.identification import Open
from sdtcore.wording import listing

# With fewer participants than this beyond one for each group, the prior sets their spread.
FEWEST_SPARE_PEOPLE = 3
_CODING = (
    "Check the coding of stimuli and responses, such as swapped keys. Nothing was flipped for you."
)


def incomplete_data(design: Design) -> Iterator[FitWarning]:
    opening = "There are only signal trials or only noise trials"
    if design.one_sided:
        yield FitWarning(
            "one-sided",
            f"{opening} for {design.name(design.one_sided)}. Those trials were fitted, but the "
            "sensitivity shown for them is borrowed from the rest of the study. Check the data, "
            "or exclude them.",
        )
    if design.left_out:
        cells = list(dict.fromkeys(design.label(row.cell) for row in design.left_out))
        yield FitWarning(
            "one-sided",
            f"{opening}{_where(cells)}, so sensitivity cannot be told from bias there. Those "
            f"trials, from {design.name(design.left_out)}, were left out. If one set of noise "
            "trials serves several conditions, leave its condition blank.",
        )


def unused_categories(design: Design, labels: tuple[str, ...]) -> Iterator[FitWarning]:
    used = design.used_categories
    if unused := [f"“{label}”" for label, seen in zip(labels, used, strict=True) if not seen]:
        yield FitWarning(
            "unused-category",
            f"Nobody used the rating {listing(unused)}. The scale is kept as you declared it: the "
            "criteria on both sides of an unused inner category coincide, and the prior places "
            "one next to an unused end. Do not interpret those.",
        )


def below_chance(quantities: Quantities, predictors: Floats) -> Iterator[FitWarning]:
    layout = quantities.layout
    cells = [label for label, values in quantities.cells.items() if (values.mu < 0).mean() > 0.975]
    if cells:
        message = f"Performance is below chance{_where(cells)} for the typical participant."
        yield FitWarning("below-chance", f"{message} {_CODING}")
    # Pooling pulls a reversed participant toward the rest, so their own counts are asked too.
    own = _rank_sum_z(layout.counts).reshape(len(layout.counts), -1)
    reversed_people = [
        (layout.design.people[person].participant, label)
        for label, slot, people in members(layout)
        if label not in cells
        for person in people[
            ((predictors[:, people, slot] < 0).mean(0) > 0.975) | (own[people, slot] < -3.5)
        ]
    ]
    if reversed_people:
        message = f"Performance is below chance for {participants(reversed_people)}."
        yield FitWarning("below-chance", f"{message} {_CODING}")


def prior_driven(
    quantities: Quantities, prior: StudyPrior, open_cells: list[dict[str, Open]]
) -> Iterator[FitWarning]:
    """Only the plainest cause is given."""
    layout = quantities.layout
    cause = _left_open(layout, open_cells) or _prior_pull(quantities, prior) or _few_people(layout)
    if cause:
        yield FitWarning("prior-driven", f"{cause} Compare other priors before you report it.")


def _left_open(layout: Layout, open_cells: list[dict[str, Open]]) -> str:
    labels = map(layout.design.label, layout.design.cells)
    sides = dict(zip(labels, open_cells, strict=True))
    if cells := [label for label in sides if "auc" in sides[label]]:
        return (
            f"Nobody's signal and noise responses overlap in more than one category{_where(cells)}"
            ", so the data leave sensitivity open on one side and the prior decides its estimate."
        )
    if cells := [label for label in sides if "sigma" in sides[label]]:
        return (
            f"Too few categories hold both signal and noise responses{_where(cells)} to limit σ, "
            "so the prior decides σ and, through it, μ."
        )
    return ""


def _prior_pull(quantities: Quantities, prior: StudyPrior) -> str:
    layout = quantities.layout
    names = {"mu": "μ" if layout.unequal else "d′", "bias": "bias", "log_sigma": "σ"}
    for i, family in enumerate(layout.population[1]):
        if family not in names:
            continue
        draws, normal = quantities.positions[..., i], prior.of_population(family)
        if draws.var() > normal.sd**2 / 2:
            return f"The prior says more about {names[family]} than the data do."
        # By power scaling: how far the mean moves, in posterior SDs, with the prior's weight.
        if abs(draws.mean() - normal.mean) * draws.std() > normal.sd**2:
            return f"The prior pulls {names[family]} by more than one posterior SD."
    return ""


def _few_people(layout: Layout) -> str:
    people, groups = len(layout.group), len(layout.groups)
    if people == 1 or people - groups >= FEWEST_SPARE_PEOPLE:
        return ""
    return (
        f"{people} participants{f' in {groups} groups' * (groups > 1)} say little about how "
        "people differ, so the prior largely sets that spread and the width of every interval "
        "for the population."
    )


def _rank_sum_z(counts: Floats) -> Floats:
    """Mann and Whitney's z for each signal row against its noise row; 0 where there is none."""
    noise, signal = counts[:, :, :1], counts[:, :, 1:]
    both = noise + signal
    total = both.sum(-1, keepdims=True)
    ranks = both.cumsum(-1) - both / 2 - total / 2
    size = total[..., 0]
    variance = noise.sum(-1) * signal.sum(-1) * (both * ranks**2).sum(-1)
    return (signal * ranks).sum(-1) / np.sqrt(variance / np.maximum(size * (size - 1), 1) + 1e-12)


def _where(labels: list[str]) -> str:
    return f" in {listing([f'“{label}”' for label in labels])}" if any(labels) else ""
