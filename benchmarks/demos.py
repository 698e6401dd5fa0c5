"""Each demo in JupyterLab and Chromium, beside the same demo done with `interact`."""

import gc
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import ipywidgets
import nbformat
import psutil
from IPython.display import HTML, display

from benchmarks.harness import Row, faster
from tests.browser import driver
from wtls_course import demos
from wtls_course.demos.frame import Frame
from wtls_course.demos.stage import HEIGHT, WIDTH, artist, place

PRESSES, DRAG_SECONDS, MOVES = 15, 2, 1000

# A picture counts once it has loaded and the browser starts the frame that paints it.
WATCH = """() => {
  window.painted = [];
  let waiting = false;
  document.addEventListener("keydown", (event) => { window.pressed = event.timeStamp; }, true);
  document.addEventListener("load", (event) => {
    if (event.target.tagName !== "IMG" || waiting) return;
    waiting = true;
    requestAnimationFrame(() => {
      waiting = false;
      painted.push(performance.now());
      window.onPainted?.();
    });
  }, true);
}"""
NEXT_PICTURE = """() => { window.next = new Promise((done) => {
  window.onPainted = () => done(painted.at(-1) - pressed);
}); }"""
# One move for each frame of the screen, as a mouse gives. Playwright's own moves wait for each
# other, which would measure Playwright.
# Golden-ratio hops reach every value, and give even the coarsest slider a new one at every move.
SWEEP = """async (handle, seconds) => {
  const track = handle.closest(".noUi-base").getBoundingClientRect();
  const start = performance.now();
  for (let move = 0; performance.now() < start + 1000 * seconds; move++) {
    const clientX = track.left + track.width * ((0.618 * move) % 1);
    const at = { clientX, clientY: track.top, buttons: 1, bubbles: true, cancelable: true };
    handle.dispatchEvent(new MouseEvent("mousemove", at));
    await new Promise(requestAnimationFrame);
  }
  return (1000 * painted.filter((when) => when > start).length) / (performance.now() - start);
}"""


def with_interact(lesson: str) -> ipywidgets.Widget:
    """The usual way: a new pyplot figure of the same size, marks and style for every move.

    It is spared the slow layer, so that both do the same mathematics before the picture shows.
    """
    import matplotlib.pyplot as plt

    demo = demos.GALLERY[lesson]()
    for control in demo.controls.values():
        control.unobserve(demo._move, "value")

    def redraw(**settings: object) -> None:
        frame = Frame()
        with frame.attempt():
            demo.draw(frame, **settings)
        fig, axes = plt.subplots(1, len(frame.panels), figsize=(WIDTH / 100, HEIGHT / 100))
        for ax, panel in zip(axes, frame.panels, strict=True):
            x, y = panel.view.x, panel.view.y
            ax.set(title=panel.view.title, xlabel=x.label, ylabel=y.label)
            ax.set(xscale="log" if x.log else "linear", yscale="log" if y.log else "linear")
            ax.set(xlim=(x.low, x.high), ylim=(y.low, y.high))
            for pen, *points in panel.strokes:
                place(ax.add_artist(artist(pen)), *points)
        handles = [artist(pen) for pen in frame.legend]
        fig.legend(handles=handles, loc="outside upper center", ncols=len(handles))
        plt.show()
        display(HTML(frame.html()))

    return ipywidgets.interactive(redraw, **demo.controls)


def key_to_picture(page, slider) -> float:
    """The median seconds from an arrow key to the new picture."""
    slider.focus()
    times = []
    for press in range(PRESSES + 1):
        page.evaluate(NEXT_PICTURE)
        page.keyboard.press("ArrowLeft" if press % 2 else "ArrowRight")
        times.append(page.evaluate("window.next") / 1000)
        page.wait_for_timeout(100)
    return statistics.median(times[1:])


def frames_a_second(page, slider) -> float:
    """The pictures painted each second while the handle is swept to and fro."""
    slider.hover()
    page.mouse.down()
    rate = slider.evaluate(SWEEP, DRAG_SECONDS)
    page.mouse.up()
    return rate


def growth(lesson: str) -> int:
    """How many bytes the process gains over many moves, once every cache is warm."""
    demo, memory = demos.GALLERY[lesson](), []
    control = next(iter(demo.controls.values()))
    if hasattr(control, "options"):
        values = [value for _, value in control.options]
    else:
        values = [control.min + control.step * k for k in range(10)]
    for moves in (200, MOVES):
        for move in range(moves):
            control.value = values[move % len(values)]
            if move % (moves // 20) == 0:
                demo.new_data().settle()
        demo.settle()
        gc.collect()
        memory.append(psutil.Process().memory_info().rss)
    return memory[1] - memory[0]


def in_the_browser() -> Iterator[Row]:
    root = Path(__file__).parents[1]
    cells = [
        f"%load_ext wtls_course\nimport sys\nsys.path.insert(0, {str(root)!r})\n"
        "from benchmarks.demos import demos, with_interact"
    ]
    for lesson in demos.GALLERY:
        cells.append(f"demos.GALLERY[{lesson!r}]().add_class('kept-{lesson}')")
        cells.append(f"with_interact({lesson!r}).add_class('interact-{lesson}')")
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(cell) for cell in cells],
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )
    with (
        tempfile.TemporaryDirectory() as folder,
        driver.serving("start", ".", folder=folder) as server,
        driver.chromium() as browser,
        driver.offline_page(browser) as page,
    ):
        nbformat.write(notebook, Path(folder, "demos.ipynb"))
        server.open(page, "demos.ipynb")
        driver.run_all(page)
        page.evaluate(WATCH)
        for lesson in demos.GALLERY:
            times, rates = [], []
            for way in ("kept", "interact"):
                widget = page.locator(f".{way}-{lesson}")
                widget.evaluate("(widget) => widget.scrollIntoView()")
                page.wait_for_timeout(700)
                slider = widget.get_by_role("slider").first
                times.append(key_to_picture(page, slider))
                rates.append(frames_a_second(page, slider))
            yield faster(f"Demo {lesson}, key press to picture", times[0], "interact", times[1], 5)
            ours, theirs = (f"{rate:.0f} frames/s" for rate in rates)
            yield Row(
                f"Demo {lesson}, drag", ours, f"interact: {theirs}", "", "≥ 25", rates[0] >= 25
            )


def rows() -> Iterator[Row]:
    yield from in_the_browser()
    most = max(growth(lesson) for lesson in demos.GALLERY)
    yield Row(
        f"Demos, most memory gained over {MOVES:,} moves",
        f"{most / 1e6:.1f} MB",
        target="flat (≤ 10 MB)",
        met=most <= 10e6,
    )
