"""The demos in a real browser, worked from the keyboard."""

import hashlib
import time

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser import driver
from wtls_course import demos


def write(kit, name, lessons):
    cells = ["%load_ext wtls_course", *(f"%demo {lesson}" for lesson in lessons)]
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(cell) for cell in cells],
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )
    nbformat.write(notebook, kit.folder / name)
    return name


@pytest.fixture(scope="module")
def gallery(browser, kit_server):
    with driver.offline_page(browser) as page:
        kit_server.open(page, write(kit_server, "gallery.ipynb", demos.GALLERY))
        driver.run_all(page)
        yield page


def on_page(gallery, lesson):
    widget = gallery.locator(".wtls-demo").nth(list(demos.GALLERY).index(lesson))
    widget.evaluate("(widget) => widget.scrollIntoView()")
    return widget


DIGEST = """async (image) => {
  try {
    await image.decode();
    const bytes = await (await fetch(image.src)).arrayBuffer();
    return [...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))];
  } catch {
    return [];  // The next picture has replaced this one.
  }
}"""


def sharp_picture(widget, demo):
    """Wait until the page has the very readout and picture of `demo`, the same demo run here."""
    cells = demo.settle().frame._cells.values()
    expect(widget.locator(".wtls-readout td")).to_have_text([text for text, _ in cells])
    wanted, end = hashlib.sha256(demo.image.value).digest(), time.monotonic() + driver.PATIENCE
    while bytes(widget.locator("img").evaluate(DIGEST)) != wanted:
        assert time.monotonic() < end, "The picture never caught up with the controls"
        time.sleep(0.1)
    return wanted


@pytest.mark.parametrize("lesson", demos.GALLERY)
def test_a_demo_works_from_the_keyboard_and_fits_a_slide(gallery, lesson):
    widget, demo = on_page(gallery, lesson), demos.GALLERY[lesson]()
    first = sharp_picture(widget, demo)
    expect(widget.get_by_role("img")).to_have_accessible_name(demo.alt)
    height = widget.bounding_box()["height"]
    assert height <= 590

    widget.get_by_role("slider").first.press("ArrowRight")
    control = next(iter(demo.controls.values()))
    expect(widget.get_by_role("slider").first).to_have_accessible_name(control.description)
    if hasattr(control, "step"):
        control.value += control.step
    else:
        control.index += 1
    assert sharp_picture(widget, demo) != first

    label = list(demo.presets)[-1]
    widget.get_by_role("button", name=label, exact=True).press("Enter")
    assert sharp_picture(widget, demo.preset(label)) != first
    assert widget.bounding_box()["height"] == height

    widget.get_by_role("button", name="Reset").press("Space")
    assert sharp_picture(widget, demo.reset()) == first


def test_tab_reaches_every_control_and_options_and_boxes_take_keys(gallery):
    widget, demo = on_page(gallery, "09-noise-through-squares"), demos.noise_through_squares()
    widget.get_by_role("button").first.focus()
    stops = widget.locator("button, [role=slider], .widget-readout, input")
    for stop in stops.all():
        expect(stop).to_be_focused()
        gallery.keyboard.press("Tab")
    widget.get_by_role("button", name="x³").press("Enter")
    widget.get_by_role("checkbox").press("Space")
    widget.get_by_role("button", name="New data").press("Enter")
    sharp_picture(widget, demo.set(power=3, compensate=True).new_data())
    widget.get_by_role("button", name="Reset").press("Enter")


def test_the_last_position_wins_over_quick_and_slow_layers(gallery):
    widget = on_page(gallery, "11-cramer-rao")
    widget.get_by_role("slider").first.focus()
    for key in ["ArrowLeft"] * 12 + ["ArrowRight"] * 19 + ["ArrowLeft"] * 3:
        gallery.keyboard.press(key)
    sharp_picture(widget, demos.cramer_rao().set(sigma_x=0.38))
    expect(widget.locator(".widget-readout").first).to_have_text("0.38")
    widget.get_by_role("button", name="Reset").press("Enter")


def test_a_demo_works_in_notebook_7(kit_server, page):
    name = write(kit_server, "one.ipynb", ["quadratic-wtls"])
    page.goto(f"{kit_server.url}notebooks/{name}?token={kit_server.token}")
    driver.run_all(page)
    driver.move_a_slider(page)
    sharp_picture(page.locator(".wtls-demo"), demos.quadratic_wtls().set(sigma_x=0.32))
