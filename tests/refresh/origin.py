"""A site on loopback that a test can program, and that keeps a log of all it was asked."""

import threading
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath

KINDS = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".txt": "text/plain",
    ".xml": "application/xml",
}
PATIENCE = 90  # Seconds. Only a failing test waits so long.


@dataclass
class Request:
    at: float
    path: str
    headers: Message
    port: int  # The client's.
    status: int | None = None


class Origin(ThreadingHTTPServer):
    """A page is text, served with an ETag, or a function of the handler. Any other path is a 404.

    A path that ends in `?*` answers with any query or none. The handler has the `body` of a POST.
    """

    request_queue_size = 128

    def __init__(self, pages):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = dict(pages)
        self.log = []
        self.hooks = []
        self.closing = threading.Event()

    def take_log(self):
        log, self.log = self.log, []
        return log

    def once(self, prefix, action):
        """Call `action` with the first request under `prefix`, before that is answered."""
        first = threading.Lock()

        def hook(request):
            if request.path.startswith(prefix) and first.acquire(blocking=False):
                action(request)

        self.hooks.append(hook)

    def gate(self, prefix):
        """Requests under `prefix` set `reached`, and are not answered until `opened` is set."""
        gate = Gate(threading.Event(), threading.Event())

        def hook(request):
            if request.path.startswith(prefix):
                gate.reached.set()
                while not (gate.opened.wait(0.05) or self.closing.is_set()):
                    pass

        self.hooks.append(hook)
        return gate


@dataclass
class Gate:
    reached: threading.Event
    opened: threading.Event


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.entry = Request(time.monotonic(), self.path, self.headers, self.client_address[1])
        self.server.log.append(self.entry)
        for hook in list(self.server.hooks):
            hook(self.entry)
        with suppress(ConnectionError):  # The client was killed, or gave up.
            pages, with_any_query = self.server.pages, f"{self.path.partition('?')[0]}?*"
            self.serve(pages.get(self.path, pages.get(with_any_query, answer(404))))

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.do_GET()

    def serve(self, page):
        if callable(page):
            page(self)
            return
        body = page.encode()
        tag = f'"{zlib.crc32(body):x}"'
        if self.headers["If-None-Match"] == tag:
            self.reply(304, b"", {"ETag": tag})
        else:
            kind = KINDS.get(PurePosixPath(self.path).suffix, "text/html")
            self.reply(200, body, {"ETag": tag, "Content-Type": f"{kind}; charset=utf-8"})

    def reply(self, status, body, headers):
        self.entry.status = status
        self.send_response(status)
        for name, value in {"Content-Type": "text/html", "Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def answer(status, body=b"", headers=None):
    return lambda handler: handler.reply(status, body, headers or {})


def redirect(location):
    return answer(302, headers={"Location": location})


def setting_cookie(cookie, page):
    """Sets the cookie only with the whole page, as a cache in front of a site does."""

    def serve(handler):
        if handler.headers["If-None-Match"] == '"1"':
            handler.reply(304, b"", {"ETag": '"1"'})
        else:
            handler.reply(200, page.encode(), {"ETag": '"1"', "Set-Cookie": cookie})

    return serve


def needing(header, text, page):
    """Refuses a request whose header lacks the text."""
    return lambda handler: handler.serve(page if text in (handler.headers[header] or "") else answer(403))


def stall(handler):
    handler.server.closing.wait(PATIENCE)


def cut_off(page):
    """Promises the whole page, and hangs up within its table."""
    body = page.encode()
    return answer(200, body[: body.rindex(b"<tr>")], {"Content-Length": len(body)})


def in_turn(*pages):
    """One for each request, and the last from then on."""
    waiting = list(pages)
    return lambda handler: handler.serve(waiting.pop(0) if len(waiting) > 1 else waiting[0])


def statuses(log, path):
    return [request.status for request in log if request.path == path]
