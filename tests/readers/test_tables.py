"""Counts: tidy, side by side, and as printed in papers."""

import pandas as pd
import pytest

from sdtcore import DataError
from sdtcore.readers import Question, read

RIGHT = ([7, 3], [2, 8])
# Okamoto, Bayesian Data Analysis in SDT, Table 2, and his page on the 1AFC rating task, Table 2.
SIX = ([46, 41, 58, 29, 15, 11], [21, 22, 26, 24, 45, 62])
SEVEN = ([6, 18, 34, 31, 8, 3, 0], [1, 3, 12, 28, 38, 12, 6])
OKAMOTO_SIX = """Table 2. Ratings

Stimulus,Response,,,,,
,Yes,,,No,,
,Sure,Uncertain,Guessing,Guessing,Uncertain,Sure
Signal,62,45,24,26,22,21
Noise,11,15,29,58,41,46"""
OKAMOTO_SEVEN = """Judgment,Stimulus presented,
,Noise stimulus,Signal stimulus
Sure Noise,6,1
Noise,18,3
Maybe Noise,34,12
Uncertain,31,28
Maybe Signal,8,38
Signal,3,12
Sure Signal,0,6"""


def transposed(text):
    rows = [line.split(",") for line in text.splitlines() if "," in line]
    return "\n".join(",".join(column) for column in zip(*rows, strict=True))


@pytest.mark.parametrize(
    "save",
    [str, transposed, lambda t: t.replace(",", "\t"), lambda t: t.replace(",", "   ")],
    ids=["csv", "transposed", "tabs", "spaces"],
)
@pytest.mark.parametrize(("text", "right"), [(OKAMOTO_SIX, SIX), (OKAMOTO_SEVEN, SEVEN)])
def test_okamotos_tables(read_text, totals, save, text, right):
    study = read_text(save(text))
    assert totals(study) == right
    assert (len(study.participants), study.factors) == (1, ())


@pytest.mark.parametrize("turn", [str, transposed])
@pytest.mark.parametrize(
    "text",
    [
        ",yes,no\nSignal,8,2\nNoise,3,7",
        "Stimulus,No,Yes,Total\nNoise,7,3,10\nNoise + Signal,2,8,10\nTotal,9,11,20",
        ",said old,said new,N\nold,8,2,10\nnew,3,7,10",
        "Hits,8\nMisses,2\nFalse alarms,3\nCorrect rejections,7",
    ],
)
def test_yes_no_tables(read_text, totals, turn, text):
    assert totals(read_text(turn(text))) == RIGHT


@pytest.mark.parametrize(
    "text",
    [
        "| | yes | no |\n|---|---|---|\n| Signal | 8 | 2 |\n| Noise | 3 | 7 |",
        "stimulus,new,old\nnew,7,3\nold,2,8",
        "response,new,old\nnew,7,2\nold,3,8",
        "yes,no,Stimulus\n8,2,Signal\n3,7,Noise",
        "Signal,Noise,Judgment\n8,3,yes\n2,7,no",
        ",Respond present,Respond absent\nSignal present,8 (80%),2\nSignal absent,FA = 3,7",
        ",Yes,No\nS,8,2\nN,3,7",
        ",Old,,New,\nsubject,1,2,1,2\na,1,5,4,1\nb,1,3,3,2",
        "truth,0,1\n0,7,3\n1,2,8",
        "CR;FA;Miss;Hit\n7;3;2;8",
        "id,TP,FN,FP,TN,hit rate\na,8,2,3,7,0.8",
        "nHits,nMiss,n_false_alarms,CorrectRejections,M\n8,2,3,7,1",
        "hits,fa,n_signal,n_noise\n8,3,10,10",
        "id,hits,misses,fa,cr\na,5,1,1,4\nb,3,1,2,3\nTotal,8,2,3,7\nMean,4,1,1.5,3.5",
        "hits,misses,fa,cr\n5,1,1,4\n3,1,2,3\n8,2,3,7",
        "stimulus,response,n\nold,yes,8\nold,no,2\nnew,yes,3\nnew,no,7",
        "stimulus,response,n,mean_rt\nold,yes,8,1.2\nold,no,2,1\nnew,yes,3,1\nnew,no,7,1",
        "outcome,count\nhit,8\nmiss,2\nfalse alarm,3\ncorrect rejection,7",
        "subject,stimulus,yes,no\na,old,5,1\na,new,1,4\nb,old,3,1\nb,new,2,3",
    ],
)
def test_layouts_of_counts(read_text, totals, text):
    assert totals(read_text(text)) == RIGHT


def test_a_table_that_reads_two_ways_is_a_question(read_text, totals):
    text = ",old,new\nold,8,2\nnew,3,7"
    with pytest.raises(Question, match="rows or its columns"):
        read_text(text)
    assert totals(read_text(text, stimulus="rows")) == RIGHT
    assert totals(read_text(transposed(text), stimulus="columns")) == RIGHT


def test_two_unlabelled_columns_are_a_question(read_text):
    with pytest.raises(Question, match="--scale"):
        read_text("signal,8,2\nnoise,3,7")


def test_a_crosstab(totals):
    frame = pd.DataFrame([[5, 3, 1], [1, 2, 6]], ["noise", "signal"], [1, 2, 3])
    assert totals(read(frame)) == ([5, 3, 1], [1, 2, 6])


@pytest.mark.parametrize(
    "header",
    [
        "OLD_2new,OLD_1new,OLD_1old,OLD_2old,NEW_2new,NEW_1new,NEW_1old,NEW_2old",
        "s1,s2,s3,s4,n1,n2,n3,n4",
        "r1_target,r2_target,r3_target,r4_target,r1_lure,r2_lure,r3_lure,r4_lure",
    ],
)
def test_a_column_for_each_stimulus_and_category(read_text, totals, header):
    study = read_text(f"{header}\n1,2,3,4,8,7,6,5\n1,1,1,1,,,,")
    assert totals(study) == ([8, 7, 6, 5], [2, 3, 4, 5])
    assert (study.participants, len(study.rows)) == (("1", "2"), 3)


def test_count_columns_can_be_named(read_text, totals):
    study = read_text("a,b,c,d\n8,2,3,7", noise_counts="d,c", signal_counts=["b", "a"])
    assert totals(study) == RIGHT


def test_conditions_in_column_names(read_text):
    study = read_text("id,hits_deep,misses_deep,hits_shallow,misses_shallow,fa,cr\na,8,2,6,4,3,7")
    assert study.levels == {"condition": ("deep", "shallow")}
    assert study.totals("noise") == [7, 3]
    assert study.tables["a", ("shallow",)].signal == (4, 6)


def test_two_rows_for_a_participant_are_not_pooled(read_text):
    study = read_text("id,depth,hits,misses,fa,cr\na,deep,8,2,3,7\na,shallow,6,4,3,7")
    assert study.levels == {"depth": ("deep", "shallow")}


def test_counts_under_an_unknown_heading_are_not_read_as_trials(read_text, totals):
    text = "stimulus,response,how many\nold,yes,8\nold,no,2\nnew,yes,3\nnew,no,7"
    with pytest.raises(Question, match="--count"):
        read_text(text)
    assert totals(read_text(text, count="how many")) == RIGHT


@pytest.mark.parametrize("name", ["N", "frequency"])
def test_a_trial_files_n_is_not_a_count(read_text, trials, totals, name):
    assert totals(read_text(trials(f"{name},stimulus,response", row="2,{s},{r}"))) == RIGHT


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,hits,misses,fa,cr\na,8,-2,3,7", "“misses” in row 2 of “a.csv” is -2"),
        ("id,hits,misses,fa,cr\na,8,,3,7", "“misses” in row 2 of “a.csv” is empty"),
        ("id,hits,misses,fa,cr\na,0.8,0.2,0.3,0.7", "looks like a rate"),
        ("id;hits;misses;fa;cr\na;1.000;2;3;7", "no separators"),
        ("id,hit_rate,fa_rate\na,0.8,0.3", "how many trials"),
        ("id,hits,fa\na,8,3", "all four"),
        (",yes,no\nsignal,0.8,0.2\nnoise,0.3,0.7", "looks like a rate"),
        (",1,2,3\nsignal,1,,3\nnoise,3,2,1", "empty"),
        (",1,2,3\nsignal,1,2\nnoise,3,2,1", "empty"),
        (",yes,no\nsignal,0,0\nnoise,3,7", "Only noise"),
    ],
)
def test_bad_counts_are_named(read_text, text, message):
    with pytest.raises(DataError, match=message):
        read_text(text)
