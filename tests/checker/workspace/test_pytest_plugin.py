import subprocess
import sys


def run_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-q", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")


def test_each_exercise_is_a_test_with_our_message(root, check, code):
    (root / "exercise_01.py").write_text(code.wrong)
    (root / "exercise_02.py").write_text(code.double)
    result = run_pytest()
    assert result.returncode == 1
    assert "1 failed, 1 passed" in result.stdout
    assert "Take the smallest value away." in result.stdout
    assert "1 of 2" in check("list").out


def test_a_named_file_is_not_imported_by_pytest_itself(root, code):
    (root / "exercise_02.py").write_text(f"{code.double}raise SystemExit(9)")
    result = run_pytest("exercise_02.py")
    assert result.returncode == 0
    assert "1 passed" in result.stdout


def test_elsewhere_it_does_nothing(tmp_path, monkeypatch, code):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "exercise_01.py").write_text(code.wrong)
    (tmp_path / "test_light.py").write_text(
        "import sys\ndef test_light():\n    assert not {'pandas', 'checker.workspace'} & set(sys.modules)"
    )
    assert run_pytest().stdout.splitlines()[-1].startswith("1 passed")
