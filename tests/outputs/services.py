"""Stand-ins for the caption services. Each refuses, and notes in `faults`, what breaks its published rules."""

import base64
import hashlib
import json
import re
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

SECRET = "s3cr3t"


class Service:
    """`mishaps` befall the next posts: a status is answered, "lost" takes the post and hangs up, None does nothing."""

    def __init__(self):
        self.lines, self.faults, self.mishaps, self.posts = [], [], [], []
        self.outage = None  # a status for every request
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.reply(*((service.outage, "") if service.outage else service.get(self.path)))

            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"])).decode()
                query = parse_qs(self.path.partition("?")[2])
                service.posts.append((int(query["seq"][0]) if "seq" in query else None, body))
                mishap = service.outage or (service.mishaps.pop(0) if service.mishaps else None)
                if isinstance(mishap, int):
                    return self.reply(mishap)
                try:
                    assert self.path.startswith(service.address), "the signed address was changed"
                    assert all(len(values) == 1 for values in query.values()), "a parameter is repeated"
                    service.post(query, self.headers["Content-Type"], body)
                except (AssertionError, KeyError, ValueError) as fault:
                    service.faults.append(repr(fault))
                    return self.reply(400)
                return None if mishap == "lost" else self.reply(200)

            def reply(self, status, body=""):
                self.send_response(status)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}{self.address}"

    def get(self, path):
        return 405, ""

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        assert not self.faults


class Numbered(Service):
    seq = 0

    def is_new(self, query):
        seq = int(query["seq"][0])
        assert seq in (self.seq, self.seq + 1), f"seq {seq} after {self.seq}"
        new, self.seq = seq > self.seq, seq
        return new


class Zoom(Numbered):
    address = f"/closedcaption?id=1&ns=AbC+dA==&expire=86400&spparams=id%2Cns%2Cexpire&signature={SECRET}"
    tells_seq = True

    def get(self, path):
        return (200, str(self.seq)) if self.tells_seq and path == self.address.replace("?", "/seq?") else (405, "")

    def post(self, query, content_type, body):
        assert content_type.startswith("text/plain")
        assert body.endswith("\n"), "the next caption would run on"
        self.lang = query["lang"][0]
        assert self.lang in ("jp-JP", "en-US")
        if self.is_new(query):
            self.lines.append(body.removesuffix("\n"))


class YouTube(Numbered):
    address = f"/closedcaption?cid={SECRET}"
    last = 0

    def post(self, query, content_type, body):
        assert content_type == "text/plain"
        assert body.endswith("\n")
        if self.is_new(query):
            rows = body.splitlines()
            for stamp, text in zip(rows[::2], rows[1::2], strict=True):
                assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}", stamp)
                at = datetime.fromisoformat(stamp).replace(tzinfo=UTC).timestamp()
                assert abs(at - time.time()) < 60, "too far from the server's clock"
                self.last = at
                self.lines.append(text.replace("<br>", "\n"))


class Teams(Service):
    address = f"/cartcaption?meetingid=%7b%22tId%22%3a1%7d&token={SECRET}"

    def post(self, query, content_type, body):
        assert content_type.startswith("text/plain")
        assert set(query) == {"meetingid", "token"}
        assert 0 < len(body) <= 120
        self.lines.append(body)


class Receiver:
    """A websocket that keeps what it is sent."""

    def __init__(self, path=""):
        self.lines, self.faults, self.sockets = [], [], []
        self._server = serve(self._handle, "127.0.0.1", 0)
        self.url = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}{path}"

    def _handle(self, socket):
        self.sockets.append(socket)
        try:
            with suppress(ConnectionClosed):
                self.converse(socket)
        except (AssertionError, KeyError) as fault:
            self.faults.append(repr(fault))

    def converse(self, socket):
        for document in socket:
            assert isinstance(document, str)
            self.lines.append(document)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        assert not self.faults


class Obs(Receiver):
    streaming = True

    def converse(self, socket):
        def hashed(text):
            return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()

        socket.send(json.dumps({"op": 0, "d": {"rpcVersion": 1, "authentication": {"salt": "s", "challenge": "c"}}}))
        identify = json.loads(socket.recv())
        assert (identify["op"], identify["d"]["rpcVersion"]) == (1, 1)
        if identify["d"].get("authentication") != hashed(hashed(SECRET + "s") + "c"):
            socket.close(4009)
        socket.send(json.dumps({"op": 2, "d": {"negotiatedRpcVersion": 1}}))
        for frame in socket:
            request = json.loads(frame)
            assert (request["op"], request["d"]["requestType"]) == (6, "SendStreamCaption")
            text = request["d"]["requestData"]["captionText"]
            assert len(text.encode()) <= 128, "OBS would cut it off"
            assert all(len(line) <= 32 for line in text.split("\n"))
            assert re.fullmatch(r"[\n -~áéñ’“”—£]*", text), "OBS would leave characters out"
            status = {"result": self.streaming, "code": 100 if self.streaming else 501}
            if self.streaming:
                self.lines.append(text)
            socket.send(json.dumps({"op": 7, "d": {"requestId": request["d"]["requestId"], "requestStatus": status}}))
