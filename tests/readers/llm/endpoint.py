"""A stand-in for an OpenAI-compatible server, on loopback."""

import json
import math
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

GOOD = '{"answer": "B", "confidence": 0.9}'
HANG = object()


def completion(text, **fields):
    return 200, {"choices": [{"message": {"content": text}, "finish_reason": "stop", **fields}]}


def refusal(message, param=None, status=400):
    return status, {"error": {"message": message, "type": "invalid_request_error", "param": param}}


def logprobs(*tokens):
    """A token is a certain text, or the chance of each alternative, the written one first."""
    content = []
    for token in tokens:
        chances = {token: 1} if isinstance(token, str) else token
        top = [{"token": text, "logprob": math.log(chance)} for text, chance in chances.items()]
        content.append({**top[0], "top_logprobs": top})
    return {"content": content}


def asked(request):
    return request["messages"][1]["content"]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        server.keys.append(self.headers["Authorization"])
        reply = server.script.pop(0) if len(server.script) > 1 else server.script[0]
        reply = reply(request) if callable(reply) else reply
        if reply is HANG:
            server.closing.wait(5)
            return
        if isinstance(reply, int):
            reply = refusal(f"No, {server.keys[-1]}", status=reply)
        status, body = completion(reply) if isinstance(reply, str) else reply
        self.send_response(status)
        self.send_header("Retry-After", "9999")
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


@contextmanager
def endpoint():
    """It follows `script`, whose last reply repeats.

    A reply is a text, a status, a status with a body, HANG, or a function from the request to one.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.keys, server.script = [], [], [GOOD]
        server.url, server.closing = f"http://127.0.0.1:{server.server_port}/v1", threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
