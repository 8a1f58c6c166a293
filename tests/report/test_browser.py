import shutil

import pytest

pytestmark = pytest.mark.extended

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture
def page():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET).new_page()


def test_the_report_works_alone_and_sorts(page, hostile, hostile_report, tmp_path):
    events, requests = [], []
    for kind in ("console", "pageerror", "dialog"):
        page.on(kind, lambda event: events.append(event))
    page.on("request", lambda request: requests.append(request.url))
    alone = tmp_path / "alone.html"
    shutil.copy(hostile_report, alone)
    page.goto(alone.as_uri())
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 9

    table = page.locator("table").first
    best_first = [f"{score:.3f}" for score in hostile.summary["f_measure"].dropna()]
    for expected in (best_first[::-1], best_first):
        table.get_by_role("button", name="F-measure").click()
        cells = [text.split()[0] for text in table.locator("td.main").all_inner_texts()]
        assert cells == [*expected, "–"]
    table.get_by_role("button", name="Classifier").click()
    names = [name[0] for name in table.locator("td.words").all_inner_texts()]
    assert names[-3:] == ["a", "b", "G"]

    assert events == [] and [url for url in requests if url[:5] != "data:"] == [alone.as_uri()]
