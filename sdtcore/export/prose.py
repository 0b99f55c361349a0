"""The method and the results in APA style."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from importlib.metadata import version
from itertools import groupby

import numpy as np

from sdtcore import wording
from sdtcore.analysis import Analysis
from sdtcore.checks import Checks
from sdtcore.export import findings
from sdtcore.export.findings import BREAK
from sdtcore.export.references import cited_in
from sdtcore.hierarchy.design import Design
from sdtcore.hierarchy.result import StudyFit
from sdtcore.result import Fit
from sdtcore.settings import Grid, Hamiltonian, Metropolis
from sdtcore.study import Study

_SOURCES = {
    Grid: "Okamoto, 2005",
    Metropolis: "Okamoto, 2006",
    Hamiltonian: "Shahbaba et al., 2014",
}
_PRIOR_SOURCES = {
    "uniform-rates": ", uniform on both rates (Lee, 2008),",
    "flat": ", which are flat (Okamoto, 2005),",
    "vague": ", from a published Stan model (Okamoto, n.d.),",
}
# APA sets Latin letters that stand for statistics in italics.
_SYMBOL = re.compile(
    r"(?:(?<![\w“&])|(?<=Δ))"
    r"(?:[dck](?=[′ₐₑ₀-₉])|[cnpk](?= [=~]| &[lg]t;| is | was )|SD|G(?=²)|P(?=\())"
)


@dataclass(frozen=True)
class Paragraph:
    method: str
    results: str
    # Asterisks mark their italics.
    references: tuple[str, ...]

    @property
    def text(self) -> str:
        references = "\n".join(self.references).replace("*", "")
        return f"Method\n{self.method}\n\nResults\n{self.results}\n\nReferences\n{references}\n"

    @property
    def html(self) -> str:
        """With APA's italics, which a word processor keeps when this is pasted."""
        method, results = (
            _SYMBOL.sub(r"<i>\g<0></i>", escape(text, quote=False)).replace(BREAK, "</p><p>")
            for text in (self.method, self.results)
        )
        references = "".join(
            '<p class="reference">{}</p>'.format(re.sub(r"\*(.*?)\*", r"<i>\1</i>", escape(work)))
            for work in self.references
        )
        return (
            f"<h3>Method</h3><p>{method}</p><h3>Results</h3><p>{results}</p>"
            f"<h3>References</h3>{references}"
        )


def compose(fit: Fit, analysis: Analysis, checks: Checks) -> Paragraph:
    level, interval = analysis.level, analysis.interval
    kind = "highest posterior density (HPD)" if interval == "hpd" else "equal-tailed credible"
    method = [
        *_exclusions(analysis),
        _data(fit),
        BREAK,
        _model(fit),
        _prior(fit),
        BREAK,
        _computation(fit),
        _diagnostics(fit),
        f"We report posterior medians with {100 * level:.6g}% {kind} intervals.",
    ]
    results = [
        *findings.unreliable(fit),
        *findings.estimates(fit, level, interval),
        BREAK,
        *findings.cautions(fit),
        *(check.prose for check in checks.values()),
    ]
    texts = _joined(method), _joined(results)
    return Paragraph(*texts, cited_in(" ".join(texts)))


def _joined(sentences: list[str]) -> str:
    runs = groupby(filter(None, sentences), lambda sentence: sentence == BREAK)
    return BREAK.join(" ".join(run) for is_break, run in runs if not is_break)


def _data(fit: Fit) -> str:
    size = fit.data.categories
    responses = "binary responses" if size == 2 else f"ratings in {size} categories"
    task = " in a two-alternative forced-choice (2AFC) task" * (fit.task == "2afc")
    if not isinstance(fit, StudyFit):
        noise, signal = sum(fit.data.noise), sum(fit.data.signal)
        return f"We analyzed {responses} on {noise:,} noise and {signal:,} signal trials{task}."
    design, people = fit.design, len(fit.design.people)
    noise, signal = (
        sum(sum(row.counts) for row in design.rows if row.stimulus == stimulus)
        for stimulus in ("noise", "signal")
    )
    factors = "".join(
        f" The factor {factor.name} ({wording.listing(_levels(design, i), 12)}) "
        f"varied {'within' if factor.within else 'between'} participants."
        for i, factor in enumerate(design.factors)
    )
    return (
        f"We analyzed {responses} from {people:,} participant{'s' * (people > 1)}, on {noise:,} "
        f"noise and {signal:,} signal trials in all{task}.{factors}"
    )


def _levels(design: Design, position: int) -> list[str]:
    factor, sizes = design.factors[position], Counter(p.group[position] for p in design.people)
    return [
        f"“{level}”" + f" with n = {sizes[level]:,}" * (not factor.within)
        for level in factor.levels
    ]


def _exclusions(analysis: Analysis) -> Iterator[str]:
    """In the order in which they were made, so that the numbers add up."""
    if not isinstance(study := analysis.data, Study):
        return
    if account := study.account:
        if skipped := {why: rows for why, rows in account.rows_skipped.items() if rows}:
            reasons = "; ".join(f"{why}: {rows:,}" for why, rows in skipped.items())
            left, total = sum(skipped.values()), sum(skipped.values()) + account.rows_used
            yield f"We left out {left:,} of the {total:,} rows of data ({reasons})."
        elif not (study.excluded or account.selection):
            yield "No rows of data were left out."
        if account.selection:
            yield f"This analysis covers only {account.selection}."
    if count := len(study.excluded):
        trials = sum(sum(row.counts) for row in study.rows if row.participant in study.excluded)
        yield (
            f"We excluded {count:,} participant{'s' * (count > 1)} "
            f"({wording.listing(study.excluded, 12)}), with {trials:,} trials."
        )


def _model(fit: Fit) -> str:
    model = _lowered(fit.describe_model())
    pooled = isinstance(fit, StudyFit) and len(fit.design.people) > 1
    source = "Green & Swets, 1966" + "; Rouder & Lu, 2005" * pooled
    model = model.replace(" model", f" model ({source})", 1)
    scale = " Sensitivity is divided by √2, as 2AFC requires." * (fit.task == "2afc")
    reach = " The model generalizes over participants, not over items or cases." * pooled
    return f"We fitted {'an' if model[0] in 'aeiou' else 'a'} {model}{scale}{reach}"


def _prior(fit: Fit) -> str:
    source = "" if isinstance(fit, StudyFit) else _PRIOR_SOURCES.get(fit.prior.name, "")
    return f"The priors{source} were as follows: {fit.describe_prior()}"


def _computation(fit: Fit) -> str:
    method = fit.describe_method().removesuffix(".")
    if source := _SOURCES.get(type(fit.method)):
        method = method.replace(" with ", f" ({source}) with ", 1)
    if not method.startswith("Hamiltonian"):
        method = _lowered(method)
    return f"The posterior was computed in sdtcore (Version {version('sdtcore')}) by {method}."


def _diagnostics(fit: Fit) -> str:
    if not fit.parameters:
        return ""
    found = fit.convergence
    bulk, tail = (f"{np.nan_to_num(ess).min():,.0f}" for ess in (found.ess, found.ess_tail))
    rhat = f"the largest R-hat was {found.rhat.max():.3f}"
    if np.isnan(found.rhat).any():
        rhat = "R-hat could not be computed"
    failed = any(warning.code == "not-converged" for warning in fit.warnings)
    return (
        f"The chains {'did not converge' if failed else 'converged'}: {rhat}, and the smallest "
        f"bulk and tail effective sample sizes were {bulk} and {tail} (Vehtari et al., 2021)."
    )


def _lowered(text: str) -> str:
    return text[:1].lower() + text[1:]
