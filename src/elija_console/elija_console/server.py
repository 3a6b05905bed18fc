"""The console's web server. It answers only this machine, and only its own page."""

from __future__ import annotations

import json
import mimetypes
import queue
import re
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel, StrictInt, StrictStr, ValidationError

from elija_body.face.timeline import Motion
from elija_console.core import Console
from elija_core.audio_files import wav_bytes

T = TypeVar("T")

_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
_PAGES = {"/": "index.html"} | {f"/{n}": n for n in ("console.css", "console.js", "face.js")}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_LONGEST_COMMAND = 1000
_PATIENCE_S = 30
_BACKLOG = 500
_KEEP_ALIVE_S = 0.5


class _Command(BaseModel):
    name: StrictStr
    moment: StrictInt | None = None
    value: StrictInt | StrictStr = ""


class ConsoleServer(ThreadingHTTPServer):
    """Serves from threads of its own. ``soon`` runs a job in the thread that owns the console."""

    def __init__(self, console: Console, soon: Callable[[Callable[[], None]], object]) -> None:
        try:
            super().__init__(("127.0.0.1", console.settings.port), _Handler)
        except OSError as error:
            raise ValueError(f"console.port {console.settings.port}: {error.strerror}") from error
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.console = console
        self.pages: set[queue.Queue[bytes]] = set()
        self._soon = soon
        self._latest: dict[str, bytes] = {}
        self._lock = threading.Lock()
        self._closed = False
        self._tell_view()
        threading.Thread(target=self.serve_forever, args=(0.25,), daemon=True).start()

    def close(self) -> None:
        self._closed = True
        self.shutdown()
        self.socket.close()

    def do(self, job: Callable[[], T]) -> Future[T]:
        """Have the console's thread do a job, and then show the pages what has changed."""
        result: Future[T] = Future()

        def run() -> None:
            try:
                value = job()
            except Exception as error:
                result.set_exception(error)
            else:
                self._tell_view()
                result.set_result(value)

        self._soon(run)
        return result

    def tell(self, event: str, data: object) -> None:
        """Send every page an event, unless it repeats the last of its kind. New pages get that."""
        text = f"event: {event}\ndata: {json.dumps(data, separators=(',', ':'))}\n\n".encode()
        with self._lock:
            if self._latest.get(event) != text:
                self._latest[event] = text
                for page in self.pages:
                    with suppress(queue.Full):
                        page.put_nowait(text)

    def tell_motion(self, motion: Motion, start_ns: int) -> None:
        """Have the face make this motion, from this moment of `time.time_ns`."""
        self.tell(
            "motion",
            {
                "start_ms": start_ns // 10**6,
                "rate_hz": motion.rate_hz,
                "names": motion.names,
                "trajectory": np.rint(100 * motion.trajectory).astype(int).tolist(),
                "outlines": np.rint(100 * motion.outlines).astype(int).tolist(),
            },
        )

    def stream(self, write: Callable[[bytes], object]) -> None:
        """Send events to one page until it goes, or falls too far behind and must start again."""
        page: queue.Queue[bytes] = queue.Queue(_BACKLOG)
        with self._lock:
            page.put(b"retry: 1000\n\n" + b"".join(self._latest.values()))
            self.pages.add(page)
        self.do(lambda: self.console.on_pages(len(self.pages)))
        try:
            while not (self._closed or page.full()):
                try:
                    write(page.get(timeout=_KEEP_ALIVE_S))
                except queue.Empty:
                    write(b":\n\n")
        finally:
            with self._lock:
                self.pages.remove(page)
            self.do(lambda: self.console.on_pages(len(self.pages)))

    def _tell_view(self) -> None:
        self.tell("words", self.console.words())
        self.tell("view", self.console.view())


class _Handler(BaseHTTPRequestHandler):
    server: ConsoleServer
    timeout = _PATIENCE_S
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        self._answer(self._get)

    def do_POST(self) -> None:
        self._answer(self._post)

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _answer(self, respond: Callable[[], None]) -> None:
        host = self.headers.get("Host", "")
        own_site = self.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        own_origin = self.headers.get("Origin", f"http://{host}") == f"http://{host}"
        with suppress(ConnectionError, TimeoutError):
            if not (_OWN_HOST.fullmatch(host) and own_origin and (own_site or self.path == "/")):
                self._refuse(HTTPStatus.FORBIDDEN, "the console answers only its own page")
                return
            try:
                respond()
            except ValidationError:
                self._refuse(HTTPStatus.BAD_REQUEST, "a command is JSON: name, moment and value")
            except ValueError as error:
                self._refuse(HTTPStatus.CONFLICT, str(error))

    def _get(self) -> None:
        console, path = self.server.console, self.path.partition("?")[0]
        if path in _PAGES:
            self._send(files("elija_console").joinpath(_PAGES[path]).read_bytes(), _PAGES[path])
        elif path == "/events":
            self._begin(HTTPStatus.OK, "text/event-stream")
            self.server.stream(self.wfile.write)
        elif path == "/lexicon":
            self._send(json.dumps(self._ask(console.lexicon)).encode(), "lexicon.json")
        elif turn := re.fullmatch(r"/heard/([0-9]{1,9})", path):
            self._send(wav_bytes(self._ask(lambda: console.heard(int(turn[1])))), "heard.wav")
        elif (picture := console.pictures.get(path.removeprefix("/picture/"))) and picture.exists():
            self._send(picture.read_bytes(), picture.name)
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")

    def _post(self) -> None:
        length = self.headers.get("Content-Length", "")
        if self.path != "/command":
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")
        elif self.headers.get_content_type() != "application/json":
            self._refuse(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "a command is application/json")
        elif not (length.isdecimal() and int(length) <= _LONGEST_COMMAND):
            self._refuse(HTTPStatus.BAD_REQUEST, f"a command is up to {_LONGEST_COMMAND} bytes")
        else:
            given = _Command.model_validate_json(self.rfile.read(int(length)))
            self._ask(lambda: self.server.console.command(given.name, given.moment, given.value))
            self._begin(HTTPStatus.NO_CONTENT, "text/plain")

    def _ask(self, job: Callable[[], T]) -> T:
        return self.server.do(job).result(_PATIENCE_S)

    def _send(self, body: bytes, name: str) -> None:
        self._begin(HTTPStatus.OK, mimetypes.guess_type(name)[0] or "image/*", len(body))
        self.wfile.write(body)

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._begin(status, "text/plain; charset=utf-8")
        self.wfile.write(reason.encode())

    def _begin(self, status: HTTPStatus, kind: str, length: int | None = None) -> None:
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": length, **_HEADERS}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
