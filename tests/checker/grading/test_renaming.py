from checker.grading.renaming import new_ids
from checker.lms.student import Student

GRADEBOOK = "Username,Student ID,Last Name,First Name\nu1,s1,One,Student\nu2,s2,Two,Student\n"


def test_work_and_marks_follow_students_to_their_new_ids(quick, capsys):
    quick.grade("--exercises", 1)
    grades, marking = quick.rows("grades.csv"), quick.rows("marking.csv")
    grades[1] |= {"exercise_01": "3", "note": "Seen."}
    marking[0] |= {"mark": "2", "comment": "Good."}
    quick.save("grades.csv", grades)
    quick.save("marking.xlsx", marking)
    quick.again()
    quick.write({"gradebook.csv": GRADEBOOK, "late/u2.py": (quick.folder / "submissions/s2.py").read_text()})
    capsys.readouterr()

    assert quick.again("late", "--roster", "gradebook.csv") == 0
    assert (quick.column("student"), quick.column("total")) == (["u1", "u2"], ["8", "3"])
    assert quick.column("note")[1].startswith("Seen.")
    assert quick.column("comment", "marking.csv")[0] == "Good."
    assert "Changed" not in capsys.readouterr().out

    marking[0]["mark"] = "1"  # In the workbook, which still has the old ids.
    quick.save("marking.xlsx", marking)
    quick.again("late")
    assert quick.column("total") == ["7", "3"]


def test_only_an_identifier_that_fits_one_student_renames():
    canvas = Student("411", "one student", canvas_id="411")
    assert new_ids([canvas], [Student("s1", canvas_id="411")]) == {"411": "s1"}
    assert new_ids([canvas], [Student("s1", "One Student", number="411")]) == {}
    assert new_ids([Student("a"), Student("7")], [Student("u1", username="a", number="7")]) == {}
