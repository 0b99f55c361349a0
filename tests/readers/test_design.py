"""Participants and conditions."""

import pandas as pd
import pytest

from sdtcore import DataError, Row
from sdtcore.readers import Files, Question, Upload, read, subset


def study_text(*people, header="participant,condition,stimulus,response"):
    """A hit and a correct rejection for each prefix."""
    return "\n".join([header, *(f"{who},{s},{s}" for who in people for s in (1, 0))])


def test_ids_and_levels_stay_text(read_text):
    study = read_text(study_text("007,NA", "007,None", "7,NA", "7,None"))
    assert study.participants == ("007", "7")
    assert study.levels == {"condition": ("NA", "None")}


def test_labels_travel_with_their_counts(read_text):
    study = read_text(study_text("a,pre", "a,post", "a,post"))
    assert study.levels == {"condition": ("pre", "post")}
    assert study.tables["a", ("post",)].signal == (0, 2)


def test_numeric_levels_are_in_order_between_participants_too(read_text):
    assert read_text(study_text("a,10", "b,2", "c,1.0")).levels == {"condition": ("1", "2", "10")}


@pytest.mark.parametrize("level", ["", "new", "NA"])
def test_noise_of_no_condition_is_shared_and_never_copied(read_text, level):
    rows = f"deep,old,1\nshallow,old,0\n{level},new,0\n{level},new,0"
    study = read_text("condition,stimulus,response\n" + rows)
    assert study.rows[0] == Row("a", (None,), "noise", (2, 0))
    assert study.totals("noise") == [2, 0]
    assert [table.noise for table in study.tables.values()] == [(2, 0), (2, 0)]


def test_one_column_can_be_stimulus_and_condition(read_text):
    text = "kind,response\ndeep,1\nshallow,0\nnew,0"
    options = {"stimulus": "kind", "condition": "kind", "noise_value": "new"}
    study = read_text(text, signal_value=["deep", "shallow"], **options)
    assert study.levels == {"kind": ("deep", "shallow")}


def test_one_kind_of_trial_is_named_and_absent_is_not_zero(read_text):
    study = read_text(study_text("a,x", "a,y", "b,x") + "\nc,x,1,1\nb,y,1,0")
    assert "Only signal trials for participant “c”." in study.account.assumptions
    assert "Only signal or only noise trials for “b: y”." in study.account.assumptions
    assert len(study.rows) == 8


def test_groups_that_number_their_own_people(read_text):
    text = study_text("1,young", "1,old", header="id,group,stimulus,response") + "\n1,old,1,1" * 4
    assert read_text(text).participants == ("young 1", "old 1")
    assert read_text(text, participant="id").participants == ("1",)
    assert len(read_text(text, participant=["group", "id"]).participants) == 2


def test_people_under_an_unknown_heading_are_not_pooled(read_text):
    names = [name for name in ("Ann", "Bo", "Cy") for _ in range(4)]
    with pytest.raises(Question, match="monkey"):
        read_text(study_text(*names, header="monkey,stimulus,response"))
    study = read_text(study_text("P01", "P02", header="who,stimulus,response"))
    assert study.participants == ("P01", "P02")


def test_an_id_logged_once_serves_its_file(read_text, trials):
    blank = trials("subject,stimulus,response", row=",{s},{r}")
    assert read_text(blank + "kim,,\n", blank).participants == ("kim", "b")


def test_files_may_order_and_case_their_columns_differently(read_text, trials):
    study = read_text(trials(), trials("Response ,STIMULUS", row="{r},{s}") + "1,1")
    assert [table.signal for table in study.tables.values()] == [(2, 8), (2, 9)]


def test_a_file_without_the_column_is_named(read_text, trials):
    with pytest.raises(DataError, match=r"“b\.csv”"):
        read_text(trials(), "day,rain\nMonday,3\nTuesday,0")


def test_too_many_participants(read_text):
    with pytest.raises(DataError, match="5,000"):
        read_text(study_text(*range(5001), header="participant,stimulus,response"))


def test_dataframes_keep_declared_order_and_are_not_changed():
    frame = pd.DataFrame(
        {
            "subject": [1.0, 1.0, 1.0, 1.0, 1.0],
            "condition": pd.Categorical(list("bbaaa"), ["a", "b"], ordered=True),
            "stimulus": [True, False, True, False, True],
            "response": pd.array([1, 0, 0, 0, None], dtype="Int64"),
        }
    )
    before = frame.copy()
    study = read(frame)
    assert (study.participants, study.levels) == (("1",), {"condition": ("a", "b")})
    assert study.account.rows_skipped == {"no response": 1}
    assert frame.equals(before)


def test_files_load_once_and_take_corrections(trials):
    steps = []
    upload = Upload("a.csv", trials(answers="fj").encode())
    files = Files(upload, lambda done, step: steps.append(done))
    assert files.columns == ["stimulus", "response", "file name"]
    assert list(files.values("response")) == ["f", "j"]
    assert files.preview().shape == (8, 2)
    proposal = files.propose()
    assert (proposal.columns.response, proposal.columns.signal_value) == ("response", ("1",))
    assert (proposal.result.option, proposal.result.candidates) == ("yes_value", ("f", "j"))
    corrected = files.propose(lambda done, step: steps.append(done), yes_value="j")
    assert corrected.result.totals("signal") == [2, 8]
    assert steps == sorted(steps) and steps[-1] == 1


def test_a_subset_keeps_the_noise_that_it_shares(read_text):
    rows = [f"{who},{row}" for who in "ab" for row in ("deep,old,1", "shallow,old,0", ",new,0")]
    study = read_text("\n".join(["subject,condition,stimulus,response", *rows]))
    part = subset(study, "b", {"condition": "shallow"})
    assert part.rows == (Row("b", (), "noise", (1, 0)), Row("b", (), "signal", (1, 0)))
    assert subset(study, levels={"condition": "deep"}).totals("signal") == [0, 2]
    with pytest.raises(DataError, match="both signal and noise"):
        subset(study, "c")
