import json

import pytest

from checker.grading.choosing import AmbiguousFilesError, Files
from checker.languages import LANGUAGES
from checker.packs.pack import find_pack

STARTER = 'def fit(x):\n    """Fit."""\n    raise NotImplementedError\n'
ANSWER, OTHER_ANSWER = "def fit(x):\n    return x\n", "def fit(x):\n    return -x\n"


def choose(folder, files, number=3, function="fit"):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    source = Files(folder, find_pack().task(number), function).chosen()
    return source and source.path.relative_to(folder).as_posix()


def notebook(code):
    return json.dumps({"cells": [{"cell_type": "code", "source": ["%matplotlib inline\n", code]}]})


@pytest.mark.parametrize(
    ("files", "chosen"),
    [
        ({"exercise_03.py": ANSWER, "draft.py": OTHER_ANSWER}, "exercise_03.py"),
        ({"exercise_03.py": STARTER, "exercise_03.ipynb": notebook(ANSWER)}, "exercise_03.ipynb"),
        ({"exercise_03.py": ANSWER, "exercise_03.ipynb": notebook(STARTER)}, "exercise_03.py"),
        ({"exercise_03.py": ANSWER, "exercise_03.ipynb": notebook(ANSWER + "fit(1)")}, "exercise_03.py"),
        ({"exercise_03.py": "def fit(x:\n", "exercise_03.ipynb": notebook(STARTER)}, "exercise_03.py"),
        ({"exercise_03.py": "def fitt(x): ...", "exercise_03.ipynb": notebook(STARTER)}, "exercise_03.py"),
        ({"exercise_03.py": ANSWER, "exercise_03 (1).py": OTHER_ANSWER}, "exercise_03 (1).py"),
        ({"exercise_03.py": ANSWER, "exercise_03 (1).py": STARTER}, "exercise_03.py"),
        ({"exercise_03.py": ANSWER, "backup/exercise_03.py": OTHER_ANSWER}, "exercise_03.py"),
        ({"exercise_03.py": "from helpers import fit", "helpers.py": ANSWER}, "exercise_03.py"),
        ({"exercise_03.py": STARTER, "all.py": ANSWER, "test.py": "from all import fit"}, "all.py"),
        ({"exercise_03.py": STARTER, "exercise_04.py": "fit = 3\n"}, "exercise_03.py"),
        ({"s001.py": "print(1)"}, "s001.py"),
        ({"exercise_04.py": "print(1)"}, None),
    ],
)
def test_the_file_to_judge(tmp_path, files, chosen):
    assert choose(tmp_path, files) == chosen


@pytest.mark.parametrize("names", [("exercise_03.py", "exercise_03.ipynb"), ("one.py", "two.ipynb")])
def test_different_answers_are_not_guessed_between(tmp_path, names):
    with pytest.raises(AmbiguousFilesError, match=" and ".join(names)):
        choose(tmp_path, {names[0]: ANSWER, names[1]: notebook(OTHER_ANSWER)})


@pytest.mark.parametrize("in_notebook", [False, True])
@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_a_real_starter_never_rivals_the_work(tmp_path, language, in_notebook):
    task = find_pack().task(5)
    files = {
        task.stem + (one.notebook_suffix if kind else one.script_suffix): one.starter(
            task, task.load(), notebook=kind
        )
        for one in LANGUAGES.values()
        for kind in (False, True)
    }
    work = task.stem + (language.notebook_suffix if in_notebook else language.script_suffix)
    files[work] = files[work].replace(language.placeholder, "print(data)")
    assert choose(tmp_path, files, 5, "optimism") == work
