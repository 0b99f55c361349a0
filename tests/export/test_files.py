import base64
import errno
import io
import os
import re
import runpy
import zipfile

import numpy as np
import pandas as pd
import pytest

import sdtcore as sdt
from sdtcore.export.writing import CONTENTS, contents, write_folder

LABELS = ['=HYPERLINK("x")', '"""); print(1) #\n\\', "<script>ä</script>"]
TABLE = sdt.Counts([30, 20, 10], [10, 15, 35], LABELS)


@pytest.fixture(scope="module")
def publication():
    return sdt.export.Publication.of(sdt.fit(TABLE, seed=3), 0.9, "equal-tailed")


@pytest.fixture(scope="module")
def files(publication):
    with zipfile.ZipFile(io.BytesIO(publication.archive())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def table(content):
    return pd.read_csv(io.BytesIO(content))


def test_every_figure_comes_in_every_format_and_every_file_is_listed(publication, files):
    assert sum(name.startswith("figure_") for name in files) == 3 * len(publication.charts)
    assert set(re.findall(r"^(\S+)\t", files[CONTENTS].decode(), re.MULTILINE)) == set(files) - {
        CONTENTS
    }


def test_the_summary_and_draws_are_the_fits(publication, files):
    summary, expected = table(files["summary.csv"]), publication.fit.summary(0.9, "equal-tailed")
    pd.testing.assert_frame_equal(summary.set_index("quantity")[expected.columns], expected)
    assert set(zip(summary.level, summary.interval, strict=True)) == {(0.9, "equal-tailed")}
    draws = table(files["draws.csv"]).pivot(index="chain", columns="draw", values="sigma")
    np.testing.assert_allclose(draws, publication.fit.draws["sigma"], rtol=1e-14)


def test_csv_opens_in_excel_as_utf8_and_holds_no_formula(files):
    assert all(files[name].startswith(b"\xef\xbb\xbf") for name in files if name.endswith(".csv"))
    responses = table(files["predictive_counts.csv"]).response[:3].tolist()
    assert responses == [f"'{LABELS[0]}", *LABELS[1:]]


def test_csv_gives_no_open_end_as_a_number():
    publication = sdt.export.Publication.of(sdt.fit(sdt.Counts([16, 4], [0, 20])))
    rows = table(publication.files["summary.csv"].make()).set_index("quantity")
    assert rows.lower["d_prime"] > 1 and np.isnan(rows.upper["d_prime"])
    assert "no upper limit" in rows.note["d_prime"] and np.isfinite(rows.upper["k1"])


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_arviz_loads_the_netcdf_and_the_tree(publication, files, tmp_path):
    import arviz

    (tmp_path / "draws.nc").write_bytes(files["draws.nc"])
    ours = publication.fit.summary().loc["mu"]
    for source in (
        arviz.from_netcdf(tmp_path / "draws.nc"),
        publication.fit.to_arviz(),
    ):
        theirs = arviz.summary(source, var_names=["mu"], round_to="none").loc["mu"]
        found = theirs[["mean", "ess_bulk", "r_hat"]].tolist()
        assert found == pytest.approx(ours[["mean", "ess", "rhat"]].tolist())


def test_the_report_needs_no_other_file(publication, files):
    page = files["report.html"].decode()
    assert not re.search(r"<script|<link|@import|url\(", page)
    assert all(
        target.startswith(("data:", "#")) for target in re.findall(r'(?:src|href)="(.*?)"', page)
    )
    pictures = [base64.b64decode(svg) for svg in re.findall(r'base64,(.*?)"', page)]
    assert len(pictures) == len(publication.charts) and b"False-alarm rate" in pictures[0]
    assert "&lt;script&gt;ä" in page and "90% equal-tailed interval" in page
    assert all(title in page for title in sdt.checks.TITLES.values())


def test_a_fit_displays_in_a_notebook():
    html = sdt.fit(sdt.Counts([50, 50], [5, 95], ["no", "<i>yes"]))._repr_html_()
    assert "<table" in html and "above chance" in html and "&lt;i&gt;yes" in html


@pytest.mark.parametrize(
    "analysis",
    [
        sdt.Analysis(TABLE, seed=5, level=0.8, interval="equal-tailed"),
        sdt.Analysis(TABLE, "equal", "vague", sdt.Metropolis({"mu": 0.3}, draws=500, start=None)),
        sdt.Analysis(
            sdt.Counts([70, 30], [20, 80]), "auto", "uniform-rates", sdt.Grid(51, -1), 2, "2afc"
        ),
    ],
    ids=["default", "metropolis", "grid"],
)
def test_the_script_gives_the_same_numbers(analysis, tmp_path, capsys):
    fit, interval = sdt.run(analysis), (analysis.level, analysis.interval)
    sdt.export.write(tmp_path / "analysis.py", sdt.export.script(fit, *interval))
    again = runpy.run_path(str(tmp_path / "analysis.py"))
    pd.testing.assert_frame_equal(again["summary"], fit.summary(*interval), check_exact=True)
    assert again["data"] == analysis.data
    assert capsys.readouterr().out.startswith(again["summary"].to_string())


def test_a_failed_write_leaves_the_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path = tmp_path / "report.html"
    path.write_text("earlier")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(sdt.DataError, match=r"report\.html.*No space left"):
        sdt.export.write(path, "later")
    assert path.read_text() == "earlier" and list(tmp_path.iterdir()) == [path]


def test_a_write_keeps_permissions_and_links(tmp_path):
    private, link = tmp_path / "private.html", tmp_path / "link.html"
    private.touch(0o600)
    link.symlink_to(private)
    sdt.export.write(link, "später")
    assert link.is_symlink() and private.read_text("utf-8") == "später"
    assert private.stat().st_mode & 0o777 == 0o600


def export(folder, **files):
    write_folder(folder, {**files, CONTENTS: contents(dict.fromkeys(files, "")).encode()})


def test_a_second_export_leaves_nothing_of_the_first_and_all_of_the_users(tmp_path):
    (tmp_path / "notes").write_bytes(b"mine")
    export(tmp_path, summary=b"1", contrasts=b"1")
    export(tmp_path, summary=b"2")
    left = {path.name: path.read_bytes() for path in tmp_path.iterdir() if path.name != CONTENTS}
    assert left == {"notes": b"mine", "summary": b"2"}


def test_an_export_never_overwrites_the_users_own_file(tmp_path):
    (tmp_path / "participants").write_text("ages")
    with pytest.raises(sdt.DataError, match="participants” is not from an earlier export"):
        export(tmp_path, summary=b"1", participants=b"1")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["ages"]


def test_a_long_table_of_draws_reads_back():
    fit = sdt.fit(sdt.Counts([50, 30, 20], [15, 25, 60]), method="metropolis")
    table = pd.read_csv(io.BytesIO(sdt.export.Publication.of(fit).files["draws.csv"].make()))
    assert list(table) == ["chain", "draw", *fit.draws] and table["draw"].dtype.kind == "i"
    assert table["sigma"].to_numpy() == pytest.approx(fit.draws["sigma"].ravel(), rel=1e-8)
