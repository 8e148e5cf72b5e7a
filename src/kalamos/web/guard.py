"""What every request passes first: who may ask, how much, and the headers that keep the answer private."""

import asyncio
import ipaddress
import re
import secrets
from dataclasses import dataclass

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kalamos.web.answers import refusal

LARGEST_REQUEST = 10_000_000
MOST_REQUESTS = 64
SECONDS_TO_SEND = 30
KEY_COOKIE = "kalamos-key"
# A link on another site may open these. It learns nothing by that, and starts nothing.
_OPEN_PAGES = ("/", "/docs")
_POLICY = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
]
_HOST = re.compile(r"(?:\[(?P<six>[^\]]+)\]|(?P<name>[^:]+))(?::\d+)?")


@dataclass(frozen=True)
class Access:
    """A server that other computers can reach has a `key` to the saved work and the corpus, and further `names`."""

    key: str | None = None
    names: tuple[str, ...] = ()

    def knows(self, host: str) -> bool:
        """Any site can point a name of its own at this computer, and so get round the browser's rule of origins."""
        found = _HOST.fullmatch(host.lower())
        name = found["six"] or found["name"] if found else ""
        try:
            return ipaddress.ip_address(name).is_loopback or bool(self.key)
        except ValueError:
            return name in ("localhost", *map(str.lower, self.names))

    def opens(self, key: str) -> bool:
        return not self.key or secrets.compare_digest(key.encode(errors="replace"), self.key.encode())


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access, self._open = app, access, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, kept = False, b"no-cache" if scope["path"].startswith("/static/") else b"no-store"

        async def send_privately(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started, message["headers"] = True, [*message["headers"], *_HEADERS, (b"cache-control", kept)]
            await send(message)

        async def receive_again() -> Message:
            return {"type": "http.request", "body": bodies.pop()} if bodies else await receive()

        self._open += 1
        try:
            request = Request(scope, receive)
            self._admit(request)
            bodies = [await _body(request)]
            await self._app(scope, receive_again, send_privately)
        except ClientDisconnect:
            pass
        except Exception as error:  # uvicorn would log its message, which may quote the text
            response = refusal(error)
            if not started:
                await response(scope, receive, send_privately)
        finally:
            self._open -= 1

    def _admit(self, request: Request) -> None:
        headers, path = request.headers, request.scope["path"]
        host = headers.get("host", "")
        if not self._access.knows(host):
            raise HTTPException(403, "This server does not go by that name. Use the address that it printed.")
        foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        foreign |= headers.get("origin", f"http://{host}") != f"http://{host}"
        # Over plain HTTP to another computer, a browser says only which page a GET comes from.
        foreign |= not f"{headers.get('referer', f'http://{host}')}/".startswith(f"http://{host}/")
        if foreign and not (request.method == "GET" and path in _OPEN_PAGES):
            raise HTTPException(403, "Other web sites may not use this server. Open the workbench itself.")
        offered = request.cookies.get(KEY_COOKIE, ""), headers.get("authorization", "").removeprefix("Bearer ")
        request.state.has_key = any(map(self._access.opens, offered))
        if path.startswith("/page/") and not request.state.has_key:
            raise HTTPException(403, "Your work and corpus need a key. Open the whole address that the server printed.")
        _check_size(int(headers.get("content-length", "0")) + len(request.scope["query_string"]))
        if self._open > MOST_REQUESTS:
            raise HTTPException(503, "The server has too many requests. Try again in a few seconds.")


def _check_size(size: int) -> None:
    if size > LARGEST_REQUEST:
        limit = f"The request is over the limit of {LARGEST_REQUEST // 10**6} MB."
        raise HTTPException(413, f"{limit} Split the text, or use the command line.")


async def _body(request: Request) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(SECONDS_TO_SEND):
            async for chunk in request.stream():
                body += chunk
                _check_size(len(body))
    except TimeoutError as error:
        raise HTTPException(408, f"The request took over {SECONDS_TO_SEND} seconds to arrive.") from error
    return bytes(body)
