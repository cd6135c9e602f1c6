"""What a worker says, checked and turned into records. Anything malformed raises ValueError."""

import re
from typing import Any

from checker import protocol
from checker.languages.documents import Source
from checker.outcomes import CRASH, EXIT, TIMEOUT, Failure, Loaded, Outcome, Signature, Skipped
from checker.report import Place

# Windows also reports exceptions that its own libraries go on to handle. Those come with a bare code.
CRASH_REPORT = re.compile(r"(?m)^(?:Fatal Python error|Windows fatal exception: (?!code ))")


def read_place(plain: Any, source: Source) -> Place | None:
    match plain:
        case [str(file), int(line), str(code)] if 0 <= line < 10**9:
            return source.place(file, line, code)
    raise ValueError("not a place")


def read_failure(plain: Any, source: Source) -> Failure:
    match plain:
        case {"kind": str(kind), "message": str(message), "places": list(frames)}:
            places = [place for frame in frames[:200] if (place := read_place(frame, source))]
            return Failure(kind[:60], message[:400], tuple(dict.fromkeys(places))[-5:])
    raise ValueError("not a failure")


def read_outcome(plain: Any, source: Source) -> Outcome:
    match plain:
        case {"error": error}:
            return Outcome(failure=read_failure(error, source))
        case {"value": value, "changed": bool(changed)}:
            return Outcome(protocol.decode(value), changed_input=changed)
    raise ValueError("not an outcome")


def read_loaded(plain: Any, source: Source) -> Loaded:
    match plain:
        case {"skipped": list(skipped), "empty": bool(empty), "functions": list(names), "function": function}:
            signature = None if function is None else _read_signature(function, source)
            return Loaded(
                [_read_skipped(item, source) for item in skipped[:200]], empty, _names(names), signature
            )
    raise ValueError("not a summary")


def _read_skipped(plain: Any, source: Source) -> Skipped:
    match plain:
        case {"place": where, "binds": list(names), "error": error}:
            place = read_place(where, source) or Place(source.path.name, 0)
            return Skipped(place, read_failure(error, source), tuple(_names(names)))
    raise ValueError("not a skipped line")


def _read_signature(plain: Any, source: Source) -> Signature:
    match plain:
        case {"parameters": list(names), "fits": bool(fits), "place": place}:
            return Signature(_names(names), fits, read_place(place, source))
    raise ValueError("not a signature")


def _names(plain: list[Any]) -> list[str]:
    return [name[:60] for name in plain[:200] if isinstance(name, str)]


def read_last_words(dump: str, source: Source, reason: str | None) -> Failure:
    """Why a worker ended, from what faulthandler wrote and from the watchdog's reason, if it has one."""
    kind = reason or (TIMEOUT if "Timeout (" in dump else CRASH if CRASH_REPORT.search(dump) else EXIT)
    # Threads come newest first, so the last is the one that ran the function; frames come innermost first.
    frames = re.findall(r'File "(.*)", line (\d{1,9})', re.split(r"(?m)^(?:Current t|T)hread ", dump)[-1])
    places = [place for file, line in reversed(frames) if (place := source.place(file, int(line)))]
    return Failure(kind, places=tuple(dict.fromkeys(places))[-5:], fatal=True)
