"""The study model and its prior in sentences, for a methods section."""

from sdtcore.hierarchy.layout import Layout
from sdtcore.hierarchy.settings import CELL_CORRELATION, StudyPrior
from sdtcore.wording import listing


def model(layout: Layout, task: str) -> str:
    names, design = _names(layout, task), layout.design
    varying = listing([names[family] for family in layout.families])
    signal = "N(μ, σ²)" if layout.unequal else f"N({names['mu']}, 1)"
    kind = f"{'unequal' if layout.unequal else 'equal'}-variance Gaussian signal detection model"
    kind = f"Hierarchical {kind}" if layout.sources else kind[0].upper() + kind[1:]
    sentences = [
        f"{kind}, with evidence N(0, 1) on noise trials and {signal} on signal trials, and a "
        "multinomial likelihood."
    ]
    if design.factors:
        whose = "population means" if layout.sources else "values"
        sentences.append(f"Each cell of the design had its own {whose} of {varying}.")
    if layout.sources:
        which = "each of these" if design.factors else varying
        gaps = ", and in the spacing of their criteria" * (layout.gaps > 1)
        sentences.append(f"Participants varied in {which}, which could correlate{gaps}.")
        if within := [factor.name for factor in design.factors if factor.within]:
            sentences.append(f"The effects of {listing(within)} also varied by participant.")
        sentences.append("Population values are those of the participant with mean parameters.")
    if layout.shared_pattern:
        sentences.append("The cells shared the relative spacing of their criteria.")
    if shared := [factor.name for factor in design.factors if factor.shared_noise]:
        sentences.append(f"The levels of {listing(shared)} shared their noise trials and criteria.")
    return " ".join(sentences)


def prior(layout: Layout, prior: StudyPrior, task: str) -> str:
    names = _names(layout, task)
    families = layout.families + ["log_gap"] * (layout.gaps > 1)
    means = "; ".join(f"{names[f]} ~ {prior.of_population(f)}" for f in layout.families)
    cells = f", in each cell, with a correlation of {CELL_CORRELATION} between cells"
    text = f"{means}{cells * bool(layout.design.factors)}."
    if layout.gaps > 1:
        text += f" The criteria's log gaps had an SD of {prior.log_gap:.3g} about their mean."
    if not layout.sources:
        return text
    scales = listing(
        [f"{prior.of_sd(family, False):.3g} for {names[family]}" for family in families]
    )
    text += f" Between-participant SDs were half-normal, with scale {scales}"
    if layout.within:
        text += f", and {prior.effect_ratio:.3g} times those scales for within-participant effects"
    return f"{text}. Correlations had an LKJ({prior.lkj:.3g}) prior."


def _names(layout: Layout, task: str) -> dict[str, str]:
    return {
        "mu": "μ" if layout.unequal else "√2 d′" if task == "2afc" else "d′",
        "bias": "c at the middle criterion" if len(layout.used) > 2 else "c",
        "log_spread": "the log spread of the criteria",
        "log_sigma": "log σ",
        "log_gap": "the log gaps",
    }
