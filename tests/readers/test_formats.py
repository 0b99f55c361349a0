"""Files as people and programs save them."""

import io
import json
import zipfile

import openpyxl
import pandas as pd
import pyreadstat
import pytest

from sdtcore import DataError, limits
from sdtcore.readers import Question, Upload, read

RIGHT = ([7, 3], [2, 8])
HEADER = "subject,stimulus,response,rt"


@pytest.fixture
def clean(trials):
    return trials(HEADER, ("new", "old"), row="s1,{s},{r},0.{i}5")


def under_header(*lines):
    return lambda text: text.replace(HEADER, "\n".join([HEADER, *lines]))


SAVED = {
    "semicolons": lambda t: t.replace(",", ";").replace(".", ","),
    "tabs": lambda t: t.replace(",", "\t"),
    "spaces and decimal commas": lambda t: t.replace(",", "  ").replace(".", ","),
    "bom": lambda t: t.encode("utf-8-sig"),
    "utf-16": lambda t: t.encode("utf-16"),
    "crlf": lambda t: t.replace("\n", "\r\n"),
    "cr": lambda t: t.replace("\n", "\r"),
    "title": lambda t: "Recognition memory, spring term\n\n" + t,
    "padded title": lambda t: "Experiment 1,,,\nRoom,4,,\n,,,\n" + t,
    "sep line": lambda t: "sep=;\n" + t.replace(",", ";"),
    "blank rows": lambda t: t.replace("\n", "\n\n,,,\n"),
    "totals row": lambda t: t + "Total,,11,9.3\n",
    "stray spaces": lambda t: t.replace(",", " , "),
    "upper case": str.upper,
    "mixed case": lambda t: t.replace("old", "Old", 3).replace("s1", "S1", 2),
    "1.0": lambda t: t.replace(",1,", ",1.0,", 4),
    "quoted": lambda t: '"' + t.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "trailing commas": lambda t: t.replace("5\n", "5,\n"),
    "joined": lambda t: t.replace("\ns1,new", f"\n{HEADER}\ns1,new", 1),
    "gorilla": lambda t: t + "END OF FILE\n",
    "qualtrics": under_header(
        "Your ID,What was shown?,Is it old?,Time",
        ",".join(f'"{{""ImportId"":""QID{i}""}}"' for i in range(4)),
    ),
    "e-prime": lambda t: ("C:\\data\\run-1-1.edat2\n" + t.replace(",", "\t")).encode("utf-16"),
    "row names": lambda t: t.replace(",", " ").replace("\ns1", '\n"1" s1'),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_saved_files_give_the_clean_counts(read_text, totals, clean, save):
    study = read_text(save(clean))
    assert (totals(study), len(study.participants), study.factors) == (RIGHT, 1, ())
    assert study.account.rows_used == 20


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("utf-8", "é"), ("utf-8", "山田"), ("cp1252", "Müller"), ("cp932", "やまだ 太郎")],
)
def test_names_survive_their_encoding(read_text, clean, encoding, name):
    assert read_text(clean.replace("s1", name).encode(encoding)).participants == (name,)


def test_line_breaks_in_cells_do_not_move_rows_between_files(read_text, trials):
    first = trials("note,stimulus,response", row='"two\nlines",{s},{r}')
    study = read_text(first, trials("note,stimulus,response", row="x,{s},{r}") + "x,1,1")
    assert [table.signal for table in study.tables.values()] == [(2, 8), (2, 9)]


def test_rows_whose_cells_have_shifted_are_not_counted(read_text, totals, trials):
    study = read_text(trials("rt,stimulus,response", row="5,{s},{r}") + "0,1,0,1\n")
    assert (totals(study), study.account.rows_skipped) == (RIGHT, {"wrong number of cells": 1})


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for title, text in sheets.items():
        sheet = book.create_sheet(title)
        for line in text.splitlines():
            sheet.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    book.save(saved)
    return Upload("book.xlsx", saved.getvalue())


def test_a_workbooks_data_sheet_is_found(totals, clean):
    study = read(workbook(notes="Read me\nby,on\nKim,Monday", data="Title\n\n" + clean))
    assert totals(study) == RIGHT
    assert "read sheet “data”, not “notes”" in study.account.assumptions[0]


def test_worksheets_are_files_unless_they_overlap(clean):
    assert read(workbook(a=clean, b=clean.replace("s1", "s2"))).participants == ("s1", "s2")
    overlapping = workbook(raw=clean + "s1,old,1,9", cleaned=clean)
    with pytest.raises(Question, match="worksheets") as asked:
        read(overlapping)
    assert read(overlapping, keep=asked.value.candidates[1]).account.rows_used == 20


def test_spss_codes_give_the_order_and_labels_the_meaning(tmp_path, totals):
    frame = pd.DataFrame({"truth": [1, 1, 2, 2, 2], "rating": [1, 2, 4, 4, 99]})
    scale = {1: "Sure old", 2: "Probably old", 3: "Probably new", 4: "Sure new", 99: "Skipped"}
    labels = {"truth": {1: "old", 2: "new"}, "rating": scale}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels)
    study = read(tmp_path / "a.sav")
    assert study.labels == ("Sure new", "Probably new", "Probably old", "Sure old")
    assert totals(study) == ([2, 0, 0, 0], [0, 0, 1, 1])


@pytest.mark.parametrize("wrap", [list, lambda trials: {"trials": trials}])
def test_jspsych(totals, wrap):
    trials = [{"trial_type": "survey-text", "response": {"age": "20"}}]
    for i, (kind, key) in enumerate([("old", "j"), ("old", "f"), ("new", "f"), ("new", None)]):
        trials += [
            {"trial_type": "html-keyboard-response", "stimulus": "+", "response": None},
            {"stimulus": f"<p>word {i}</p>", "item_type": kind, "response": key, "rt": 500.5},
        ]
    study = read(Upload("p1.json", json.dumps(wrap(trials)).encode()), yes_value="j")
    assert totals(study) == ([1, 0], [1, 1])
    assert study.account.rows_skipped == {"not a trial": 5, "no response": 1}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b" \r\n", "is empty"),
        (b"stimulus,response\n", "only a header"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not a table"),
        (b"PK\3\4 cut short", "damaged"),
        (b"$FL2 cut short", "damaged"),
        (b'[{"stimulus": 1', "valid JSON"),
        (b"[" * 100_000, "valid JSON"),
        (b'stimulus,response\n1,"1\n0,0\n', "quotation mark"),
        (b"city,people\nOslo,700000\nRome,2800000\nLima,9000000", "does not look like"),
        (b"1,0\n0,0\n1,1\n1,1", "no names"),
        ("*** Header Start ***\r\nVersionPersist: 1".encode("utf-16"), "E-DataAid"),
    ],
    ids=range(12),
)
def test_bad_files_get_one_message(read_text, data, message):
    with pytest.raises(DataError, match=message):
        read_text(data)


def test_paths_that_are_not_files(tmp_path):
    for path in tmp_path, tmp_path / "absent.csv":
        with pytest.raises(DataError, match="Cannot read"):
            read(path)


def test_the_size_limit_holds_together_and_unpacked(monkeypatch, read_text):
    monkeypatch.setattr(limits, "IMPORT_BYTES", 2**20)
    with pytest.raises(DataError, match="limit of 1 MB"):
        read_text(b"a" * 600_000, b"b" * 600_000)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b" " * 2**21)
    with pytest.raises(DataError, match="Unpacked"):
        read_text(packed.getvalue())


def test_a_far_cell_does_not_exhaust_memory():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1000000"] = "stimulus", "x"
    book.save(saved)
    with pytest.raises(DataError, match="far from the table"):
        read(Upload("a.xlsx", saved.getvalue()))
