from dataclasses import replace

import pytest

import sdtcore as sdt


def without(study, unwanted):
    return replace(study, rows=tuple(row for row in study.rows if not unwanted(row)))


def test_each_factor_is_read_as_within_between_or_shared(factorial):
    design = sdt.design_of(factorial(6, [2, 3, 2], between=[1], shared=[2]))
    kinds = [(factor.within, factor.shared_noise) for factor in design.factors]
    assert kinds == [(True, False), (False, False), (True, True)]
    assert len(design.cells) == 12
    assert "“B” (“b0”, “b1” and “b2”) varies between participants" in design.describe()


def test_declaring_a_factor_between_makes_two_people_of_one_id(factorial):
    design = sdt.design_of(replace(factorial(5, [2]), between=("A",)))
    assert len(design.people) == 10
    assert not design.factors[0].within


def test_shared_noise_cannot_be_split_between_people(factorial):
    with pytest.raises(sdt.DataError, match="cannot be between"):
        sdt.design_of(replace(factorial(3, [2], shared=[0]), between=("A",)))


def test_a_group_named_on_signal_rows_alone_is_the_group_of_the_noise_rows_too(factorial):
    design = sdt.design_of(factorial(6, [2], between=[0], shared=[0]))
    assert not design.factors[0].shared_noise
    assert not design.one_sided


def test_exclusions_can_remove_a_factor_or_everyone(factorial):
    study = factorial(4, [2], between=[0])
    design = sdt.design_of(study.excluding(["p1", "p3"]))
    assert (design.factors, len(design.people)) == ((), 2)
    with pytest.raises(sdt.DataError, match="Every participant is excluded"):
        sdt.design_of(study.excluding(study.participants))


def test_rows_without_their_other_stimulus_are_named_and_the_rest_is_fitted(factorial):
    study = without(
        factorial(8, [3], categories=2),
        lambda row: row.stimulus == "noise" and (row.participant == "p2" or row.cell == ("a2",)),
    )
    fit = sdt.fit(study)
    person, cell = (warning.message for warning in fit.warnings)
    assert "“p2”" in person
    assert "“p3”" not in person
    assert "in “a2”" in cell
    assert list(fit.cells) == ["a0", "a1"]
    assert "p2" not in set(fit.separate()["participant"])


def test_levels_that_two_factors_share_carry_their_factors_names(factorial):
    study = factorial(3, [2, 2])
    rows = tuple(row._replace(cell=tuple(v[1] for v in row.cell)) for row in study.rows)
    design = sdt.design_of(replace(study, rows=rows))
    assert design.label(("0", "1")) == "A=0, B=1"


def test_oversized_requests_are_refused(factorial):
    with pytest.raises(sdt.DataError, match="289 cells"):
        sdt.fit(factorial(1, [17, 17], categories=2))
    with pytest.raises(sdt.DataError, match="limit on a model's size"):
        sdt.fit(factorial(1500, [1], categories=128, trials=5))
    with pytest.raises(sdt.DataError, match="limit on a fit's size"):
        sdt.fit(factorial(4, [2]), method=sdt.Hierarchical(chains=16, draws=50_000))


@pytest.mark.parametrize(
    "make",
    [
        lambda: sdt.StudyPrior(mu=3),
        lambda: sdt.StudyPrior(sd_mu=0),
        lambda: sdt.StudyPrior(log_sigma=sdt.Normal(0, 50)),
        lambda: sdt.Hierarchical(draws=10**9),
        lambda: sdt.Hierarchical(cores=0),
    ],
)
def test_bad_settings_are_refused(make):
    with pytest.raises(sdt.DataError):
        make()
