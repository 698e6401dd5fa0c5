"""How far a student has got, from the last verdict on each task."""

import html
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from ..checks import Exercise, has_checks
from ..checks.record import statuses
from ..checks.verdict import COLOURS, MARKS, Status

EMPTY = "There are no exercises in this folder. `wtls-course start` makes one that has them."


@dataclass(frozen=True, repr=False)
class Progress:
    """The status of each task of each exercise, by the name of its folder. It shows as a table."""

    exercises: dict[str, dict[str, Status]]
    # The link to each notebook, which keeps its name when a student renames the folder.
    links: dict[str, str]

    @property
    def summary(self) -> str:
        """The count of tasks passed, in a sentence."""
        every = [status for tasks in self.exercises.values() for status in tasks.values()]
        return f"{_score(every)} tasks passed when last checked." if every else EMPTY

    def __repr__(self) -> str:
        rows = [f"{name:<28}{_score([*tasks.values()])}" for name, tasks in self.exercises.items()]
        return "\n".join([*rows, self.summary])

    def _repr_html_(self) -> str:
        if not self.exercises:
            return f"<p>{EMPTY}</p>"
        key = f"{MARKS['passed']} passed, {MARKS['failed']} not right yet, {MARKS['blank']} to do"
        headings = ("Exercise", "Tasks", "Passed", "Next task")
        head = _row("th", *headings)
        rows = [_exercise(name, self.links[name], tasks) for name, tasks in self.exercises.items()]
        return (
            f'<table style="margin-left:0;font-size:inherit"><thead>{head}</thead>'
            f"<tbody>{''.join(rows)}</tbody></table><p>{self.summary} ({key})</p>"
        )


def progress(folder: Path | str = ".") -> Progress:
    """Tabulate the exercises in a student's folder. No notebook is run.

    Examples
    --------
    >>> progress("no-such-folder").exercises
    {}
    """
    table = Progress({}, {})
    for path in sorted(filter(has_checks, Path(folder).glob("exercises/*"))):
        exercise, last = Exercise.load(path), statuses(path)
        table.links[path.name] = quote(f"exercises/{path.name}/{exercise.name}.ipynb")
        table.exercises[path.name] = {
            task: next((status for status in MARKS if status == last.get(task)), "blank")
            for task in exercise.tasks
        }
    return table


def _score(tasks: list[Status]) -> str:
    return f"{tasks.count('passed')} of {len(tasks)}"


def _exercise(name: str, address: str, tasks: dict[str, Status]) -> str:
    link = f'<a href="{address}">{html.escape(name)}</a>'
    marks = " ".join(
        f'<b title="{html.escape(task)}" style="color:{COLOURS[status]}">{MARKS[status]}</b>'
        for task, status in tasks.items()
    )
    todo = [task for task, status in tasks.items() if status != "passed"]
    following = f"<code>{html.escape(todo[0])}</code>" if todo else "all done"
    return _row("td", link, marks, _score([*tasks.values()]), following)


def _row(tag: str, *cells: str) -> str:
    row = "".join(f'<{tag} style="text-align:left">{cell}</{tag}>' for cell in cells)
    return f"<tr>{row}</tr>"
