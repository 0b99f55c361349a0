"""A study's predictive check and comparison of variances, in the form that every check has."""

from sdtcore.arrays import Progress
from sdtcore.checks.grades import bayes_factor_text, judged
from sdtcore.checks.replicas import counts_chart, counts_table
from sdtcore.checks.result import Check
from sdtcore.checks.tabulating import (
    brief,
    cell,
    estimates_note,
    in_cell,
    p_cell,
    p_text,
    tabulate,
)
from sdtcore.hierarchy.predictive import POOR, PredictiveCheck, predictive_check
from sdtcore.hierarchy.result import StudyFit


def predictive(fit: StudyFit, level: float, progress: Progress | None) -> Check:
    found = predictive_check(fit, level, progress)
    counts = found.table.rename(columns={"cell": "condition"})
    people = [
        {"Participant": row["participant"], **({"Group": row["group"]} if row["group"] else {})}
        | {"G²": cell(row["g_squared"], 1), "Expected": cell(row["expected"], 1)}
        | {"p": p_cell(row["p_value"]), "Holm p": p_cell(row["p_holm"])}
        | {"Fit": "poor" if row["poor"] else "adequate"}
        for row in found.participants.to_dict("records")
    ]
    note = "The worst first. Holm's p allows for the number of participants, and decides the fit."
    tested = fit.data.categories > 2 + (fit.model == "unequal")
    return Check(
        "predictive",
        found.verdict,
        "caution" if found.warnings else "passed" if tested else "neutral",
        f"Each of {found.replicates:,} posterior draws simulated the same participants again. The "
        "p-value is the smaller of two: one for the counts summed over participants, and one for "
        "the sum of their own G². Values near .5 are expected; below .05 the fit is poor.",
        {
            "counts": counts_table(counts, level),
            "participants": tabulate("Fit of each participant", found.participants, people, note),
        },
        {name: getattr(found, name) for name in ("p_value", "p_totals", "p_participants")},
        counts_chart(counts, fit.data.categories, level),
        found.warnings,
        _predictive_prose(found),
    )


def _predictive_prose(found: PredictiveCheck) -> str:
    finding = "that the model fit poorly" if found.p_value < POOR else "no overall misfit"
    totals, own = (p_text(p, found.replicates) for p in (found.p_totals, found.p_participants))
    poor, everyone = found.participants["poor"].sum(), len(found.participants)
    each = f" With Holm's correction, {poor or 'none'} of the {everyone:,} participants fit poorly."
    return (
        f"Posterior predictive checks (Gelman et al., 1996) showed {finding}, p {totals} for the "
        f"total counts and p {own} for participants' summed G²."
    ) + each * (everyone > 1)


def variances(fit: StudyFit, level: float, interval: str, progress: Progress | None) -> Check:
    # It imports scipy.stats, which takes most of a second.
    from sdtcore.hierarchy.variances import LARGEST_FACTOR, compare_variances

    found = compare_variances(fit, level, interval, progress)
    records = found.table.rename(columns={"cell": "condition"})
    records["data_bounds"] = [
        found.fit.data_bounds(in_cell("sigma", c)) for c in found.table["cell"]
    ]
    text = [
        {
            "Condition": row["condition"] or "All",
            "σ": brief(row),
            "Bayes factor": bayes_factor_text(row["log_bayes_factor"], row["capped"]),
        }
        for row in records.to_dict("records")
    ]
    note = estimates_note(records.to_dict("records"), level, interval)
    verdict, status, finding = judged(found.log_bayes_factor, fit.model, found.capped)
    prior = f"log σ ~ {fit.prior.log_sigma}"
    if any(warning.code == "not-converged" for warning in found.fit.warnings):
        verdict += " The unequal-variance fit did not converge, so this is not reliable."
        status, finding = "caution", f"{finding}, though its chains did not converge"
    return Check(
        "variances",
        verdict,
        status,
        "The question is whether the typical participant's σ is 1; participants may differ in σ "
        "either way. BF₁₀ is how many times better unequal variance predicts the data, and BF₀₁ "
        f"the reverse. It is the ratio of prior to posterior density at σ = 1, with {prior}, and "
        f"cannot be measured past {LARGEST_FACTOR:,}.",
        {"bayes_factors": tabulate("Population σ", records, text, note)},
        {"log_bayes_factor": found.log_bayes_factor, "capped": found.capped},
        prose=f"A Savage–Dickey Bayes factor for a population σ of 1, with {prior}, {finding}.",
    )
