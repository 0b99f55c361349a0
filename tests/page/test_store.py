import sdtcore as sdt
from dashboard.state import Store
from sdtcore.study import Account


def test_one_observers_skipped_rows_are_reported_until_the_counts_are_edited():
    rows = sdt.Row("Ann", (), "noise", (8, 2)), sdt.Row("Ann", (), "signal", (3, 7))
    study = sdt.Study(rows, ("No", "Yes"), account=Account(20, {"practice": 4}))
    store = Store()
    store.analyse(study)
    assert store.study is None and "Ann" not in sdt.document.to_json(store.analysis)
    assert "left out 4 of the 24 rows" in str(sdt.paragraph(sdt.run(store.analysis)))
    store.replace_data([["No", "Yes"], ["9", "2"], ["3", "7"]])
    assert "left out" not in str(sdt.paragraph(sdt.run(store.analysis)))


def test_settings_that_no_longer_apply_return_to_their_defaults():
    store = Store()
    store.open(
        sdt.Analysis(sdt.Counts([8, 2], [3, 7]), prior="uniform-rates", method="grid", seed=4)
    )
    store.analyse(ratings := sdt.Counts([8, 2, 1], [3, 7, 9]))
    assert store.analysis == sdt.Analysis(ratings, seed=4)


def test_undo_brings_back_the_settings_that_an_example_replaced():
    store, mine = Store(), sdt.Analysis(sdt.Counts([8, 2, 1], [3, 7, 9]), "equal", "flat")
    store.open(mine)
    store.open(sdt.Analysis(sdt.simulate_study(participants=3)))
    store.undo()
    assert store.analysis == mine


def test_valid_changes_reach_the_saved_analysis_while_something_else_is_wrong():
    store = Store()
    store.open(sdt.Analysis(sdt.Counts([8, 2], [3, 7])))
    store.amend("grid", lambda: sdt.Grid(1))
    store.replace_data([["No", "Yes"], ["9", "2"], ["3", "7"]])
    store.replace_data([["No", "Yes"], ["", "2"], ["3", "7"]])
    store.prior = sdt.PRIORS["flat"]
    assert store.status == "stale"
    assert store.analysis == sdt.Analysis(sdt.Counts([9, 2], [3, 7]), prior="flat")


def test_a_view_is_never_opened_on_the_data_that_are_being_replaced():
    store, table, study = Store(), sdt.Counts([8, 2], [3, 7]), sdt.simulate_study(participants=3)
    store.open(sdt.Analysis(table, view={"tab": "import"}))
    seen = []
    store.view.param.watch(lambda _: seen.append(store.analysis.data), "tab")
    store.analyse(study, tab="result")
    store.open(sdt.Analysis(table, view={"tab": "posterior"}))
    assert seen == [study, table]


def test_a_late_click_cannot_open_a_tables_tab_on_a_study():
    store = Store()
    store.analyse(sdt.simulate_study(participants=3))
    store.view.tab = "posterior"
    assert store.view.tab == "result"
