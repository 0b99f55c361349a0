import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from shared_data import shared

import sdtcore
from sdtcore.cli import sdt

SEVEN = ["--noise", "6,18,34,31,8,3,0", "--signal", "1 3 12 28 38 12 6"]
FROZEN = Path(__file__).with_name("frozen")


def run(*arguments):
    return CliRunner().invoke(sdt, list(map(str, arguments)), catch_exceptions=False)


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def test_a_readable_table():
    result = run("fit", *SEVEN, "--prior", "vague", "--interval", "equal-tailed")
    _, median, *_ = next(line for line in result.stdout.splitlines() if line[:3] == "mu ").split()
    assert float(median) == pytest.approx(1.317, abs=0.015)
    assert "95% equal-tailed interval" in result.stdout


def test_json_is_strict_and_warnings_go_to_standard_error():
    result = run("fit", "--noise", "20,0", "--signal", "0,20", "--json", "--level", "0.9")
    output, fit = strict(result.stdout), sdtcore.fit(sdtcore.Counts([20, 0], [0, 20]))
    assert output["summary"]["d_prime"]["lower"] == fit.summary(0.9)["lower"]["d_prime"]
    assert output["summary"]["d_prime"]["rhat"] is None
    assert output["warnings"] == [{"code": "prior-driven", "message": fit.warnings[0].message}]
    assert fit.warnings[0].message in result.stderr


def test_a_saved_analysis_and_its_link_run_and_can_be_overridden():
    file, link = FROZEN / "v1_metropolis.sdt.json", (FROZEN / "v1_metropolis.link").read_text()
    from_file = strict(run("fit", file, "--json").stdout)
    assert (from_file["method"], from_file["seed"], from_file["level"]) == ("metropolis", 7, 0.9)
    assert (
        strict(run("fit", f"http://localhost:5006/dashboard#{link}", "--json").stdout) == from_file
    )
    assert strict(run("fit", file, "--seed", 8, "--json").stdout)["summary"] != from_file["summary"]


def test_counts_are_read_back_and_fitted_as_a_study(tmp_path):
    (tidy := tmp_path / "tidy.csv").write_text(run("counts", shared("confcontr.csv")).stdout)
    summary = strict(run("fit", tidy, "--json").stdout)["summary"]
    # Vuorre's brms fit gives 1.06 and 0.39.
    assert summary["d_prime"]["mean"] == pytest.approx(1.06, abs=0.03)
    assert summary["sd(d_prime)"]["mean"] == pytest.approx(0.39, abs=0.04)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--noise", "5,,3", "--signal", "1,2,3"], "category 2 is empty"),
        (["--noise", "0.8,0.2", "--signal", "0.1,0.9"], "numbers of trials"),
        (["--noise", "5,3"], "both --noise and --signal"),
        ([*SEVEN, "--method", "grid"], "yes/no"),
        ([*SEVEN, "--level", "95"], "level"),
        ([*SEVEN, "--exclude", "P1"], "apply to a study"),
        (["missing.csv"], "missing.csv"),
        (["http://localhost/dashboard#sdt=abc"], "cut off"),
    ],
)
def test_bad_input_gives_one_message_and_status_2(arguments, words):
    result = run("fit", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr and result.stderr.count("\n") == 1
