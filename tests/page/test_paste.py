import pytest

import sdtcore as sdt
from dashboard.paste import pasted

YES_NO = [["No", "Yes"], ["75", "25"], ["25", "75"]]
NOISE, SIGNAL = ["6", "18", "34"], ["1", "3", "12"]


@pytest.mark.parametrize(
    "text",
    [
        "6 18 34\n1 3 12",
        "6\t18\t34\r\n1\t3\t12\r\n",
        "\n6, 18, 34\n\n1,3,12\n",
        "6;18;34\n1;3;12",
        "K = 3\nData for Noise = 6 18 34\nData for Signal = 1 3 12",
        "Noise only\t6\t18\t34\nNoise + Signal\t1\t3\t12",
        "Old: [1, 3, 12]\nNew: [6, 18, 34]",
        "1 2 3\n6 18 34\n1 3 12",
        "Signal absent 6 18 34\nSignal present 1 3 12",
        "Target 1 3 12\nNon-target 6 18 34",
        "No signal\t6\t18\t34\nSignal\t1\t3\t12",
        "\t1\t2\t3\tTotal\nNoise\t6\t18\t34\t58\nSignal\t1\t3\t12\t16\nTotal\t7\t21\t46\t74",
    ],
)
def test_two_rows_however_they_are_written(text):
    assert pasted(text, YES_NO) == [["1", "2", "3"], NOISE, SIGNAL]


def test_labels_come_along():
    text = "\tSure no\tUnsure\tSure yes\nSignal\t1\t3\t12\nNoise\t6\t18\t34"
    assert pasted(text, YES_NO) == [["Sure no", "Unsure", "Sure yes"], NOISE, SIGNAL]


def test_numbers_in_equal_steps_are_labels():
    assert pasted("0 50 100\n6 18 34\n1 3 12", YES_NO) == [["0", "50", "100"], NOISE, SIGNAL]


def test_columns_are_turned_into_rows():
    text = "Judgment\tSignal\tNoise\nlow\t1\t6\nmid\t3\t18\nhigh\t12\t34"
    assert pasted(text, YES_NO) == [["low", "mid", "high"], NOISE, SIGNAL]
    assert pasted("low 6 1\nmid 18 3\nhigh 34 12", YES_NO) == [
        ["low", "mid", "high"],
        NOISE,
        SIGNAL,
    ]


def test_one_row_at_a_time():
    halfway = pasted("6 18 34", YES_NO, row=1)
    assert halfway[1:] == [NOISE, ["25", "75", ""]]
    assert pasted("1 3 12", halfway, row=2)[1:] == [NOISE, SIGNAL]
    assert pasted("1 3", pasted("6 18", halfway, row=1), row=2)[1:] == [["6", "18"], ["1", "3"]]


def test_a_bad_cell_arrives_as_typed():
    assert pasted("6\t\t34\n1\tx\t12", YES_NO)[1:] == [["6", "", "34"], ["1", "x", "12"]]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "6 18 34",
        "9 9 2\n6 18 34\n1 3 12",
        "5\n6",
        "6 18 24\n1 3 4",
        "1 " * 129 + "\n" + "2 " * 129,
    ],
)
def test_what_is_not_two_rows_is_refused(text):
    with pytest.raises(sdt.DataError):
        pasted(text, YES_NO)
