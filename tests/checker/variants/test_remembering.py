import pytest

from checker.packs.draws import draw_paper
from checker.packs.pack import find_pack
from checker.variants.remembering import remembering
from simulations.datasets import DATASETS


def verdict(marks):
    failures = {name: [problem.case.name for problem in problems] for name, problems in marks.checks.items()}
    return marks.passed, marks.misconception, marks.convention, failures


@pytest.mark.parametrize("number", [3, 5])
def test_remembering_changes_no_mark(number):
    card = find_pack().card(number)
    plain, quick = draw_paper(card), remembering(draw_paper(card))
    exercise, name = plain.exercise, plain.exercise.worked_example.dataset
    for seed in (1, 2):
        data = {name: DATASETS[name](seed)}
        one, other = plain.with_data(data), quick.with_data(data)
        for form in [*exercise.right_forms, *(mistake.forms[0] for mistake in exercise.mistakes)]:
            assert verdict(other.examine(form)) == verdict(one.examine(form))
            assert other.examine(form).attempts[0].case is other.cases[0]
    assert quick.attempts
