"""A web server on loopback, so that no test reaches the network."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer


@contextmanager
def serving(pages):
    """Yield the server's address. A page is one reply, or a list of them in turn.

    A reply is bytes, a status, None for a cut, a tuple of status, headers and body, or a function of the request's
    headers that gives one of these.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            page = pages.get(self.path, 404)
            reply = page.pop(0) if isinstance(page, list) else page
            reply = reply(self.headers) if callable(reply) else reply
            if isinstance(reply, int):
                return self.send_error(reply)
            status, headers, reply = reply if isinstance(reply, tuple) else (200, {}, reply)
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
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
