"""usage: https_model.py CERTIFICATE KEY REPLY

A model on loopback HTTPS that always gives one reply. Prints its port.
"""

import json
import ssl
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

certificate, key, reply = sys.argv[1:]
(call,) = json.loads(Path(reply).read_text())["calls"]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        function = {"name": call["name"], "arguments": json.dumps(call["arguments"])}
        delta = {"tool_calls": [{"index": 0, "id": "call", "type": "function", "function": function}]}
        event = {"choices": [{"index": 0, "delta": delta, "finish_reason": "tool_calls"}]}
        body = f"data: {json.dumps(event)}\n\ndata: [DONE]\n\n".encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain(certificate, key)
server = HTTPServer(("127.0.0.1", 0), Handler)
server.socket = context.wrap_socket(server.socket, server_side=True)
print(server.server_port, flush=True)
server.serve_forever()
