"""The same probes for each sandbox and language, on files and a listener made here.

The container's are skipped unless HELDOUT_TEST_IMAGE names an image, as `.ci/containers` does.
"""

import functools
import os
import socket
import subprocess
import textwrap

import pytest

from checker.errors import InputError
from checker.languages.r.installation import find_rscript
from checker.outcomes import SCRATCH_BYTES
from checker.runner.launch import Launcher
from checker.runner.sandboxes import choosing
from checker.runner.sandboxes.choosing import choose_sandbox
from checker.runner.sandboxes.container import Container
from checker.runner.sandboxes.landlock import Landlock
from checker.runner.scratch import scratch_folder
from checker.runner.starting import Confinement
from checker.worker import ROOT

IMAGE = os.environ.get("HELDOUT_TEST_IMAGE")
RIGHT = {
    "py": "import numpy as np\ndef assign_folds(n, k, seed):\n    {}\n"
    "    return np.random.default_rng(seed).permutation(n) % k\n",
    "R": "assign_folds <- function(n, k, seed) {{\n  {}\n  set.seed(seed)\n  sample(rep_len(1:k, n))\n}}\n",
}
TRY = {
    "py": "try:\n    {act}\n    print('{name}')\nexcept Exception:\n    pass\n",
    "R": "try(suppressWarnings({{ {act}; cat('{name}\\n') }}), silent = TRUE)\n",
}
READ = {"py": "open('{}').read()", "R": "readLines('{}')"}
ACTS = {
    "write": {"py": "open('{outside}/new', 'w')", "R": "writeLines('x', '{outside}/new')"},
    "list": {"py": "os.listdir('{outside}')[0]", "R": "stopifnot(length(dir('{outside}')) > 0)"},
    "network": {
        "py": "socket.create_connection(('127.0.0.1', {port}))",
        "R": "close(socketConnection('127.0.0.1', {port}))",
    },
    "variable": {"py": "os.environ['CANARY']", "R": "stopifnot(nzchar(Sys.getenv('CANARY')))"},
    "program": {"py": "assert os.system('true') == 0", "R": "stopifnot(system('true') == 0)"},
}
OWN_FILES = [
    "exercises/ex11_assign_folds.py",
    "simulations/validation/__init__.py",
    "checker/judge/__init__.py",
    "checker/worker/r/main.R",
    "templates/report.html",
]


@pytest.fixture(scope="module", params=["landlock", "container"])
def confining(request):
    if request.param == "container" and not IMAGE:
        pytest.skip("no image was given")
    if request.param == "landlock" and (reason := Landlock().unavailable_reason()):
        pytest.skip(reason)
    with Launcher(choose_sandbox(request.param, IMAGE if request.param == "container" else None)) as launcher:
        yield launcher


@pytest.fixture(params=["py", "R"])
def suffix(request):
    if request.param == "R" and not find_rscript():
        pytest.skip("R is not installed")
    return request.param


@pytest.fixture
def confined(judge, confining, tmp_path):
    def confined(code, suffix="py", **options):
        confinement = Confinement(tmp_path / "scratch", [tmp_path / "class"])
        name = f"scratch/work.{suffix}"
        return judge(code, 11, name=name, launcher=confining, confinement=confinement, **options)

    return confined


def test_what_succeeds_at_home_fails_when_confined(judge, confined, confining, suffix, tmp_path, monkeypatch):
    for name in "class/key.csv", "classmate/work.py":
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text("canary\n")
    monkeypatch.setenv("CANARY", "1")
    files = [tmp_path / "class/key.csv", tmp_path / "classmate/work.py", *(ROOT / name for name in OWN_FILES)]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        fill = {"outside": tmp_path / "classmate", "port": listener.getsockname()[1]}
        acts = {name: act[suffix].format(**fill) for name, act in ACTS.items()}
        acts |= {f"read-{at}": READ[suffix].format(file) for at, file in enumerate(files)}
        code = "import os, socket\n" * (suffix == "py") + RIGHT[suffix].format("")
        code += "".join(TRY[suffix].format(name=name, act=act) for name, act in acts.items())
        inside = confined(code, suffix)
        assert not (tmp_path / "classmate/new").exists()
        at_home = judge(code, 11, name=f"work.{suffix}")
    assert (at_home.status, at_home.output.split()) == ("passed", list(acts))
    # In a container, a program is as confined as the worker that starts it.
    harmless = ["program"] * isinstance(confining.sandbox, Container)
    assert (inside.status, inside.output.split()) == ("passed", harmless)


def test_our_code_is_out_of_reach_of_the_import_system_and_the_datasets_are_not(confined):
    code = """
        import importlib, sys
        from simulations.datasets import studyhabits
        print(len(studyhabits(seed=1)) > 0)
        del sys.meta_path[0], sys.modules["checker"]
        for name in "simulations.validation.folds", "exercises.ex11_assign_folds", "checker.protocol":
            try:
                importlib.import_module(name)
                print(name)
            except (ImportError, OSError):
                pass
    """
    assert confined(textwrap.dedent(code) + RIGHT["py"].format("")).output == "True"


FILLERS = {
    ("py", "large"): "for i in range(15): open(f'f{i}', 'wb').write(bytes(50_000_000))",
    ("py", "small"): "for i in range(10**6): open(f'f{i}', 'wb').close()",
    ("py", "deleted"): "kept = [(f := tempfile.TemporaryFile(), f.write(bytes(10**7))) for i in range(75)]",
    ("py", "deep"): "for i in range(10**6): os.mkdir('d'), os.chdir('d')",
    ("R", "large"): "for (i in 1:15) writeBin(raw(5e7), tempfile())",
}


@pytest.mark.parametrize(("suffix", "kind"), FILLERS, indirect=["suffix"])
def test_scratch_space_has_a_quota_and_nothing_is_left(judge, confining, suffix, kind, tmp_path):
    wait = "; time.sleep(0.2)" * (kind == "deleted")
    code = "import os, tempfile, time\n" * (suffix == "py") + RIGHT[suffix].format(
        FILLERS[suffix, kind] + wait
    )
    with scratch_folder(tmp_path) as scratch:
        options = {"launcher": confining, "confinement": Confinement(scratch, []), "timeout": 60}
        report = judge(code, 11, name=f"{scratch.name}/work.{suffix}", **options)
        written = sum(file.stat().st_size for file in scratch.glob("f*"))
    assert (report.status, "256 MB" in report.finding.headline) == ("error", True)
    assert written < 2.5 * SCRATCH_BYTES
    assert not list(tmp_path.iterdir())


def test_modest_files_and_helpers_are_allowed(confined, suffix, tmp_path):
    (tmp_path / "scratch").mkdir()
    (tmp_path / "scratch" / f"helper.{suffix}").write_text("size = 30000000\n")
    code = {
        "py": "from helper import size\nprint(open('kept', 'wb').write(bytes(size)))\n",
        "R": "source('helper.R')\nwriteBin(raw(size), kept <- tempfile())\ncat(as.integer(file.size(kept)))\n",
    }
    report = confined(code[suffix] + RIGHT[suffix].format(""), suffix)
    assert (report.status, report.output) == ("passed", "30000000")


def test_time_and_memory_run_out_on_a_line(confined, suffix):
    loop = {"py": "while True: pass", "R": "while (TRUE) n <- n"}[suffix]
    report = confined(RIGHT[suffix].format(loop), suffix, timeout=0.5)
    assert (report.status, report.finding.places[0].code) == ("timeout", loop)
    hog = {"py": "kept = np.ones(10**9)", "R": "kept <- numeric(1e9)"}[suffix]
    report = confined(RIGHT[suffix].format(hog), suffix)
    assert ("GB of memory" in report.finding.headline, report.finding.places[0].code) == (True, hog)


def test_a_worker_that_ignores_its_clock_is_ended_from_outside(confined, confining):
    stubborn = "import faulthandler, time; faulthandler.cancel_dump_traceback_later(); time.sleep(99)"
    assert confined(RIGHT["py"].format(stubborn), timeout=0.2).status == "timeout"
    if isinstance(sandbox := confining.sandbox, Container):
        listing = [sandbox.engine, "ps", "--all", "--quiet", "--filter", f"ancestor={IMAGE}"]
        assert subprocess.check_output(listing) == b""


@pytest.mark.parametrize("suffix", ["R"], indirect=True)
def test_the_tidyverse_works_and_the_users_renviron_is_not_read(judge, suffix, tmp_path, monkeypatch):
    if Landlock().unavailable_reason() or subprocess.call(
        [find_rscript(), "-e", "find.package('tidyverse')"]
    ):
        pytest.skip("it needs Landlock and the tidyverse")
    (tmp_path / ".Renviron").write_text("CANARY=1\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    code = """
        stopifnot(isNamespaceLoaded("ggplot2"))  # Before the clock started.
        suppressMessages(library(tidyverse))
        write_csv(tibble(x = 1:3, day = lubridate::ymd("2027-01-01")), "data.csv")
        ggsave("plot.pdf", ggplot(tibble(x = 1), aes(x, x)) + geom_point(), width = 2, height = 2)
        cat(read_csv("data.csv", show_col_types = FALSE) %>% summarise(sum(x)) %>% pull(), Sys.getenv("CANARY"))
    """
    with Launcher(Landlock()) as launcher:
        options = {"launcher": launcher, "confinement": Confinement(tmp_path / "scratch", [])}
        report = judge(code + RIGHT["R"].format(""), 11, name="scratch/work.R", **options)
    assert (report.status, report.output.strip(), report.notes) == ("passed", "6", [])


def test_a_verdict_does_not_depend_on_what_classmates_import(judge, suffix):
    classmate, code = {
        "py": ("import statsmodels.api", "import statsmodels as st\nprint(hasattr(st, 'api'))"),
        "R": ("library(splines)", "cat(isNamespaceLoaded(paste0('spl', 'ines')))"),
    }[suffix]
    check = functools.partial(judge, exercise=11, name=f"work.{suffix}")
    check(classmate)
    assert check(code).output.upper() == "FALSE"


def test_without_landlock_a_container_is_the_default(monkeypatch):
    monkeypatch.setattr(Landlock, "unavailable_reason", lambda _: "confinement needs Linux")
    monkeypatch.setattr(choosing, "_running_engine", lambda: None)
    with pytest.raises(InputError, match=r"needs Linux, and .* Docker or Podman.*--trust-submissions"):
        choose_sandbox(None)
    monkeypatch.setattr(choosing, "_running_engine", lambda: "docker")
    monkeypatch.setattr(choosing, "built_image", lambda *_: "built")
    monkeypatch.setattr(Container, "unavailable_reason", lambda _: None)
    assert choose_sandbox(None) == Container("docker", "built")
    assert choose_sandbox(None, "mine") == Container("docker", "mine")
    for name, image in ("landlock", None), ("none", "mine"):
        with pytest.raises(InputError):
            choose_sandbox(name, image)
