import re

import pytest

import sdtcore as sdt
from sdtcore.study import Account

SIX = sdt.Counts([46, 41, 58, 29, 15, 11], [21, 22, 26, 24, 45, 62])
YES_NO = sdt.Counts([75, 25], [25, 75])


def paragraph(table, *interval, **options):
    return sdt.export.paragraph(sdt.fit(table, **options), *interval)


def test_it_holds_what_a_reader_needs_to_repeat_the_analysis():
    fit = sdt.fit(SIX, prior="vague", seed=7)
    text, row = (
        sdt.export.paragraph(fit, 0.9, "equal-tailed"),
        fit.summary(0.9, "equal-tailed").loc["d_a"],
    )
    for part in (
        "ratings in 6 categories on 200 noise and 200 signal trials",
        "an unequal-variance Gaussian",
        "μ ~ Normal(0, SD 10); σ ~ Uniform(0, 5)",
        "4 chains of 1,000 draws",
        "(seed 7)",
        f"The chains converged: the largest R-hat was {fit.summary().rhat.max():.3f}",
        f"dₐ = {row['median']:.2f}, 90% equal-tailed interval [{row.lower:.2f}, {row.upper:.2f}]",
        "The area under the ROC curve was .7",
        "more variable than noise",
        "very strong evidence for unequal variance",
    ):
        assert part in text


@pytest.mark.parametrize(
    ("table", "options", "cited"),
    [
        (YES_NO, {"prior": "uniform-rates"}, {"Green 1966", "Lee 2008", "Okamoto 2005"}),
        (YES_NO, {"method": "metropolis"}, {"Green 1966", "Okamoto 2006", "Vehtari 2021"}),
        (SIX, {}, {"Gelman 1996", "Green 1966", "Meng 1996", "Shahbaba 2014", "Vehtari 2021"}),
    ],
)
def test_citations_and_references_match(table, options, cited):
    body, references = paragraph(table, **options).split("References\n")
    in_text = re.findall(r"([A-Z]\w+)(?: & \w+| et al\.)?, (\d{4})\)", body)
    listed = re.findall(r"^(\w+),.*?\((\d{4})\)", references, flags=re.MULTILINE)
    assert set(map(" ".join, in_text)) == cited
    assert list(map(" ".join, listed)) == sorted(cited)


def test_an_inconclusive_result_is_worded_as_such():
    text = paragraph(sdt.Counts([5, 3], [2, 6]), prior="uniform-rates")
    assert "It was inconclusive" in text and "d′ = 0.84" in text and "P(d′ > 0) = .92" in text


def test_a_prior_driven_result_gives_only_the_end_that_the_data_set():
    text = paragraph(sdt.Counts([20, 0], [0, 20]), prior="uniform-rates")
    assert "d′ was at least 2.3" in text and "depends on the prior" in text
    estimates, other_priors = text.split("When the model was refitted")
    assert not re.search(r"3\.7\d|5\.2\d", estimates) and "the data leave open" in other_priors


def test_data_that_say_nothing_give_no_estimate():
    results = paragraph(sdt.Counts([9, 0], [9, 0])).split("Results")[1]
    assert "could not be estimated" in results and "[" not in results.split("References")[0]


def test_failures_are_reported():
    stuck = sdt.Metropolis(widths=1e-4, draws=200)
    assert "estimates are not reliable, because the chains did not" in paragraph(SIX, method=stuck)
    assert "the grid was too coarse" in paragraph(YES_NO, method=sdt.Grid(n=5))
    assert "the model fit poorly" in paragraph(SIX, model="equal")
    assert "below chance" in paragraph(sdt.Counts([25, 75], [75, 25]))


def test_2afc_is_declared():
    text = paragraph(sdt.Counts([70, 30], [20, 80]), task="2afc")
    assert "two-alternative forced-choice" in text and "d′ = 0.96" in text


def test_rows_skipped_in_one_observers_file_are_reported():
    rows = sdt.Row("1", (), "noise", (75, 25)), sdt.Row("1", (), "signal", (25, 75))
    analysis = sdt.Analysis(
        sdt.Study(rows, ("No", "Yes"), account=Account(200, {"no response": 3}))
    )
    text = sdt.export.Publication(sdt.run(analysis), analysis).paragraph.text
    assert "We left out 3 of the 203 rows of data (no response: 3)." in text


def test_the_html_has_italics_and_keeps_labels_as_text():
    fit = sdt.fit(sdt.Counts([50, 50], [5, 95], labels=["no", "<u>yes</u>"]))
    html = sdt.export.Publication.of(fit).paragraph.html
    assert "<i>d</i>′ = " in html and "<i>Signal detection theory and psychophysics</i>" in html
    assert "&lt;u&gt;yes" in html and "<u>" not in html
