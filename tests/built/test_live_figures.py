"""Operate the live figures by keyboard, mouse and touch, and check what they say."""

import numpy as np
import pandas as pd
import pytest
from built.edition import PAGES, SITE
from sklearn.svm import SVC

from svmlib import datasets, plot

COUNTS = {
    p: (SITE / p).read_text(encoding="utf-8").count('<figure class="svm-live">') for p in PAGES
}
LIVE_PAGES = [page for page in PAGES if COUNTS[page]]


def readings(figure):
    pairs = (text.split(": ") for text in figure.locator(".reading").all_inner_texts())
    return {name: value.replace("−", "-") for name, value in pairs}


def numbers(text):
    return np.array(text.replace("−", "-").strip("()").split(","), dtype=float)


def picture(figure):
    return figure.locator(".panels").inner_html()


def slide(figure, label, text):
    """Move a slider, from its left end, until it reads `text`."""
    slider = figure.get_by_role("slider", name=label, exact=True)
    slider.press("Home")
    for _ in range(int(slider.get_attribute("max"))):
        if slider.get_attribute("aria-valuetext") != text:
            slider.press("ArrowRight")
    assert slider.get_attribute("aria-valuetext") == text


def test_there_are_at_least_twelve():
    assert sum(COUNTS.values()) >= 12


@pytest.mark.parametrize("name", LIVE_PAGES)
def test_every_control_answers_the_keyboard_with_no_server(visit, name):
    page = visit((SITE / name).as_uri())
    figures = page.locator("figure.svm-live").all()
    assert len(figures) == COUNTS[name]
    for figure in figures:
        assert "?" in figure.locator(".question").inner_text()
        for slider in figure.get_by_role("slider").all():
            start, seen = slider.input_value(), set()
            for key in ("Home", "ArrowRight", "End", "ArrowLeft"):
                slider.press(key)
                seen.add((picture(figure), str(readings(figure))))
            assert all(len(set(states)) > 1 for states in zip(*seen, strict=True))
            assert not any(
                "nan" in text.lower().replace("dominant", "") for s in seen for text in s
            )
            slider.fill(start)
    assert page.url.endswith(name)  # the theme turns the page on an arrow key


@pytest.mark.parametrize("by", ["mouse", "touch"])
@pytest.mark.parametrize("name", LIVE_PAGES)
def test_every_grip_and_slider_can_be_dragged(visit, name, by):
    page = visit(name, 390 if by == "touch" else 1300, has_touch=by == "touch")
    page.add_style_tag(content="* { scroll-behavior: auto !important }")
    screen = page.context.new_cdp_session(page)

    def drag(path):
        if by == "mouse":
            page.mouse.move(*path[0])
            page.mouse.down()
            page.mouse.move(*path[-1], steps=len(path))
            return page.mouse.up()
        for kind, (x, y) in zip(["touchStart"] + ["touchMove"] * 9, path, strict=True):
            screen.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    for figure in page.locator("figure.svm-live").all():
        for handle in figure.locator("[data-grip], input[type=range]").all():
            handle.evaluate("(e) => (e.closest('.panels') ?? e).scrollIntoView({block: 'center'})")
            before, scrolled = picture(figure), page.evaluate("scrollY")
            box = handle.bounding_box()
            start = np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])
            move = [-45, 25]
            if not handle.get_attribute("data-grip"):  # from the thumb, to the further end
                place = int(handle.input_value()) / int(handle.get_attribute("max"))
                start[0] += (place - 0.5) * (box["width"] - 16)
                move = [box["width"] * (0.5 if place < 0.5 else -0.5), 0]
            settings = [(s, s.input_value()) for s in figure.get_by_role("slider").all()]
            drag(np.linspace(start, start + move, 10).tolist())
            assert picture(figure) != before and page.evaluate("scrollY") == scrolled
            for slider, value in settings:
                slider.fill(value)


def test_the_players_geometry_is_right_wherever_the_controls_are(visit):
    figure = visit("book/01-hyperplanes.html").locator("figure.svm-live")
    assert readings(figure)["signed distance t"] == "3" and readings(figure)["b"] == "-22"
    rng = np.random.default_rng(0)
    for _ in range(10):
        for slider in figure.get_by_role("slider").all():
            slider.fill(str(rng.integers(int(slider.get_attribute("max")))))
        u = np.concatenate([numbers(t) for t in figure.locator(".setting").all_inner_texts()[:2]])
        w, b, f, length, t, foot = map(numbers, readings(figure).values())
        assert np.allclose([w @ u + b, t * length], f, atol=0.02)
        assert np.allclose(w @ foot + b, 0, atol=0.02)
        assert np.allclose(u - foot, t * w / np.linalg.norm(w), atol=0.01)


@pytest.mark.parametrize(
    ("name", "index", "settings", "expected"),
    [
        ("02-margin", 0, {"turn, in degrees": "53.13", "shift": "−0.1"}, {"M": "2"}),
        ("02-margin", 1, {"scale c": "0.1"}, {"functional margin": "1", "geometric margin": "2"}),
        ("03-soft-margin", 0, {"C": "1"}, {"total slack": "1.8", "½‖w‖²": "0.2"}),
        ("04-duality", 0, {"price α": "1"}, {"bound g(α)": "0.75"}),
        ("05-kkt", 0, {"second wall, a": "0.5"}, {"z": "(0.5, 1.5)", "α₁": "3", "α₂": "2"}),
        ("06-dual", 0, {"C": "1"}, {"resting": "3", "free": "3", "bound": "1", "b": "-2.8"}),
        ("06-dual", 1, {"feature 1 of x₃": "8"}, {"α₃": "0", "w": "(0.3, 0.4)"}),
        ("10-smo", 0, {"step": "1"}, {"curvature": "20", "t taken": "0.04"}),
        ("11-interior-point", 0, {"τ": "0.01"}, {"gap": "0.14"}),
    ],
)
def test_figures_agree_with_the_pencil(visit, name, index, settings, expected):
    figure = visit(f"book/{name}.html").locator("figure.svm-live").nth(index)
    for label, text in settings.items():
        slide(figure, label, text)
    assert expected.items() <= readings(figure).items()


def test_the_widest_street_is_hidden_until_the_box_is_ticked(visit):
    figure = visit("book/02-margin.html").locator("figure.svm-live").first
    assert "--green" not in picture(figure)
    figure.get_by_role("checkbox").press("Space")
    assert "--green" in picture(figure)


def test_lines_and_text_follow_the_theme(visit):
    def brightness(theme):
        page = visit("book/03-soft-margin.html", color_scheme=theme)
        fill = page.locator(".svm-live text").first.evaluate("(e) => getComputedStyle(e).fill")
        return numbers(fill.removeprefix("rgb")).mean()

    assert brightness("light") < 80 and brightness("dark") > 180


def test_a_readers_own_data_and_labels(visit, tmp_path):
    X, y = datasets.blobs(60, distance=2)
    names = ["</script><b>a</b> & 'b'", '$5 to $6 "x"']
    labels = np.where(y > 0, "<img src=x>", "<!-- it's")
    plot.explore(pd.DataFrame(X, columns=names), labels, gamma=[1, 5]).save(tmp_path / "mine.html")
    figure = visit((tmp_path / "mine.html").as_uri()).locator("figure.svm-live")
    assert all(text in figure.inner_text() for text in [*names, *labels[:2]])
    assert figure.locator("img, b").count() == 0
    slide(figure, "C", "10")
    slide(figure, "γ", "5")
    mistakes = (SVC(C=10, gamma=5).fit(X, y).predict(X) != y).sum()
    assert readings(figure)["training mistakes"] == f"{mistakes} of 60"
