import io
import os
import stat
import zipfile

import pytest

from checker.errors import InputError
from checker.lms import unpacking
from checker.lms.student import Student
from checker.lms.submissions import open_submissions

ROSTER = [Student(f"s00{n}", f"Student 00{n}") for n in (1, 2, 3)]


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


@pytest.fixture(params=["folder", "zip", "zip of a folder"])
def take_in(request, tmp_path):
    """Each student's files, and each problem's kind, however the download is packed."""

    def run(files, roster=None):
        if request.param == "folder":
            path = lay_out(tmp_path / "in", files)
        else:
            wrapper = "" if request.param == "zip" else "submissions/"
            content = zipped({wrapper + name: text for name, text in files.items()})
            path = lay_out(tmp_path, {"in.zip": content}) / "in.zip"
        found = {}
        with open_submissions(path, roster) as intake:
            for submission in intake.submissions:
                submission.copy_to(scratch := tmp_path / "out" / submission.student.id)
                paths = [path for path in scratch.rglob("*") if path.is_file()]
                found[submission.student.id] = {
                    p.relative_to(scratch).as_posix(): p.read_text("utf-8") for p in paths
                }
        return found, {p.student.id if p.student else p.name: p.kind for p in intake.problems}

    return run


def test_files_folders_and_zips(take_in):
    messy = {"work/Exercises/exercise_03 (1).py": "c", "__MACOSX/work/._x.py": "", "work/.git/x.py": "x"}
    files = {
        "s001.py": "a",
        "s002/exercise_03.PY": "b",
        "s002/.ipynb_checkpoints/exercise_03-checkpoint.ipynb": "x",
        "s003.zip": zipped(messy),
        "s004_exercise_03.py": "d",
        "s004_exercise_04.py.txt": "e",
        "s005.py": "old",
        "s005 (1).py": "new",
        ".DS_Store": "",
    }
    found, problems = take_in(files)
    assert found == {
        "s001": {"s001.py": "a"},
        "s002": {"exercise_03.py": "b"},
        "s003": {"exercise_03.py": "c"},
        "s004": {"exercise_03.py": "d", "exercise_04.py": "e"},
        "s005": {"s005.py": "new"},
    }
    assert problems == {}


def test_nobody_is_dropped(take_in):
    roster = [*ROSTER, Student("007"), Student("s005"), Student("s006"), Student("s008")]
    files = {"S001.py": " \n", "s002.zip": "no zip", "7.py": "a", "s005/essay.pdf": "x", "s006.rar": "x"}
    found, problems = take_in(files | {"s999.py": "x", "exercise_07.py": "x", "s008_final.py": "b"}, roster)
    assert found == {"007": {"7.py": "a"}, "s008": {"final.py": "b"}, "s005": {"essay.pdf": "x"}}
    assert problems == {
        "s001": "empty",
        **dict.fromkeys(["s002", "s006"], "unreadable"),
        **dict.fromkeys(["s999.py", "exercise_07.py"], "unmatched"),
        "s003": "missing",
    }


@pytest.mark.parametrize("roster", [None, [Student("a_s001"), Student("s001")]])
def test_blackboard(take_in, roster):
    files = {
        "Week_10_a_s001_attempt_2026-03-01-09-00-00_exercise_03.py": "old",
        "Week_10_a_s001_attempt_2026-03-02-09-00-00_exercise_03.py": "new",
        "Week_10_a_s001_attempt_2026-03-02-09-00-00_my_helpers.py": "helper",
        "Week_10_a_s001_attempt_2026-03-02-09-00-00.txt": "receipt",
        "Week_10_s001_attempt_2026-03-01-10-00-00_work.zip": zipped({"exercise_03.py": "b"}),
        "Week_10_s001_attempt_2026-03-05-10-00-00.txt": "only a comment",
    }
    expected = {
        "a_s001": {"exercise_03.py": "new", "my_helpers.py": "helper"},
        "s001": {"exercise_03.py": "b"},
    }
    assert take_in(files, roster) == (expected, {})


def test_canvas(take_in):
    files = {
        "renamed_LATE_501_9001_exercise_03-1.py": "a",
        "renamed_LATE_501_9002_helpers-2.py": "helper",
        "002student_502_9003_exercise_03.py": "old",
        "002student_502_9010_exercise_03-1.py": "new",
        "002student_502_9011_exercise-4.py": "four",
        "003student_503_text.html": "words",
    }
    found, problems = take_in(files, [Student("s001", canvas_id="501"), *ROSTER[1:]])
    assert found["s001"] == {"exercise_03.py": "a", "helpers.py": "helper"}
    assert (found["s002"]["exercise_03.py"], found["s002"]["exercise-4.py"]) == ("new", "four")
    assert problems == {"s003": "empty"}


def test_moodle_and_namesakes(take_in):
    roster = [*ROSTER, Student("s004", "Student 003"), Student("s005", "Student 003", moodle_id="75")]
    files = {
        "Student 001_71_assignsubmission_file/exercise_03.py": "a",
        "Student 002_72_assignsubmission_file_exercise_03.py": "b",
        "Student 003_73_assignsubmission_file_/exercise_03.py": "whose?",
        "Student 003_75_assignsubmission_file_/exercise_03.py": "c",
    }
    found, problems = take_in(files, roster)
    assert found == {
        key: {"exercise_03.py": text} for key, text in [("s001", "a"), ("s002", "b"), ("s005", "c")]
    }
    assert problems == {
        "Student 003_73_assignsubmission_file_": "unmatched",
        "s003": "missing",
        "s004": "missing",
    }


def test_a_lone_student_is_not_taken_for_a_class(tmp_path):
    lay_out(tmp_path, {"s001/exercise_03.py": "a", "s001/helpers.py": "b"})
    with open_submissions(tmp_path) as intake:
        assert [submission.student.id for submission in intake.submissions] == ["s001"]


def test_zips_stay_inside_their_folder_and_their_limits(take_in, tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_MEGABYTES", 1)
    monkeypatch.setattr(unpacking, "MAX_ZIP_ENTRIES", 10)
    link = zipfile.ZipInfo("link.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    files = {
        "s001.zip": zipped(
            {"a.py": "a", "../out.py": "x", "..\\out.py": "x", link: "a.py", "big.csv": "0" * 10**6}
        ),
        "s002.zip": zipped({"a.py": "0" * 2 * 10**6}),
        "s003.zip": zipped({f"{n}.py": "a" for n in range(11)}),
    }
    assert take_in(files) == ({"s001": {"a.py": "a"}}, {"s002": "unreadable", "s003": "unreadable"})
    assert not list(tmp_path.rglob("out.py"))


@pytest.mark.skipif(os.name == "nt", reason="Windows needs a privilege to make links")
def test_links_are_never_followed(tmp_path):
    lay_out(tmp_path, {"key/key.py": "secret", "in/s001/a.py": "a"})
    (tmp_path / "in/s001/key").symlink_to(tmp_path / "key")
    (tmp_path / "in/s002.py").symlink_to(tmp_path / "key/key.py")
    with open_submissions(tmp_path / "in") as intake:
        intake.submissions[0].copy_to(tmp_path / "out")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["a.py"]
    assert "is a link" in intake.submissions[0].notes[0]
    assert [problem.kind for problem in intake.problems] == ["unreadable"]


def test_the_digest_follows_content_and_not_packing(tmp_path):
    files = {"s001/a.py": "a", "s002.zip": zipped({"work/a.py": "a"}), "s003/a.py": "b", "s004/b.py": "a"}
    with open_submissions(lay_out(tmp_path, files)) as intake:
        digests = [submission.digest for submission in intake.submissions]
    assert digests[0] == digests[1]
    assert len(set(digests)) == 3


@pytest.mark.parametrize(
    ("name", "message"), [("no", "not exist"), ("a.py", "not a zip"), ("in", "no submissions")]
)
def test_a_bad_download(tmp_path, name, message):
    lay_out(tmp_path, {"a.py": "a", "in/.DS_Store": ""})
    with pytest.raises(InputError, match=message), open_submissions(tmp_path / name):
        pass
