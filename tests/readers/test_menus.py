"""Every question that the reader asks has a menu in the page that settles it."""

import pytest

from dashboard.views.import_mapping import Draft
from sdtcore.readers import Files, Upload

PEOPLE = "".join(f"{name},1,1\n{name},0,0\n" * 2 for name in ("Ann", "Bo", "Cy"))
GRADED = "stimulus,response,rating\n1,1,1\n1,1,2\n0,0,1\n0,0,2"


@pytest.mark.parametrize(
    ("text", "option", "values", "signal"),
    [
        (",old,new\nold,8,2\nnew,3,7", "stimulus", ["rows"], [2, 8]),
        ("signal,8,2\nnoise,3,7", "scale", ["second", "first"], [2, 8]),
        ("stimulus,response\n1,go\n1,\n0,", "blank", ["no"], [1, 1]),
        ("monkey,stimulus,response\n" + PEOPLE, "participant", [], [0, 6]),
        ("stimulus,response,k\n1,1,8\n1,0,2\n0,1,3\n0,0,7", "count", ["k"], [2, 8]),
        (GRADED, "confidence", ["rating"], [0, 0, 1, 1]),
        (GRADED, "confidence", [], [0, 2]),
        ("stimulus,pressed\n1,1\n1,1\n0,0", "response", ["pressed"], [0, 2]),
    ],
)
def test_questions(text, option, values, signal):
    uploads = (Upload("a.csv", text.encode()),)
    draft = Draft.of(uploads, Files(uploads), {}, None)
    assert [field.option for field in draft.fields() if field.asked] == [option]
    draft = Draft.of(uploads, draft.files, draft.edited({}, option, values), None)
    assert draft.study.totals("signal") == signal
    assert not any(field.asked for field in draft.fields())
