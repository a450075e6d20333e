"""A stand-in for the Hugging Face hub, on loopback."""

import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def mock_hub(models):
    """Serve `models`, folders by id. Gives the endpoint and the list of paths asked for."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append(self.path)
            model, _, rest = self.path.lstrip("/").partition("/resolve/")
            file = models[model] / rest.split("/")[-1] if model in models else None
            data = file.read_bytes() if file and file.is_file() else b""
            self.send_response(200 if data else 403 if model.startswith("blocked/") else 404)
            if not data and not model.startswith("blocked/"):
                self.send_header("X-Error-Code", "EntryNotFound" if file else "RepoNotFound")
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("ETag", hashlib.sha256(data).hexdigest())
            self.send_header("Content-Length", str(len(data)))
            if file and file.suffix == ".safetensors":  # As the real hub offers its large files.
                self.send_header("X-Xet-Hash", "0" * 64)
                self.send_header("X-Xet-Refresh-Route", f"http://{self.headers['Host']}/xet")
            self.end_headers()
            return data

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()
