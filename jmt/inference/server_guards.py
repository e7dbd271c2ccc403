"""What the server checks before it reads a request, and the headers that it adds to an answer."""

import base64
import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from jmt.reports.templating import render
from jmt.reports.text import printable

_STYLESHEETS = ("page.css", "example.css", "server.css")


def refusal(status: int, detail: str) -> JSONResponse:
    return JSONResponse({"detail": printable(detail)}, status)


@dataclass
class HostCheck:
    """Refuses other host names, by which a foreign page could reach a local server."""

    app: ASGIApp
    hosts: Collection[str]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self.app
        if scope["type"] == "http":
            host = re.sub(r":\d+$", "", Headers(scope=scope).get("host", ""))
            if host.lower().strip("[]") not in self.hosts:
                app = refusal(400, f"the Host header must name {' or '.join(sorted(self.hosts))}")
        await app(scope, receive, send)


@dataclass
class SizeLimit:
    """Answers 413 as soon as a request is declared or found to be too large."""

    app: ASGIApp
    max_bytes: int

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        too_large = refusal(413, f"the request is larger than {self.max_bytes:,} bytes")
        room = self.max_bytes - len(scope["query_string"])
        declared = Headers(scope=scope).get("content-length", "")
        if room < (int(declared) if declared.isdecimal() else 0):
            return await too_large(scope, receive, send)

        body = bytearray()
        message: Message = {"more_body": True}
        while message.get("more_body"):
            message = await receive()
            if message["type"] == "http.disconnect":
                return None
            body += message.get("body", b"")
            if len(body) > room:
                return await too_large(scope, receive, send)
        unread = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self.app(scope, replay, send)


class SecurityHeaders:
    """Lets a page apply its own stylesheets and send its own form, and nothing else."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        styles = " ".join(_fingerprint(render(name)) for name in _STYLESHEETS)
        self.headers = {
            "Content-Security-Policy": (
                f"default-src 'none'; style-src {styles}; img-src data:; "
                "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
            ),
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self.headers)
            await send(message)

        await self.app(scope, receive, send_with_headers)


def _fingerprint(stylesheet: str) -> str:
    digest = hashlib.sha256(stylesheet.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"
