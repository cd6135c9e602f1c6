"""`check export`: handing work out, and handing results back."""

from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from checker.cli.grading import assignment_options, read_assignment
from checker.cli.options import FILE, FOLDER, PATH, language_option, pack_option

if TYPE_CHECKING:
    from checker.languages.language import Language
    from checker.lms.delivery import Parcel
    from checker.lms.systems.base import Lms

MAIL = "mail"
out_option = click.option("--out", required=True, metavar="FILE", type=FILE, help="The file to write.")


@click.group()
def export() -> None:
    """Hand out work, and pass grades, feedback and quizzes to your LMS."""


@export.command()
@click.argument("variants", type=PATH)
@click.option("--out", required=True, metavar="DIR", type=FOLDER, help="The folder to write.")
def handout(variants: Path, out: Path) -> int:
    """Zip each student's workspace, with a sheet for a mail merge.

    VARIANTS is the folder that `check variants` made.
    """
    from checker.lms.delivery import MAIL_MERGE
    from checker.render.summaries import say_lines
    from checker.report import counted
    from checker.variants.course import open_course
    from checker.variants.handout import write_handout

    done = write_handout(open_course(variants), out)
    lines = [f"Wrote a zip for {counted(len(done.parcels), 'student')} in {out}."]
    lines += _merge_steps(done.parcels, out / MAIL_MERGE)
    lines += [
        f"Or use {lms.title}. {lms.feedback_steps.format(out=path)}" for path, lms in done.uploads.items()
    ]
    say_lines(lines)
    return 0


@export.command()
@click.argument("results_dir", type=PATH)
@click.argument("download", metavar="GRADEBOOK", type=PATH)
@click.option("--column", required=True, metavar="NAME", help="The assignment's name in the gradebook.")
@click.option(
    "--feedback-column", metavar="NAME", help="Also fill this column, with a few lines of feedback."
)
@out_option
def gradebook(results_dir: Path, download: Path, column: str, feedback_column: str | None, out: Path) -> int:
    """Fill one column of your LMS's gradebook.

    RESULTS_DIR is the folder that `check grade` wrote, and GRADEBOOK is the file that you downloaded.
    The copy differs from it only in that column. Marks that you have typed since grading are included.
    """
    from checker.grading.handback import returned
    from checker.lms.gradebook import Feedback, fill_gradebook
    from checker.render.summaries import named, say_lines
    from checker.report import counted

    _take_in_marks(results_dir)
    texts = {one.student.id: one.feedback for one in returned(results_dir)} if feedback_column else {}
    done = fill_gradebook(
        results_dir, download, column, out, Feedback(feedback_column, texts) if feedback_column else None
    )
    out_of = " or ".join(f"{points:g}" for points in sorted(done.out_of))
    columns = " and ".join(map(repr, filter(None, [done.column, feedback_column])))
    lines = [f"Filled {columns} for {counted(done.filled, 'student')}."]
    if done.filled and done.points_possible is None:
        lines.append(f"The gradebook states no points possible, so the totals stay out of {out_of}.")
    elif done.filled and done.out_of != {done.points_possible}:
        lines.append(f"Totals out of {out_of} were scaled to the column's {done.points_possible:g} points.")
    if done.replaced:
        lines.append("Replaced: " + ", ".join(f"{student} (was {old})" for student, old in done.replaced))
    if done.feedback_replaced:
        lines.append(f"Replaced the earlier feedback of {named(done.feedback_replaced)}.")
    by_reason = defaultdict(list)
    for student, reason in done.left:
        by_reason[reason].append(student)
    lines += [f"Not filled ({reason}): {', '.join(students)}" for reason, students in by_reason.items()]
    say_lines([*lines, f"Upload {out} to your LMS."])
    return 0


@export.command()
@click.argument("results_dir", type=PATH)
@click.option(
    "--lms", required=True, metavar="NAME", help=f"blackboard, brightspace, canvas, moodle or {MAIL}."
)
@out_option
def feedback(results_dir: Path, lms: str, out: Path) -> int:
    """Pack the students' pages for your LMS or a mail merge.

    RESULTS_DIR is the folder that `check grade` wrote.
    """
    from checker.grading.handback import returned
    from checker.lms.delivery import MAIL_MERGE, Parcel
    from checker.lms.feedback import mail_merge_for, upload_for
    from checker.lms.systems import SYSTEMS
    from checker.render.summaries import named, say_lines
    from checker.report import counted

    system = None if lms.lower() == MAIL else _lms_named(lms, SYSTEMS, MAIL)
    _take_in_marks(results_dir)
    graded = [one for one in returned(results_dir) if one.total is not None or one.pending]
    if out.resolve().parent == results_dir.resolve() and out.name.lower() in ("grades.csv", "marking.csv"):
        raise click.UsageError(f"--out would overwrite {out.name}. Give it the name of a new file.")
    parcels = [Parcel(one.student, one.page, "feedback.html", one.source, one.feedback) for one in graded]
    left = []
    if system and system.feedback_steps:
        left = [parcel.student.id for parcel in upload_for(system, parcels, out)]
        steps = [f"Left out, as {system.title} has no name for their work: {named(left)}."] if left else []
        steps.append(system.feedback_steps.format(out=out))
    else:
        mail_merge_for(parcels, out)
        steps = [f"{system.title} takes no files in bulk."] if system else []
        steps += _merge_steps(parcels, out if out.suffix.lower() == ".csv" else f"{MAIL_MERGE}, in {out},")
    pending = [one.student.id for one in graded if one.pending]
    waiting = [f"Marks are still pending for {named(pending)}, as their pages say."] if pending else []
    say_lines([f"Packed the pages of {counted(len(parcels) - len(left), 'student')}.", *waiting, *steps])
    return 0


@export.command()
@click.option("--lms", required=True, metavar="NAME", help="blackboard, canvas or moodle.")
@click.option(
    "--count",
    type=click.IntRange(1, 500),
    default=5,
    metavar="N",
    help="Variants of each question. By default, 5.",
)
@click.option("--exercises", metavar="LIST", help="Such as 1-9,12. By default, all.")
@click.option(
    "--seed",
    type=click.IntRange(0),
    metavar="N",
    help="For the same questions again. By default they are new.",
)
@pack_option
@out_option
def quiz(lms: str, count: int, exercises: str | None, seed: int | None, pack: str | None, out: Path) -> int:
    """Write pools of questions for your LMS's own quiz. They need no code."""
    from checker.lms.systems import SYSTEMS
    from checker.packs.pack import find_pack
    from checker.render.summaries import say_lines
    from checker.report import counted
    from checker.storage import write_atomically
    from checker.variants.quiz import quiz_pools

    system = _lms_named(lms, [one for one in SYSTEMS if one.quiz_steps])
    pools = quiz_pools(find_pack(pack).select(exercises), count, seed)
    write_atomically(out, system.quiz(pools))
    questions = counted(len(pools) * count, "question")
    lines = [f"Wrote {counted(len(pools), 'pool')} of {counted(count, 'variant')}: {questions}."]
    if out.suffix.lower() != system.quiz_suffix:
        lines.append(f"{system.title} expects the name to end in {system.quiz_suffix}, so rename it first.")
    say_lines([*lines, system.quiz_steps.format(out=out)])
    return 0


@export.command()
@out_option
@assignment_options
@language_option
def gradescope(out: Path, language: "Language | None", **options: Any) -> int:
    """Build a Gradescope autograder.

    It marks the functions and the choices. Explanations are for you to mark in Gradescope.
    It runs Python, and also the language of the variants, or that of --language.
    """
    from checker.grading.gradescope import build_autograder, languages_for
    from checker.render.summaries import say_lines

    assignment = read_assignment(**options, explanations=False)
    build_autograder(assignment, languages := languages_for(assignment, language), out)
    points = sum(exercise.out_of for exercise in assignment.exercises)
    say_lines(
        [
            f"Upload {out} as the autograder of a programming assignment with {points:g} autograder points.",
            f"It runs {' and '.join(one.title for one in languages)}. It holds the answers, so keep it from students.",
        ]
    )
    return 0


def _lms_named(name: str, systems: "list[Lms]", *others: str) -> "Lms":
    known = {system.name: system for system in systems}
    if name.lower() not in known:
        raise click.BadParameter(
            f"{name!r} is not one of {', '.join([*sorted(known), *others])}.", param_hint="--lms"
        )
    return known[name.lower()]


def _take_in_marks(results: Path) -> None:
    """A changed grade is told at once, since it is told only once and the export may yet be refused."""
    from checker.grading.summary import changes, overruled
    from checker.grading.writeup import take_in_marks
    from checker.render.summaries import say_lines

    if overview := take_in_marks(results):
        say_lines([*changes(overview), *overruled(overview)])


def _merge_steps(parcels: "list[Parcel]", sheet: Path | str) -> list[str]:
    from checker.lms.delivery import address_of
    from checker.render.summaries import named

    steps = [f"For a mail merge, {sheet} names each student's attachment."]
    if unknown := [parcel.student.id for parcel in parcels if not address_of(parcel.student)]:
        steps.append(f"The roster has no email address for {named(unknown)}, so fill that column in.")
    return steps


COMMANDS: list[click.Command] = [export]
