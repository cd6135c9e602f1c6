"""The warm process. It answers one caller at a time, and ends when it is idle, outdated or interrupted."""

import contextlib
import gc
import os
import queue
import threading
import time
from multiprocessing import AuthenticationError
from multiprocessing.connection import Connection
from typing import Any, NoReturn

from checker.errors import InputError
from checker.workspace import warm
from checker.workspace.warm.caller import Caller
from checker.workspace.warm.contact import contact_file, listen

IDLE_SECONDS = 600
LOOK_SECONDS = 2  # How often an idle process looks whether it has been replaced.
PULSE_SECONDS = 0.2


class Server:
    def __init__(self) -> None:
        from checker.workspace.warm.changes import KeptLauncher

        self.start = Caller.this_process().start
        self.launcher = warm.kept = KeptLauncher()
        self.callers: queue.SimpleQueue[Connection[Any, Any]] = queue.SimpleQueue()
        self.busy, self.sending = threading.Lock(), threading.Lock()
        # Last, since a caller soon gives up on a process that it can reach and that does not answer.
        self.listener, self.contact = listen()
        self.contact_file = contact_file()

    def admit(self) -> None:
        """A caller that finds this process busy checks by itself, and does not wait."""
        while True:
            with contextlib.suppress(ConnectionError, EOFError, AuthenticationError):
                connection: Any = self.listener.accept()
                if self.busy.acquire(timeout=PULSE_SECONDS):
                    self.callers.put(connection)
                else:
                    with connection:
                        connection.recv_bytes()
                        connection.send(("busy",))

    def serve(self) -> None:
        threading.Thread(target=self.admit, daemon=True).start()
        last_call = time.time()  # Unlike the monotonic clock, this runs on while a laptop sleeps.
        while True:
            try:
                with self.callers.get(timeout=LOOK_SECONDS) as connection:
                    self.answer(connection)
            except queue.Empty:
                if abs(time.time() - last_call) > IDLE_SECONDS or not self.is_the_contact():
                    return
            else:
                last_call = time.time()
                self.busy.release()

    def answer(self, connection: "Connection[Any, Any]") -> None:
        def send(*message: object) -> None:
            try:
                with self.sending:
                    connection.send(message)
            except OSError:  # The caller was stopped. The workers end when we do.
                self.end()

        def pulse() -> None:
            while not done.wait(PULSE_SECONDS):
                send("working")

        caller, function, arguments = connection.recv()
        if caller.start != self.start or self.launcher.is_outdated():
            send("retired")
            raise warm.Retired
        done = threading.Event()
        (pulsing := threading.Thread(target=pulse, daemon=True)).start()
        with caller.taken_on(send):
            try:
                result = function(*arguments)
            except InputError as error:
                result = error
        self.launcher.watch_loaded_packs()
        done.set()
        pulsing.join()
        send("result", result)

    def is_the_contact(self) -> bool:
        with contextlib.suppress(OSError):
            return self.contact_file.read_text(encoding="utf-8") == self.contact
        return False

    def end(self) -> NoReturn:
        with contextlib.suppress(OSError):
            if self.is_the_contact():
                self.contact_file.unlink()
            self.listener.close()
        os._exit(0)


def main() -> None:
    gc.set_threshold(50_000)
    server = Server()
    print(server.contact, flush=True)
    os.dup2(2, 1)  # The caller's pipe is let go.
    try:
        server.serve()
    finally:
        try:
            server.launcher.retire()
        finally:
            server.end()
