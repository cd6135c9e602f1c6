"""The marking pages, served to this computer alone. Every address begins with a token that nobody can guess."""

import logging
import secrets
import socket
from collections.abc import Callable
from typing import Any

from flask import Flask, Response, abort, redirect, request, send_file
from werkzeug.serving import make_server

from checker.errors import InputError
from checker.grading.marking.questions import Question
from checker.grading.marking.session import MarkingSession, next_unmarked, usual_comments
from checker.grading.sent_work import SentFile, sent_files
from checker.grading.writeup import HELPERS
from checker.render.html import render_page

HOST = "127.0.0.1"
POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'nonce-{}'; connect-src 'self'; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
)


def serve(marking: MarkingSession, port: int, announce: Callable[[str], object]) -> None:
    """Until Ctrl+C."""
    token = secrets.token_urlsafe(24)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # Its log would repeat the token.
    with socket.create_server((HOST, port)) as listener:
        server = make_server(HOST, port, marking_app(marking, token), threaded=True, fd=listener.fileno())
        announce(f"http://{HOST}:{listener.getsockname()[1]}/{token}/")
        server.serve_forever()


def marking_app(marking: MarkingSession, token: str) -> Flask:
    app, top, nonce = Flask(__name__, static_folder=None), f"/{token}/", secrets.token_urlsafe(16)
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=10**6)

    def page(template: str, **context: Any) -> str:
        return render_page(f"marking/{template}", marking=marking, top=top, nonce=nonce, **HELPERS, **context)

    def find(key: str) -> Question:
        if key not in (questions := marking.questions()):
            raise InputError("This answer has been settled, or has changed since the page was opened.")
        return questions[key]

    @app.before_request
    def require_token() -> None:
        if not secrets.compare_digest(request.path.encode()[: len(top)], top.encode()):
            abort(403, "Open the address that `check mark` printed.")

    @app.after_request
    def guard(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = POLICY.format(nonce)
        response.headers.update(
            {
                "Referrer-Policy": "no-referrer",
                "Cache-Control": "no-store",
                "X-Content-Type-Options": "nosniff",
            }
        )
        return response

    @app.errorhandler(InputError)
    @app.errorhandler(OSError)
    def explain(error: Exception) -> tuple[str, int]:
        return page("problem.html", problem=str(error)), 400

    @app.get(top)
    def index() -> str:
        return page(
            "index.html",
            groups=marking.groups(afresh=True),
            marks=marking.marks(),
            next_unmarked=next_unmarked,
        )

    @app.get(f"{top}mark/<key>")
    def show(key: str) -> str:
        question, marks = find(key), marking.marks()
        group = marking.groups()[question.group]
        hide = question.without_names if marking.hides_names else str
        return page(
            "question.html",
            question=question,
            mark=question.mark(marks),
            group=group,
            place=[one.key for one in group].index(key),
            marked=sum(one.is_marked(marks) for one in group),
            comments=usual_comments(group, marks),
            files=[
                SentFile(
                    hide(file.name),
                    file.code and hide(file.code),
                    hide(file.prose),
                    file.link and f"file/{key}/{at}",
                )
                for at, file in enumerate(_files(question, marking))
            ],
            hide=hide,
        )

    @app.post(f"{top}mark/<key>")
    def save(key: str) -> Any:
        question, form = find(key), request.form
        marking.save(
            question, form.get("mark", "").strip(), form.get("comment", ""), form.getlist("tick", int)
        )
        return ("", 204) if "stay" in form else move_on(key)

    @app.get(f"{top}after/<key>")
    def move_on(key: str) -> Any:
        group = marking.groups()[find(key).group]
        following = next_unmarked(group, [one.key for one in group].index(key), marking.marks())
        return redirect(f"{top}mark/{following.key}" if following else top, 303)

    @app.get(f"{top}file/<key>/<int:at>")
    def download(key: str, at: int) -> Response:
        files = _files(find(key), marking)
        if at >= len(files) or not files[at].link:
            abort(404)
        path = (marking.records.results / files[at].link).resolve()
        return send_file(path, as_attachment=True, download_name=f"work{path.suffix}")

    @app.post(f"{top}names")
    def toggle_names() -> Any:
        marking.hides_names = not marking.hides_names
        key = request.form.get("key", "")
        return redirect(f"{top}mark/{key}" if key in marking.questions() else top, 303)

    return app


def _files(question: Question, marking: MarkingSession) -> list[SentFile]:
    line = question.line
    return sent_files(
        line.attempt if line else question.tally.attempt,
        marking.records,
        line.exercise.number if line else None,
    )
