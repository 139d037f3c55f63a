"""A chat endpoint on a local port, which can misbehave."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


def completion(content, finish_reason="stop"):
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    return json.dumps({"choices": [choice], "usage": {"total_tokens": 100}}).encode()


class Failure(NamedTuple):
    status: int
    error: dict = {}  # noqa: RUF012
    headers: dict = {}  # noqa: RUF012


class Endpoint:
    """`answer` is given each request, and returns text, bytes, a status, a Failure, or STALL or DRIP."""

    STALL, DRIP = object(), object()

    def __init__(self):
        self.url = ""
        self.requests = []
        self.keys = []
        self.answer = lambda request: "So be it."
        self.released = threading.Event()

    @property
    def prompts(self):
        return ["\n".join(message["content"] for message in request["messages"]) for request in self.requests]


@contextmanager
def fake_endpoint():
    endpoint = Endpoint()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            endpoint.requests.append(request)
            endpoint.keys.append(self.headers["authorization"])
            answer = endpoint.answer(request) if self.path == "/v1/chat/completions" else 404
            if answer is Endpoint.STALL:
                endpoint.released.wait()
                answer = "At last."
            answer = Failure(answer) if isinstance(answer, int) else answer
            is_failure = isinstance(answer, Failure)
            with suppress(OSError):
                self.send_response(answer.status if is_failure else 200)
                for header in answer.headers.items() if is_failure else ():
                    self.send_header(*header)
                answer = json.dumps({"error": answer.error}).encode() if is_failure else answer
                self.end_headers()
                while answer is Endpoint.DRIP and not endpoint.released.wait(0.02):
                    self.wfile.write(b"\n")
                if isinstance(answer, str | bytes):
                    self.wfile.write(completion(answer) if isinstance(answer, str) else answer)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        endpoint.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield endpoint
        finally:
            endpoint.released.set()
            server.shutdown()
