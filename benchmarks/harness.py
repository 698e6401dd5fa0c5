"""How the benchmarks time things, and what they report."""

import statistics
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass

Work = Callable[[], object]


@dataclass(frozen=True)
class Row:
    """One line of the report. `met` is None where there is no target."""

    work: str
    ours: str
    beside: str = ""
    result: str = ""
    target: str = ""
    met: bool | None = None
    memory: str = ""


def seconds(*works: Work, budget: float = 1.5, least: int = 3) -> list[float]:
    """The median time of each, after a warm-up. They take turns, so that noise hits all alike."""
    repeats = []
    for work in works:
        work()
        repeats.append(max(1, int(0.02 / _time(work, 1))))
    rounds, end = [], time.perf_counter() + budget
    while len(rounds) < least or time.perf_counter() < end:
        rounds.append([_time(work, count) for work, count in zip(works, repeats, strict=True)])
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def peak(work: Work) -> int:
    """The most bytes that Python and NumPy hold at once for `work`."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def faster(
    work: str, ours: float, peer: str, theirs: float, target: float | None = None, memory: int = 0
) -> Row:
    """The row for being `target` times as fast as a peer, or for the bare comparison."""
    ratio, beside = theirs / ours, f"{peer}: {duration(theirs)}"
    result = f"{ratio:,.0f}× as fast" if ratio >= 100 else f"{ratio:.1f}× as fast"
    goal, met = (f"≥ {target:,g}×", ratio >= target) if target else ("", None)
    return Row(work, duration(ours), beside, result, goal, met, size(memory))


def within(work: str, ours: float, peer: str, theirs: float, target: float, memory: int = 0) -> Row:
    """The row for a target of taking at most `target` times as long as a baseline."""
    ratio, beside = ours / theirs, f"{peer}: {duration(theirs)}"
    result = f"{ratio:.2f}× the time"
    return Row(
        work, duration(ours), beside, result, f"≤ {target:g}×", ratio <= target, size(memory)
    )


def duration(time: float) -> str:
    """Seconds, in a unit that suits them."""
    if time >= 1:
        return f"{time:.1f} s"
    return f"{time * 1e3:.3g} ms" if time >= 1e-3 else f"{time * 1e6:.3g} µs"


def size(memory: int) -> str:
    """Bytes, in a unit that suits them; nothing if they were not measured."""
    if memory >= 1e6:
        return f"{memory / 1e6:,.0f} MB"
    return f"{memory / 1e3:.0f} kB" if memory else ""


def _time(work: Work, count: int) -> float:
    start = time.perf_counter()
    for _ in range(count):
        work()
    return (time.perf_counter() - start) / count
