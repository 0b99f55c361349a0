import io
import re
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from PIL import Image

import sdtcore as sdt

LABELS = [r"$\frac{$", "<b>&</b>", "_a\x01b", "50% {x}"]


@pytest.fixture(scope="module")
def fit():
    return sdt.fit(sdt.Counts([30, 20, 8, 2], [5, 10, 15, 30], LABELS))


def words(svg):
    return [node.text for node in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_one_call_draws_the_observed_rates(fit):
    figure = sdt.export.figure(fit)
    axes = figure.axes[0]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("False-alarm rate", "Hit rate")
    assert axes.lines[0].get_xydata() == pytest.approx(np.array([[30, 55], [10, 45], [2, 30]]) / 60)
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_each_format_is_fit_for_a_journal(fit, tmp_path):
    for format in sdt.export.FORMATS:
        sdt.export.figure(fit, "k2", tmp_path / f"figure.{format.upper()}", level=0.8)
    with Image.open(tmp_path / "figure.PNG") as image:
        assert image.width == 1050 and image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    pdf = (tmp_path / "figure.PDF").read_bytes()
    assert b"/FontFile2" in pdf and not re.search(rb"/Type3\b", pdf)
    assert {"k₂", "80% HPD interval"} <= set(words((tmp_path / "figure.SVG").read_bytes()))


@pytest.mark.filterwarnings("error")
def test_labels_stay_text(fit):
    shown = words(sdt.export.figure(fit, "predictive").to_bytes("svg"))
    assert {r"$\frac{$", "<b>&</b>", "_a b", "50% {x}"} <= set(shown)


def test_the_grids_image_is_dark_where_the_posterior_is():
    figure = sdt.export.figure(
        sdt.fit(sdt.Counts([90, 10], [40, 60]), method=sdt.Grid(201, -1, 2.5, 0.5, 4)), "joint"
    )
    pixels = np.asarray(
        Image.open(io.BytesIO(figure.to_bytes("png", dpi=figure.dpi))).convert("RGB"), int
    )
    rows, columns = np.nonzero(pixels[..., 1] - pixels[..., 0] > 100)
    centre = (
        figure.axes[0].transData.inverted().transform([columns.mean(), len(pixels) - rows.mean()])
    )
    assert centre == pytest.approx([1.53, 1.28], abs=0.06)


def test_threads_get_the_same_files_and_leave_matplotlib_as_it_was(fit):
    before, publication = dict(matplotlib.rcParams), sdt.export.Publication.of(fit)
    with ThreadPoolExecutor(4) as pool:
        files = list(pool.map(publication.figure, ["roc"] * 6, ["svg", "pdf"] * 3))
    assert len(set(files)) == 2 and "Hit rate" in words(files[0])
    assert dict(matplotlib.rcParams) == before


def test_an_unknown_name_or_format_lists_the_choices(fit, tmp_path):
    with pytest.raises(sdt.DataError, match="one of roc, zroc"):
        sdt.export.figure(fit, "pie")
    with pytest.raises(sdt.DataError, match="svg, pdf, png"):
        sdt.export.figure(fit, "roc", tmp_path / "roc.doc")
