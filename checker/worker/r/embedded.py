"""The template from which R's workers are forked on Linux: R itself, loaded into this process as a library.

R runs other programs as it starts. Here that is over before a fork is confined, which can then start none.
"""

import ctypes
import os
import sys

from checker.worker.linux.template import Template
from checker.worker.memory import cap_memory

assert sys.platform == "linux"

START = """
options(heldout.template = TRUE)
options(heldout.template = eval(parse(file.path(Sys.getenv("HELDOUT_WORKER"), "main.R")), globalenv()))
"""
LOAD = """
tempdir(check = TRUE)
environment(getOption("heldout.template"))$preload(strsplit(Sys.getenv("HELDOUT_LIBRARY"), " ")[[1]])
"""
SERVE = "tempdir(check = TRUE); options(heldout.template = NULL)[[1]]()"


class RTemplate(Template):
    def __init__(self, library: str, memory: int, options: list[str]) -> None:
        super().__init__()
        self.memory = memory
        self.r = ctypes.CDLL(library, ctypes.RTLD_GLOBAL)
        self.words = [word.encode() for word in ["R", "--no-echo", "--no-save", "--no-restore", *options]]
        self.r.Rf_initialize_R(len(self.words), (ctypes.c_char_p * len(self.words))(*self.words))
        ctypes.c_int.in_dll(self.r, "R_Interactive").value = False
        self.r.setup_Rmainloop()
        self.evaluate(START)
        self.remove_temporary_folder()

    def evaluate(self, code: str) -> None:
        """An error ends the process, as it would end Rscript."""
        self.r.R_ParseEvalString(f"{{{code}}}".encode(), ctypes.c_void_p.in_dll(self.r, "R_BaseEnv"))

    def load(self, library: str) -> None:
        os.environ["HELDOUT_LIBRARY"] = library
        self.evaluate(LOAD)
        self.remove_temporary_folder()
        del os.environ["HELDOUT_LIBRARY"]

    def remove_temporary_folder(self) -> None:
        """Each fork then makes its own."""
        self.evaluate("unlink(tempdir(), recursive = TRUE)")

    def serve(self, channel: int) -> None:
        for standard in (0, 1):
            os.dup2(channel, standard)
        os.close(channel)
        cap_memory(self.memory)
        self.evaluate(SERVE)


def main(library: str, memory: str, *options: str) -> None:
    RTemplate(library, int(memory), list(options)).run()
