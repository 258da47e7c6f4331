import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        found = self.server.files.get(self.path)
        self.send_response(200 if found else 404)
        self.send_header("Content-Type", found[0] if found else "text/plain")
        self.end_headers()
        self.wfile.write(found[1].encode() if found else b"")

    def log_message(self, *arguments):
        pass


class _Server(ThreadingHTTPServer):
    def verify_request(self, request, client_address):
        self.connections += 1
        return True


@pytest.fixture
def counting_server():
    """Serves its `files`, and counts connections, even those that carry no request."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.files, server.connections = {}, 0
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
