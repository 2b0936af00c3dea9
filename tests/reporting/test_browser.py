"""A real report, and one of awkward made-up findings, in a real browser."""

from pathlib import Path
from urllib.parse import unquote

import pytest

from simlib.reporting.report import report
from tests.reporting.test_reporting import make_up, pdf_pages

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=["made up", "real"])
def folder(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "made up":
            make_up(patch, tmp_path_factory.mktemp("cache"))
        out = tmp_path_factory.mktemp("reports")
        return Path(report("vodka", out=out, effort="quick", workers=1).out)


@pytest.mark.parametrize("width", [1280, 360])
@pytest.mark.parametrize("name", ["index.html", "vodka.html"])
def test_a_page_works(browser, folder, name, width):
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
    trouble, requests = [], []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: requests.append(request.url))
    page.goto((folder / name).as_uri())

    assert not trouble
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    images = page.eval_on_selector_all("figure img", "all => all.map(i => [i.naturalWidth, i.alt])")
    assert images
    for drawn, alt in images:
        assert alt and 0 < drawn < width * 1.1  # so its text is not shrunk much
    for link in page.eval_on_selector_all("a", "all => all.map(a => a.getAttribute('href'))"):
        if link.startswith("#"):
            assert page.locator(link).count() == 1
        elif not link.startswith("data:text/csv"):
            assert (folder / unquote(link)).is_file()
    with page.expect_download() as download:
        page.locator("section:not(.sheet) a[download]").first.click()
    headings = Path(download.value.path()).read_text().splitlines()[0].split(",")
    shown = (
        page.locator("section:not(.sheet) .table:has(a[download])")
        .first.locator("th")
        .all_inner_texts()
    )
    assert [name for name in headings if not name.endswith(("low", "high"))] == shown
    page.close()


def test_the_crib_sheet_prints_on_one_page(browser, folder):
    page = browser.new_page(offline=True)
    page.goto((folder / "vodka.html").as_uri())
    tips = page.locator(".crib li").count()
    margin = dict.fromkeys(["top", "bottom", "left", "right"], "15mm")
    printed = pdf_pages(page.pdf(format="Letter", margin=margin))
    (place,) = (at for at, text in enumerate(printed) if "Gain in" in text and "Crib sheet" in text)
    assert printed[place].count("±") == tips > 0 and "The aim" in printed[place]
    assert printed[place + 1].startswith("The rules in brief")
    page.close()
