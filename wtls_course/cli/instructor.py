"""An instructor's commands."""

from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote

import typer

from .console import refusals
from .launch import Browser, Port, announce

if TYPE_CHECKING:
    from ..classroom.report import Summary

app = typer.Typer()


class Format(StrEnum):
    """Who the exported file is for."""

    csv = "csv"
    canvas = "canvas"
    moodle = "moodle"


def _moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text if ":" in text else f"{text} 23:59:59")
    except ValueError as error:
        raise typer.BadParameter("write it as 2027-03-01, or '2027-03-01 17:00'.") from error


Assignment = Annotated[str, typer.Argument(help="An assignment's name or number.")]
CourseFolder = Annotated[Path, typer.Option("--course", metavar="DIR", help="The course folder.")]
Due = Annotated[
    datetime | None,
    typer.Option(parser=_moment, metavar="DATE", help="Such as '2027-03-01 17:00', in local time."),
]
RosterFile = Annotated[
    Path | None,
    typer.Option("--roster", exists=True, dir_okay=False, help="A roster or gradebook CSV."),
]


@app.command()
def init(
    directory: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False)],
    example_class: Annotated[
        int, typer.Option(min=0, max=2000, metavar="N", help="Add N generated students' work.")
    ] = 0,
) -> None:
    """Make an instructor's nbgrader course folder. What is there already is kept."""
    from ..classroom.folder import Course
    from ..classroom.init import add_example_class, exercises, init

    with refusals():
        added = init(directory)
        typer.echo(f"Exercises added to {directory / 'source'}: {len(added)}.")
        course = Course(directory)
        for name in exercises() if example_class else ():
            add_example_class(course, name, example_class)
            typer.echo(f"Released {name}, with {example_class} example submissions.")
        step = "grade" if example_class else "release"
        typer.echo(f'Next: wtls-course {step} {exercises()[0]} --course "{directory}"')


@app.command()
def release(assignment: Assignment, course: CourseFolder = Path(), due: Due = None) -> None:
    """Write the students' copy of an assignment, as a folder and a zip."""
    from ..classroom.folder import Course
    from ..classroom.release import release
    from ..classroom.source import load

    with refusals():
        folder = Course(course)
        for path in release(folder, load(folder, assignment), due):
            typer.echo(f"Wrote {path}")


@app.command()
def grade(
    assignment: Assignment,
    submissions: Annotated[
        Path | None, typer.Argument(help="A Canvas or Moodle zip, or a folder. Default: submitted/")
    ] = None,
    course: CourseFolder = Path(),
    roster: RosterFile = None,
    due: Due = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="How many at once (default: all cores).")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on Dask.")] = None,
    timeout: Annotated[
        float | None,
        typer.Option(min=0.1, max=86400, help="Seconds for a cell (default: the course's, or 30)."),
    ] = None,
    memory: Annotated[int, typer.Option(min=256, metavar="MB", help="For one submission.")] = 2048,
    allow: Annotated[
        list[Path] | None,
        typer.Option(exists=True, help="A file or folder that notebooks may read."),
    ] = None,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="Let students' code do anything that you can.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Run unchanged submissions too.")] = False,
) -> None:
    """Score submissions, write each student's feedback and report on the class."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from ..classroom.folder import Course
    from ..classroom.grade import grade
    from ..classroom.sandbox import Setup

    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    bar = Progress(
        *columns,
        console=console,
        transient=True,
        disable=not console.is_terminal,
        refresh_per_second=4,
    )
    try:
        with refusals(), bar:
            task = bar.add_task("Grading", total=None)
            folder = Course(course)
            readable = tuple(str(path.resolve()) for path in allow or ())
            summary = grade(
                folder,
                assignment,
                submissions,
                roster_file=roster,
                due=due,
                setup=Setup(
                    timeout or folder.timeout, memory * 2**20, not unconfined, readable=readable
                ),
                jobs=jobs,
                scheduler=scheduler,
                force=force,
                progress=lambda done, total: bar.update(task, completed=done, total=total),
            )
    except KeyboardInterrupt:
        typer.echo(
            "Stopped. What was graded is saved; the same command finishes the job.", err=True
        )
        raise typer.Exit(130) from None
    for line in _describe(summary):
        # A file's name is the student's to choose, and could hold a terminal's control codes.
        typer.echo("".join(char if char.isprintable() else "?" for char in line))
    typer.echo(f"Feedback: {folder.root / folder.layout.feedback_directory}")
    typer.echo(f"Class report: {summary.report}")
    if not summary.run + summary.unchanged:
        raise typer.Exit(1)


def _describe(summary: "Summary") -> list[str]:
    graded = summary.run + summary.unchanged
    lines = [
        f"{summary.assignment}: {graded} graded ({summary.run} run, {summary.unchanged} unchanged)."
    ]
    if summary.standings:
        lines.append(f"Scores{' so far' if summary.pending else ''}: {summary.spread}.")
    for heading, students in summary.groups.items():
        more = f" and {len(students) - 10} more" if len(students) > 10 else ""
        lines.append(f"{heading} ({len(students)}): {summary.named(students[:10])}{more}.")
    if summary.pending:
        command = f"wtls-course mark {summary.assignment}"
        lines.append(f"Answers pending marking: {summary.pending}. Open them with `{command}`.")
    if summary.left_out:
        lines.append(f"Not graded ({len(summary.left_out)}):")
        lines += [f"  {name}: {reason}" for name, reason in summary.left_out]
    return lines + summary.notes


@app.command()
def mark(
    assignment: Annotated[
        str | None, typer.Argument(help="An assignment's name or number.")
    ] = None,
    course: CourseFolder = Path(),
    browser: Browser = True,
    port: Port = None,
) -> None:
    """Open Formgrader, to mark written answers."""
    from ..classroom.folder import Course
    from ..classroom.formgrader import adapt
    from ..jupyter.server import serve

    def ready(address: str) -> None:
        adapt()
        announce(address)
        typer.echo("Marks are saved as you go. Run `grade` again to put them in the feedback.")

    with refusals():
        folder = Course(course)
        page = "formgrader/gradebook" + (f"/{quote(folder.find(assignment))}" if assignment else "")
        serve(folder.root, page, port=port, browser=browser, formgrader=True, ready=ready)


@app.command()
def remove(
    student: Annotated[str, typer.Argument(help="A student's id, as in submitted/.")],
    course: CourseFolder = Path(),
    force: Annotated[
        bool, typer.Option("--force", help="Delete marks and comments that a person entered too.")
    ] = False,
) -> None:
    """Take a student out of the course. What they handed in is moved to superseded/."""
    from ..classroom.folder import Course
    from ..classroom.remove import remove

    with refusals():
        for path in remove(Course(course), student, force=force):
            typer.echo(f"Kept {path}")
        typer.echo(f"Removed {student}. Run `grade` again to update the class reports.")


@app.command()
def export(
    course: CourseFolder = Path(),
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="Who it is for.")
    ] = Format.csv,
    to: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Default: grades.csv in the course folder.")
    ] = None,
    assignment: Annotated[str | None, typer.Option(help="Only this one.")] = None,
    roster: RosterFile = None,
) -> None:
    """Write the marks as a CSV, plain or for Canvas or Moodle to import."""
    from ..classroom.export import export
    from ..classroom.folder import Course

    with refusals():
        to = to or course / ("grades.csv" if format == Format.csv else f"grades-{format}.csv")
        notes = export(Course(course), to, format, assignment=assignment, roster_file=roster)
        typer.echo("\n".join([f"Wrote {to}", *notes]))
