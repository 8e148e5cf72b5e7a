"""Listens on a socket, and runs the application there."""

import ipaddress
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import uvicorn

from kalamos.corpus import Corpus
from kalamos.home import home
from kalamos.model.folder import REMEDY
from kalamos.text.errors import InputError, ModelError
from kalamos.web.app import create_app
from kalamos.web.guard import LARGEST_REQUEST, Access
from kalamos.web.page.store import Store

USUAL_PORT = 8642


def serve(
    host: str, port: int | None, model: Path | None, corpus: Path | None, *, browser: bool, tell: Callable[[str], None]
) -> None:
    if model and not model.is_dir():
        raise ModelError(f"There is no model folder {model}. {REMEDY}")
    store = Store(home())
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        bound = ipaddress.ip_address(address)
        access = Access() if bound.is_loopback else Access(secrets.token_urlsafe(18), (host, socket.gethostname()))
        name = "127.0.0.1" if address == "0.0.0.0" else "::1" if address == "::" else address
        url = f"http://{f'[{name}]' if ':' in name else name}:{port}/" + (f"?key={access.key}" if access.key else "")
        config = uvicorn.Config(
            create_app(store, Corpus(corpus), access, model),
            # The address of a GET request has the text in it.
            access_log=False,
            log_level="error",
            proxy_headers=False,
            server_header=False,
            lifespan="off",
            ws="none",
            http="h11",
            h11_max_incomplete_event_size=2 * LARGEST_REQUEST,
            timeout_graceful_shutdown=2,
        )
        tell(f"The workbench is at {url}\nYour work is kept in {store.path}. Press Ctrl+C to stop.")
        if access.key:
            tell("Other computers can reach this server, unencrypted. Your work and corpus need that key.")
        if browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another.") from error
    # Otherwise the body of each answer waits 40 ms for its header to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
