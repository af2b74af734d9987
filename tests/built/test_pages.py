"""Every page of the web edition, as a reader's browser shows it."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from built.edition import PAGES, SITE
from playwright.sync_api import expect

AXE = Path(__file__).parent / "node_modules" / "axe-core" / "axe.min.js"
UNFOLD = """async () => {
    document.querySelectorAll("article details").forEach((fold) => { fold.open = true; });
    document.querySelectorAll("article .toggle-hidden .toggle-button").forEach((b) => b.click());
    await new Promise(requestAnimationFrame);
    document.getAnimations().forEach((animation) => animation.finish());
}"""
PROSE = """() => {
    const copy = document.querySelector("article").cloneNode(true);
    copy.querySelectorAll("pre, code, script, style, mjx-container").forEach((e) => e.remove());
    return copy.textContent;
}"""


@pytest.mark.parametrize("name", PAGES)
@pytest.mark.parametrize(("width", "theme"), [(1300, "light"), (390, "dark")])
def test_page_is_sound(visit, name, width, theme):
    page = visit(name, width, color_scheme=theme, reduced_motion="reduce")
    page.evaluate(UNFOLD)
    assert page.locator("html").get_attribute("data-theme") == theme
    assert page.locator("mjx-merror, [data-mjx-error], mjx-mtext[style*=red]").count() == 0
    assert page.locator("article .math:not(:has(mjx-container))").count() == 0
    assert not re.findall(r".{0,20}(?:\$|\\[a-z(\[]|:::|\{(?:eq|ref|prf))", page.evaluate(PROSE))
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    spilling = """(es) => es.filter((e) => e.getBoundingClientRect().right > innerWidth + 1)"""
    loose = "article img, article svg[role=img], article div.math"
    assert page.locator(loose).evaluate_all(spilling + ".map((e) => e.textContent)") == []

    page.add_script_tag(path=AXE)
    report = page.evaluate("axe.run('article', {resultTypes: ['violations']})")
    serious = [v for v in report["violations"] if v["impact"] in ("serious", "critical")]
    assert {
        v["id"]: [n["failureSummary"] + n["html"][:150] for n in v["nodes"][:3]] for v in serious
    } == {}


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@cache
def anchors(path):
    return {element["id"] for element in parsed(path).select("[id]")}


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere_and_the_page_is_light(name):
    path = SITE / name
    for link in parsed(path).select("a[href]"):
        url = urlsplit(link["href"])
        if not url.scheme:
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            assert target.is_file(), link
            assert not url.fragment or unquote(url.fragment) in anchors(target), link
    sources = [e["src"] for e in parsed(path).select("img[src], script[src]")]
    sources += [e["href"] for e in parsed(path).select("link[rel=stylesheet]")]
    sources.append(SITE / "_static/vendor/fontawesome/webfonts/fa-solid-900.woff2")
    files = {urlsplit(s).path for s in map(str, sources) if not re.match("data:|.*mathjax", s)}
    assert path.stat().st_size + sum((path.parent / f).stat().st_size for f in files) < 2e6


def test_next_leads_through_the_whole_book(visit, address):
    page = visit(PAGES[-1])
    page.goto(address)
    for name in PAGES[:-1]:
        expect(page).to_have_url(f"{address}/{name}")
        page.locator("a.right-next").click()
    expect(page).to_have_url(f"{address}/{PAGES[-1]}")


@pytest.mark.parametrize("width", [1300, 390])
def test_the_sidebar_reaches_a_chapter(visit, width):
    page = visit("book/index.html", width)
    if width < 960:
        page.locator("button.primary-toggle:visible").first.click()
    page.locator(".bd-links a:visible", has_text="The dual SVM").click()
    expect(page.locator("article h1").first).to_contain_text("The dual SVM")


@pytest.mark.parametrize("width", [1300, 390])
def test_search_finds_a_chapter(visit, width):
    page = visit("book/index.html", width)
    page.locator("button.search-button__button:visible, button.search-button:visible").first.click()
    page.locator("input[type=search]:visible").fill("Pegasos")
    page.keyboard.press("Enter")
    page.locator("#search-results a[href*='09-subgradients']").first.click()
    expect(page.locator("article h1").first).to_contain_text("Solving the primal")


def test_a_solution_is_folded_until_it_is_asked_for(visit):
    solution = visit("book/02-margin.html").locator(".solution").first
    expect(solution).to_have_class(re.compile("toggle-hidden"))
    solution.locator(".toggle-button").click()
    expect(solution).not_to_have_class(re.compile("toggle-hidden"))


def test_each_handout_is_a_students_notebook_and_the_wheel():
    links = parsed(SITE / "book/appendix/assignments.html").select("article a[href$='.zip']")
    assert len(links) >= 6
    for link in links:
        with ZipFile(SITE / "book/appendix" / link["href"]) as handout:
            notebook, wheel = handout.namelist()
            text = handout.read(notebook).decode()
        assert wheel in text and "hidden=False" in text
        assert "hidden=True" not in text and "SOLUTION" not in text
