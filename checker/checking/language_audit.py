"""Audit an exercise in one language: its starter, solutions, wrong versions and advice."""

from collections.abc import Iterator

from checker.checking.drawing import CaseSet
from checker.checking.submission import check_file
from checker.languages.language import Language
from checker.runner.launch import Launcher
from checker.storage import temporary_folder


def language_faults(case_set: CaseSet, language: Language, launcher: Launcher) -> Iterator[str]:
    """Each sample goes the way of a student's file, if the language is here to run it."""
    yield from language.faults_in_text(case_set.task, case_set.exercise)
    if not language.program.is_installed():
        return
    with temporary_folder() as folder:
        for sample in language.samples(case_set.task, case_set.exercise):
            path = folder / f"sample{sample.suffix}"
            path.write_text(sample.code, encoding="utf-8")
            report = check_file(path, case_set, launcher, tutor=False)
            found, wanted = (report.status, report.mistakes), (sample.status, sample.mistakes)
            if found != wanted:
                said = f"{report.finding.headline}. {report.finding.text}"
                yield f"In {language.title}, {sample.title} is {_verdict(*found)} and not {_verdict(*wanted)}: {said}"
            if report.status == "checker_fault":
                return


def _verdict(status: str, mistakes: list[str]) -> str:
    return f"{status} ({', '.join(mistakes)})" if mistakes else status
