"""A simulated term ends with the grades of a model that knows nothing of sheets, refs or records."""

import dataclasses
import math
import random

import pytest

from checker.grading.records import Records

STUDENTS, NAMES = ["s1", "s2", "s3"], {1: ("largest", "max"), 2: ("smallest", "min")}


class Assignment:
    """Each step does one thing to the real folder, and notes what it should mean."""

    def __init__(self, room, rng, monkeypatch):
        self.room, self.rng, self.monkeypatch = room, rng, monkeypatch
        self.function, self.exercises, self.clock, self.typings = 6, [1], 0, 0
        self.work, self.hours, self.marks, self.typed, self.notes, self.windows = {}, {}, {}, {}, {}, {}
        room.write({"roster.csv": "id\ns1\ns2\ns3\n", "points.toml": "[late]\npercent_per_day = 10"})
        self.download = self.send()
        options = ["--exercises", 1, "--pack", room.pack, "--due", "2027-03-02 00:00"]
        self.grade(*options, "--roster", room.folder / "roster.csv", "--points", room.folder / "points.toml")

    def grade(self, *options):
        assert self.room.again(self.download, *options) == 0

    def send(self):
        self.clock += self.rng.randint(1, 14)
        folder, time = (
            f"download{self.clock}",
            f"2027-03-{1 + self.clock // 24:02}-{self.clock % 24:02}-00-00",
        )
        for student in self.rng.sample(STUDENTS, self.rng.randint(1, 2)):
            self.hours[student] = max(0, self.clock - 24)
            for number, (name, right) in NAMES.items():
                is_right, text = self.work[student, number] = self.rng.random() < 0.6, self.rng.choice("AB")
                code = (
                    f'def {name}(v):\n    return {right if is_right else "sum"}(v)\nEXPLANATION = "{text}"\n'
                )
                self.room.write({f"{folder}/Week_{student}_attempt_{time}_exercise_0{number}.py": code})
        return folder

    def late_work(self):
        self.download = self.send()
        self.grade()

    def interrupted_run(self):
        self.download = self.send()
        with self.monkeypatch.context() as patch:
            patch.setattr(Records, "save_graded", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
            assert self.room.again(self.download) in (0, 130)
        self.grade()

    def regrade(self):
        self.grade("--timeout", self.rng.randint(1, 9), "--exercises", self.rng.choice(self.exercises))

    def add_exercise(self):
        self.exercises = [1, 2]
        self.grade("--exercises", 2)

    def change_points(self):
        self.function = self.rng.choice([6, 16])
        self.room.write({"points.toml": f"function = {self.function}\n[late]\npercent_per_day = 10"})
        self.grade("--points", self.room.folder / "points.toml")

    def window(self, sheet):
        """A sheet in a spreadsheet, which is reopened only now and then, and is sorted anyhow."""
        file = f"{sheet}.{self.rng.choice(['csv', 'xlsx'])}"
        if file not in self.windows or self.rng.random() < 0.5:
            shown = {"work": dict(self.work), "out_of": self.function + 4}
            self.windows[file] = self.room.rows(f"{sheet}.csv"), shown
        rows, shown = self.windows[file]
        self.rng.shuffle(rows)
        return file, rows, shown

    def fresh_number(self, most):
        """Never one that a cell holds already, as typing that would change nothing."""
        self.typings += 1
        return round(self.rng.randrange(most) + 0.03 * self.typings, 2)

    def mark(self):
        file, rows, _ = self.window("marking")
        rows[0]["mark"] = self.marks[rows[0]["student"], int(rows[0]["exercise"]), rows[0]["explanation"]] = (
            self.fresh_number(2)
        )
        self.room.save(file, rows)
        self.grade()

    def type_over(self):
        file, rows, shown = self.window("grades")
        student, points = rows[0]["student"], self.fresh_number(8) + 0.01
        rows[0]["exercise_01"] = round(points, 2)
        rows[0]["note"] = self.notes[student] = f"Note {points:.2f}."
        self.typed[student] = points / shown["out_of"], shown["work"].get((student, 1))
        self.room.save(file, rows)
        self.grade()

    def points(self, student, number):
        work = self.work.get((student, number))
        if number == 1 and student in self.typed:
            share, work_then = self.typed[student]
            return share * (self.function + 4) if work == work_then else math.nan
        if work is None:
            return None
        return self.function * work[0] + self.marks.get((student, number, work[1]), math.nan)

    def total(self, student):
        points = [points for number in self.exercises if (points := self.points(student, number)) is not None]
        total = sum(points) * max(0, 1 - 0.1 * math.ceil(self.hours.get(student, 0) / 24))
        return None if not points or math.isnan(total) else total


@pytest.mark.parametrize("seed", range(4))
def test_a_term(quick, monkeypatch, capsys, seed):
    rng = random.Random(seed)
    rooms = [dataclasses.replace(quick, folder=quick.folder / f"week{week}") for week in range(3)]
    term = [Assignment(room, rng, monkeypatch) for room in rooms]
    steps = "late_work interrupted_run regrade add_exercise change_points type_over".split() + ["mark"] * 5  # noqa: SIM905
    for _ in range(45):
        one = rng.choice(term)
        before = [one.total(student) for student in STUDENTS]
        capsys.readouterr()
        getattr(one, rng.choice(steps))()
        told = capsys.readouterr().out.partition("Changed, for")[2].partition("\n\n")[0]
        for student, old, row in zip(STUDENTS, before, one.room.rows("grades.csv"), strict=True):
            total = one.total(student)
            assert (float(row["total"]) if row["total"] else None) == pytest.approx(total, abs=0.016)
            assert float(row["out_of"]) == (one.function + 4) * len(one.exercises)
            assert row["note"].startswith(one.notes.get(student, ""))
            assert student in told or old is None or old == pytest.approx(total, abs=0.016)
