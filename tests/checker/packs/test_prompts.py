import pytest

from checker.errors import InputError
from checker.packs.pack import find_pack


def test_latex_that_python_would_garble_is_refused(tmp_path):
    module, docstring = tmp_path / "ex01_slope.py", r'"""Slope' + "\n\n" + r'Find $\beta$."""'
    module.write_text(docstring, "utf-8")
    with pytest.raises(InputError, match='Begin it with r"""'):
        _ = find_pack(str(tmp_path)).task(1).prompt
    module.write_text(f"r{docstring}", "utf-8")
    assert find_pack(str(tmp_path)).task(1).prompt == r"Find $\beta$."
