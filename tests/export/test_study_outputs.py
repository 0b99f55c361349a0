import io
import itertools
import runpy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import sdtcore as sdt
from sdtcore.study import Account

GROUPS, DOSES = ("=young", "<i>old/$"), ("1", "2")


@pytest.fixture(scope="module")
def publication():
    """Yes/no data with a between and a within factor. Only the second dose raises d′."""
    rows = []
    for seed, (person, dose) in enumerate(itertools.product(range(13), DOSES)):
        d_prime = 0.6 + 0.1 * (person // 2) + 0.8 * (dose == "2")
        table = sdt.Observer(d_prime, 1, [d_prime / 2]).simulate(200, seed)
        for stimulus in "noise", "signal":
            cell = GROUPS[person % 2], dose
            rows.append(sdt.Row(f"'{person}\"", cell, stimulus, getattr(table, stimulus)))
    study = sdt.Study(tuple(rows), ("No", "Yes"), ("age", "dose")).excluding(["'12\""])
    return sdt.export.Publication.of(
        sdt.fit(replace(study, account=Account(10400, {"practice": 40})))
    )


def table(publication, name):
    return pd.read_csv(io.BytesIO(publication.files[name].make()))


def test_the_paragraph_gives_the_design_exclusions_and_contrasts(publication):
    text, row = publication.paragraph.text, publication.fit.summary().loc["d_prime[2 - 1]"]
    for part in (
        "from 12 participants, on 4,800 noise and 4,800 signal trials",
        "dose (“1” and “2”) varied within participants",
        "We excluded 1 participant ('12\"), with 800 trials.",
        "40 of the 10,440 rows of data (practice: 40)",
        "not over items or cases",
        "Sensitivity was higher in dose 2 than in dose 1: "
        f"Δd′ = {row['median']:.2f} [{row.lower:.2f}",
        "It was inconclusive whether sensitivity differed between “<i>old/$” and “=young”",
        "inconclusive whether age and dose interacted in sensitivity",
        "Rouder, J. N.",
    ):
        assert part in text


def test_no_output_refits_a_study_unasked(publication):
    page = publication.report()
    assert "prior_sensitivity" not in publication.checked and "refitted" not in page
    assert "Probability of direction" in page and "<i>old" not in page


def test_contrasts_survive_a_spreadsheet(publication):
    contrasts, expected = table(publication, "contrasts.csv"), publication.fit.contrasts()
    assert contrasts.quantity.tolist() == expected.index.tolist()
    np.testing.assert_allclose(contrasts["median"], expected["median"])
    assert "2 − 1" in set(contrasts.contrast) and not contrasts.contrast.str.startswith("=").any()


def test_participants_have_a_row_for_each_condition_and_a_column_for_each_factor(publication):
    rows = table(publication, "participants.csv").set_index(["participant", "factor_dose"])
    long = publication.fit.participants().set_index(["participant", "cell", "quantity"])
    expected = long.loc[("'3\"", "<i>old/$, 2", "c1"), ["median", "lower", "upper"]]
    found = rows.loc[("'3\"", 2), ["c1", "c1_lower", "c1_upper"]]
    assert found.tolist() == pytest.approx(expected.tolist())
    assert len(rows) == 24 and set(rows.factor_age) == {"'=young", "<i>old/$"}


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_arviz_loads_every_quantity(publication, tmp_path):
    import arviz

    sdt.export.write(tmp_path / "draws.nc", publication.files["draws.nc"].make())
    posterior = arviz.from_netcdf(tmp_path / "draws.nc").posterior
    assert len(posterior) == len(publication.fit.draws)
    np.testing.assert_array_equal(
        posterior["d_prime[2 - 1]"], publication.fit.draws["d_prime[2 - 1]"]
    )


def test_the_script_gives_the_same_numbers(publication, tmp_path):
    sdt.export.write(tmp_path / "analysis.py", publication.script())
    again = runpy.run_path(str(tmp_path / "analysis.py"))
    pd.testing.assert_frame_equal(again["summary"], publication.fit.summary(), check_exact=True)


def test_a_study_at_ceiling_gives_no_open_end_in_any_output():
    counts = {"noise": (20, 0), "signal": (0, 20)}
    rows = (sdt.Row(who, (), *row) for who in "abcde" for row in counts.items())
    publication = sdt.export.Publication.of(sdt.fit(sdt.Study(tuple(rows), ("No", "Yes"))))
    assert "d′ was at least" in publication.paragraph.results
    assert "d′ is at least" in publication.checks()["classical"].verdict
    people = table(publication, "participants.csv")
    assert people.d_prime_lower.notna().all() and people.d_prime_upper.isna().all()


def test_many_contrasts_are_counted_and_not_picked():
    levels = {str(i): sdt.Observer(1 + 2 * (i == 4), 1, [0.5 + (i == 4)]) for i in range(5)}
    study = sdt.simulate_study(levels, participants=5, trials=100)
    fit = sdt.fit(study, method=sdt.Hierarchical(draws=300, max_thinning=1))
    rows = fit.contrasts().query("measure == 'd_prime'")
    clear = ((rows.lower > 0) | (rows.upper < 0)).sum()
    assert clear >= 4
    assert f"Of the 10 contrasts in sensitivity, {clear} had" in sdt.export.paragraph(fit)
