import shutil

import pytest
from report_data import AWKWARD_NAMES

playwright = pytest.importorskip("playwright.sync_api")


@pytest.fixture(scope="module")
def visit(written, tmp_path_factory):
    """The page alone, as a colleague gets it by mail, with what it loaded and complained of."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on the PATH")
    alone = tmp_path_factory.mktemp("mail") / "report.html"
    shutil.copy(written / "report.html", alone)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        page = browser.new_context(offline=True).new_page()
        loaded, complaints = [], []
        page.on("request", lambda request: loaded.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.goto(alone.as_uri())
        yield page, [url for url in loaded if url != alone.as_uri()], complaints
        browser.close()


def test_it_needs_no_other_file_and_draws_every_figure(visit):
    page, loaded, complaints = visit
    assert all(url.startswith("data:") for url in loaded) and not complaints
    widths = page.eval_on_selector_all("img", "images => images.map(i => i.naturalWidth)")
    assert len(widths) == 8 and min(widths) > 200
    assert page.locator("audio, video, script").count() == 0
    assert page.get_by_text("says nothing about real children").is_visible()


def test_scores_and_stars_are_readable(visit):
    rows = visit[0].locator("#table-scores_papers_layout tbody tr").all_inner_texts()
    assert [row.split()[:2] for row in rows] == [["baseline", "75.0"], ["amtl", "100.0*"]]


def test_names_are_shown_as_text_when_unfolded(visit):
    page = visit[0]
    name = page.locator("#table-scores_by_child").get_by_text(AWKWARD_NAMES[1])
    assert not name.is_visible()
    page.locator("summary", has_text="Scores by child").click()
    assert name.is_visible() and page.title() != "run"


def test_links_lead_to_sections_and_to_the_same_files_as_on_disk(visit, written):
    page = visit[0]
    for link in page.locator("nav a").all():
        assert page.locator(f"{link.get_attribute('href')} h2").inner_text() == link.inner_text()
    with page.expect_download() as download:
        page.locator("#table-scores_cv .download").click()
    assert download.value.path().read_bytes() == (written / "tables/scores_cv.csv").read_bytes()


@pytest.mark.parametrize("width", [390, 1280])
def test_it_fits_the_window(visit, width):
    page = visit[0]
    page.set_viewport_size({"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
