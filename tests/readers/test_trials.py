"""Trial files: which value means what, and what becomes of every row."""

import pytest

from sdtcore import DataError
from sdtcore.readers import Question

RIGHT = ([7, 3], [2, 8])


def said(study):
    return " ".join(study.account.assumptions)


@pytest.mark.parametrize(
    "stimuli",
    [("0", "1"), ("False", "True"), ("new", "old"), ("Lure", "TARGET"), ("0.0", "1.0")],
)
@pytest.mark.parametrize("answers", [("0", "1"), ("no", "yes"), ("n", "y"), ("new", "old")])
def test_usual_codings_agree(read_text, trials, totals, stimuli, answers):
    assert totals(read_text(trials(stimuli=stimuli, answers=answers))) == RIGHT


@pytest.mark.parametrize(
    ("coding", "option", "answer"),
    [
        ({"answers": ("2", "1")}, "yes_value", 1),
        ({"answers": ("1", "2")}, "yes_value", 2),
        ({"answers": ("f", "j")}, "yes_value", "J"),
        ({"answers": ("['f']", "['j']")}, "yes_value", "j"),
        ({"stimuli": ("2", "1")}, "signal_value", 1),
        ({"stimuli": ("left", "right"), "answers": ("left", "right")}, "signal_value", "right"),
        ({"header": "kind,response"}, "stimulus", "kind"),
        ({"header": "stimulus,pressed"}, "response", "pressed"),
        ({"header": "stimulus,response,answer", "row": "{s},{r},{ok}"}, "response", "response"),
        ({"header": "stimulus,truth,response", "row": "{ok},{s},{r}"}, "stimulus", "truth"),
    ],
)
def test_doubt_is_a_question(read_text, trials, totals, coding, option, answer):
    with pytest.raises(Question, match=f"--{option.replace('_', '-')} ") as asked:
        read_text(trials(**coding))
    assert asked.value.option == option
    assert any(str(answer).lower() in candidate for candidate in asked.value.candidates)
    assert totals(read_text(trials(**coding), **{option: answer})) == RIGHT


def test_a_column_named_for_noise_reads_the_other_way(read_text, trials, totals):
    text = trials("is_new,said_new", stimuli=("1", "0"), answers=("1", "0"))
    assert totals(read_text(text)) == RIGHT


def test_a_legend_in_the_header_is_followed(read_text, trials, totals):
    text = trials("stimulus,response (0=yes; 1=no)", answers=("1", "0"))
    assert totals(read_text(text)) == RIGHT


def test_calling_new_items_the_signal_turns_both_columns(read_text, trials, totals):
    text = trials(stimuli=("old", "new"), answers=("old", "new"))
    assert totals(read_text(text, signal_value="new")) == RIGHT


def test_outcomes_give_stimulus_and_answer(read_text, totals):
    text = "trial,outcome\n" + "".join(
        f"1,{name}\n" * n for name, n in {"Hit": 8, "Miss": 2, "FA": 3, "CR": 7}.items()
    )
    assert totals(read_text(text)) == RIGHT


def test_accuracy_serves_counterbalanced_keys_and_timeouts_are_not_errors(
    read_text, trials, totals
):
    header = "type,key_resp.keys,key_resp.corr"
    files = [
        trials(header, ("new", "old"), keys, "{s},{r},{ok}") + "new,None,0\n"
        for keys in ("fj", "jf")
    ]
    for options in {}, {"correct": "key_resp.corr"}:
        study = read_text(*files, **options)
        assert totals(study) == ([14, 6], [4, 16])
        assert study.account.rows_skipped == {"no response": 2}
    assert "20 rows disagree" in said(read_text(*files, yes_value="j"))


def test_codes_that_contradict_the_accuracy_are_a_question(read_text, trials):
    with pytest.raises(Question, match="disagree"):
        read_text(trials("stimulus,response,correct", answers="10", row="{s},{r},{ok}"))


def test_button_positions_are_not_read_as_no_and_yes(read_text, trials):
    text = trials("trial_type,truth,response", answers="10", row="html-button-response,{s},{r}")
    with pytest.raises(Question, match="means yes"):
        read_text(text)


def test_blank_responses_are_skipped(read_text, trials, totals):
    study = read_text(trials() + "1,\n0,NA\n1,None\n")
    assert totals(study) == RIGHT
    assert (study.account.rows_used, study.account.rows_skipped) == (20, {"no response": 3})


def test_blank_can_mean_no(read_text, trials, totals):
    text = trials(answers=("", "space"))
    with pytest.raises(Question, match="--blank"):
        read_text(text)
    assert totals(read_text(text, blank="no")) == RIGHT


@pytest.mark.parametrize("stimuli", [("0", "1"), ("new", "old")])
def test_a_stray_stimulus_is_reported_with_its_row(read_text, trials, totals, stimuli):
    study = read_text(trials(stimuli=stimuli) + "2,1\n")
    assert totals(study) == RIGHT
    assert study.account.rows_skipped == {"stray value": 1}
    assert "“2” in “stimulus”: row 22 of “a.csv”" in said(study)


def test_three_common_stimuli_are_a_question(read_text, trials, totals):
    text = trials() + "2,1\n" * 10
    with pytest.raises(Question, match="noise"):
        read_text(text, signal_value=1)
    assert totals(read_text(text, signal_value=[1, 2], noise_value=0)) == ([7, 3], [2, 18])


@pytest.mark.parametrize(
    ("name", "main", "practice"),
    [
        ("phase", "test", "Practice"),
        ("Procedure[Block]", "TrialProc", "PracProc"),
        ("practice", "false", "true"),
        ("prac_trials.thisN", "", "0"),
        ("block", "1", "training"),
    ],
)
def test_practice_is_skipped_aloud(read_text, trials, totals, name, main, practice):
    text = trials(f"{name},stimulus,response", row=main + ",{s},{r}") + f"{practice},1,1\n" * 4
    study = read_text(text)
    assert (totals(study), study.account.rows_skipped) == (RIGHT, {"practice": 4})
    assert name in said(study)
    assert totals(read_text(text, practice="keep")) == ([7, 3], [2, 12])


def test_a_training_group_is_not_practice(read_text, trials):
    files = [trials("group,stimulus,response", row=g + ",{s},{r}") for g in ("training", "rest")]
    assert read_text(*files).levels == {"group": ("training", "rest")}


def test_keep(read_text, trials, totals):
    text = trials("set,stimulus,response", row="1.0,{s},{r}") + "2,1,1\n3,1,1\n,1,1\n"
    assert totals(read_text(text, keep="set=1")) == RIGHT
    assert totals(read_text(text, keep={"set": 1})) == RIGHT
    assert read_text(text, keep=["set=1", "set=2"]).account.rows_skipped == {"not kept": 2}
    assert read_text(text, keep="set").account.rows_used == 22
    with pytest.raises(Question, match="No row has “4”"):
        read_text(text, keep="set=4")


def test_a_file_given_twice_counts_once_however_it_was_saved(read_text, trials, totals):
    study = read_text(trials(), trials().replace(",", ";").encode("utf-16"))
    assert (totals(study), study.account.rows_skipped) == (RIGHT, {"duplicate file": 20})


def test_the_same_answers_at_other_times_are_two_people(read_text, trials):
    files = [trials("stimulus,response,rt", row=f"{{s}},{{r}},{n}.{{i}}") for n in (1, 2)]
    assert read_text(*files).participants == ("a", "b")


def test_confidence_from_zero_loses_no_trial(read_text, totals):
    rows = ["0,0,2", "0,0,2", "0,0,0", "0,1,0", "1,1,2", "1,1,1", "1,1,0", "1,0,1"]
    study = read_text("\n".join(["stimulus,response,confidence", *rows]))
    assert totals(study) == ([2, 0, 1, 1, 0, 0], [0, 1, 0, 1, 1, 1])


def test_confidence_in_words(read_text, totals):
    rows = ["new,new,high", "new,old,low", "old,old,high", "old,new,medium", "old,old,low"]
    study = read_text("\n".join(["stimulus,response,confidence", *rows]))
    assert totals(study) == ([1, 0, 0, 1, 0, 0], [0, 1, 0, 1, 0, 1])


@pytest.mark.parametrize("steps", ["1234", "4321"])
def test_confidence_that_already_holds_the_answer_is_not_folded(read_text, totals, steps):
    rows = "0,0,{0}\n0,0,{1}\n0,1,{2}\n1,1,{2}\n1,1,{3}\n1,1,{3}".format(*steps)
    study = read_text("stimulus,response,confidence\n" + rows)
    assert totals(study) == ([1, 1, 1, 0], [0, 0, 1, 2])


def test_confidence_that_nearly_holds_the_answer_is_a_question(read_text):
    rows = "0,0,1\n0,0,2\n1,1,3\n1,1,4\n" * 15 + "1,0,4"
    with pytest.raises(Question, match="confidence in the answer"):
        read_text("stimulus,response,confidence\n" + rows)


def test_confidence_alone_is_not_taken_for_the_rating(read_text, trials):
    with pytest.raises(Question, match="response"):
        read_text(trials("stimulus,pressed,confidence", row="{s},{r},{i}"))


def rated(noise, signal):
    rows = [f"noise,{r}" for r in noise] + [f"signal,{r}" for r in signal]
    return "\n".join(["stimulus,rating", *rows])


def test_ratings_are_in_numeric_order_and_unused_ones_stay(read_text, totals):
    study = read_text(rated(['"1"', '"2"'], ['"10"', '"9"']))
    assert study.labels == tuple(map(str, range(1, 11)))
    assert totals(study) == ([1, 1] + [0] * 8, [0] * 8 + [1, 1])


def test_a_declared_scale_keeps_its_ends_and_direction(read_text, totals):
    study = read_text(rated([4, 3], [2, 2, 7]), scale="5,4,3,2,1")
    assert totals(study) == ([0, 1, 1, 0, 0], [0, 0, 0, 2, 0])
    assert study.account.rows_skipped == {"stray value": 1}


def test_worded_ratings(read_text):
    labels = ["sure new", "probably new", "maybe new", "unsure", "maybe old", "sure old"]
    assert read_text(rated(sorted(labels), labels)).labels == tuple(labels)
    with pytest.raises(Question, match="--scale"):
        read_text(rated(["red", "amber"], ["green"]))


def test_missing_codes_do_not_stretch_the_scale(read_text):
    assert read_text(rated([1, 2, 3, 99], [3, 4, -9])).account.rows_skipped == {"stray value": 2}
    with pytest.raises(Question, match="is 9"):
        read_text(rated([1, 2, 3, 9], [3, 4, 5]))


def test_a_scale_that_seems_to_run_backwards_is_a_question(read_text):
    with pytest.raises(Question, match="backwards"):
        read_text(rated([2, 3, 4] * 20, [1, 2, 3] * 20))


def test_radiology_scale(read_text):
    assert read_text(rated([0, 3, 17, 40], [55, 99, 100])).categories == 101
    with pytest.raises(DataError, match="128"):
        read_text(rated(range(100), range(100, 200)))


def test_one_blank_condition_does_not_make_the_noise_trials_shared(read_text):
    rows = [f"{cue},{truth},{said}" for cue in "ab" for truth in "01" for said in "0011"]
    study = read_text("\n".join(["condition,stimulus,response", *rows, ",0,1"]))
    assert {row.cell for row in study.rows} == {("a",), ("b",), ("(blank)",)}
    assert [table.noise for table in study.tables.values()] == [(2, 2), (2, 2)]


def test_lettered_steps_are_asked_about_and_never_dropped(read_text, totals):
    steps = ["1", "2", "3", "4A", "4B", "5"]
    text = "\n".join(["truth,rating", *(f"{t},{step}" for t in "01" for step in steps), "1,5"])
    with pytest.raises(Question, match="mixes numbers with “4A”"):
        read_text(text)
    assert totals(read_text(text, scale=steps)) == ([1] * 6, [1, 1, 1, 1, 1, 2])


def test_a_whole_scale_with_a_midpoint_is_not_folded_as_confidence(read_text):
    answers = [("new", step) for step in (1, 2, 3, 4, 4)] + [("old", step) for step in (4, 4, 5, 6)]
    rows = [f"{truth},{said},{step}" for truth in ("old", "new") for said, step in answers * 6]
    with pytest.raises(Question, match="name it as the rating"):
        read_text("\n".join(["stimulus,response,confidence", *rows]))
