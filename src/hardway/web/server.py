"""Listening, and opening the browser once the port is ready."""

import gc
import os
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import nullcontext

import uvicorn

from hardway import __version__
from hardway.accounts.location import USUAL_PORT
from hardway.app import follow_ups
from hardway.app.reminders.scheduler import reminding
from hardway.base.errors import HardwayError
from hardway.storage import Store
from hardway.web import logs, peers, startup
from hardway.web.app import create_app
from hardway.web.reach import Reach

_FINISH_SECONDS = 25  # for the requests under way, once the server is told to stop


def serve(
    host: str,
    port: int | None,
    reach: Reach,
    certificate: startup.Certificate | None,
    *,
    open_browser: bool,
    announce: Callable[[str], None],
) -> None:
    """Run until interrupted. With no port given, the usual one is tried and then any free one."""
    if port is None and reach.is_shared:
        port = USUAL_PORT  # others have the address, so it must not move
    with Store() as store:
        startup.check(store, host, reach)
        with _listen(host, port) as listener:
            reach = startup.located(reach, listener, secure=certificate is not None)
            if reach.is_shared:
                os.environ["HARDWAY_URL"] = reach.url  # where reminders look for it
            app = create_app(store, **vars(reach))
            config = uvicorn.Config(
                logs.RequestLog(app) if reach.team else app,
                log_level="warning",
                server_header=False,
                timeout_graceful_shutdown=_FINISH_SECONDS,
                proxy_headers=False,  # the application knows which proxies to believe
                ssl_certfile=certificate.chain if certificate else None,
                ssl_keyfile=certificate.key if certificate else None,
            )
            if reach.team:
                logs.write_json_lines()
            gc.freeze()  # or each full collection walks every module and route, as requests wait
            server = uvicorn.Server(config)
            # Uvicorn stops cleanly and then sends the signal again, which by default would kill us.
            signal.signal(signal.SIGTERM, server.handle_exit)
            url = startup.greet(store, reach, listener, announce)
            if peers.can_tell():  # other users can read it in the browser's command line
                app.state.owners_link = url
            if open_browser:
                threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
            is_alone = not reach.may_have_peers(store)
            with follow_ups.in_background(store) if is_alone else nullcontext(), reminding(store):
                logs.log.info("started", extra={"facts": {"version": __version__}})
                server.run([listener])
    logs.log.info("stopped")


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise HardwayError(
            "Port {port} on {host} cannot be used; choose another with --port.",
            port=port,
            host=host,
        ) from error
    # Accepted sockets inherit this. Without it each reply waits 40 ms for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
