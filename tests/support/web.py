"""A web server on loopback, so that no test reaches the network."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer


@contextmanager
def serving(pages):
    """Yield the server's address. A page is bytes, or a list of replies in turn: bytes, a status, or None for a cut."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            page = pages.get(self.path, 404)
            reply = page.pop(0) if isinstance(page, list) else page
            if isinstance(reply, int):
                return self.send_error(reply)
            self.send_response(200)
            self.send_header("Content-Length", str(100 if reply is None else len(reply)))
            self.end_headers()
            self.wfile.write(b"cut" if reply is None else reply)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
