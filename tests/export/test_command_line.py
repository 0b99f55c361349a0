import json

import pytest
from click.testing import CliRunner

from sdtcore.cli import sdt as command

DECARLO = ["--noise", "174,172,104,92,41,8", "--signal", "46,57,66,101,154,173"]
PERFECT = ["--noise", "20,0", "--signal", "0,20"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fit(*arguments):
    return CliRunner().invoke(command, ["fit", *arguments], catch_exceptions=False)


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def test_nothing_is_checked_unless_asked_for():
    result = strict(fit(*DECARLO, "--model", "equal", "--json").stdout)
    assert "checks" not in result and result["warnings"] == []


def test_a_poor_fit_is_a_warning_and_each_verdict_is_printed():
    result = fit(*DECARLO, "--model", "equal", "--check", "--paragraph")
    assert "Warning (poor-fit)" in result.stderr
    assert "Is unequal variance needed?\nThere is decisive evidence" in result.stdout
    assert "\nReferences\nGelman" in result.stdout
    warnings = strict(fit(*DECARLO, "--model", "equal", "--check", "--json").stdout)["warnings"]
    assert [warning["code"] for warning in warnings] == ["poor-fit"]


def test_infinite_classical_values_are_null_in_json():
    checks = strict(fit(*PERFECT, "--check", "--json").stdout)["checks"]
    raw, log_linear, _ = checks["classical"]["tables"]["rates"]
    assert raw["d_prime"] is None and log_linear["d_prime"] == pytest.approx(3.96, abs=0.005)
    assert checks["variances"]["values"] == {}


def test_files_are_written_and_the_saved_analysis_gives_the_same_result(tmp_path):
    outputs = "--report", "out.html", "--save", "a.json", "--export", "new/folder"
    first = fit(*PERFECT, "--level", "0.8", "--json", *outputs)
    assert strict(first.stdout) == strict(fit("a.json", "--json").stdout)
    assert "80% HPD interval" in (tmp_path / "out.html").read_text("utf-8")
    assert (tmp_path / "out.html").read_bytes() == (
        tmp_path / "new/folder/report.html"
    ).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--report", "data.csv"], "would overwrite “data.csv”"),
        (["--save", "data.csv"], "would overwrite “data.csv”"),
        (["--report", "nowhere/out.html"], "its folder does not exist"),
        (["--export", "data.csv"], "is a file"),
    ],
)
def test_a_doubtful_destination_is_refused_before_the_fit(tmp_path, arguments, message):
    (tmp_path / "data.csv").write_text("trials")
    result = fit(*PERFECT, *arguments)
    assert (result.exit_code, result.stdout) == (2, "") and message in result.stderr
    assert (tmp_path / "data.csv").read_text() == "trials"
