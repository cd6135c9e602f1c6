import pytest

from checker.errors import InputError
from checker.grading.assignment import Options, settle
from checker.grading.records import Records


@pytest.fixture
def points(pack, tmp_path):
    def points(text, asked=None):
        (tmp_path / "points.toml").write_text(text, encoding="utf-8")
        options = Options(exercises=asked, points=tmp_path / "points.toml", pack=str(pack))
        return {exercise.number: exercise.out_of for exercise in settle(options, Records(tmp_path)).exercises}

    return points


def test_the_nearest_setting_prevails(points):
    assert points("") == {1: 10, 2: 10}
    assert points("\ufeffexercises = [1]") == {1: 10}
    assert points("exercises = 1", asked="2") == {2: 10}
    assert points("function = 1.5\n[exercise.02]\nchoice = 0") == {1: 5.5, 2: 3.5}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("functoin = 1", "'functoin' means nothing"),
        ('function = "6"', "without quotes"),
        ("choice = -1", "0 or more"),
        ("choice = nan", "0 or more"),
        ("function = 1,5", "not valid TOML"),
        ("exercise = 3", "under a heading"),
        ("[exercise.9]", "no exercise 9"),
        ("function = 0\nchoice = 0\nexplanation = 0", "0 points in all"),
    ],
)
def test_a_bad_file_is_explained(points, text, message):
    with pytest.raises(InputError, match=message):
        points(text)
