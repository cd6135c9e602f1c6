import pytest

from checker.languages import LANGUAGES
from checker.outcomes import Failure


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ('could not find function "%||%"', "other_version"),
        ('could not find function "sort_by"', "other_version"),
        ("pipe placeholder can only be used as a named argument", "other_version"),
        ('could not find function "used"', "missing_name"),
    ],
)
def test_code_for_a_later_r_is_told_from_a_slip(said, cause):
    assert LANGUAGES["r"].cause(Failure("Error", said)) == cause
