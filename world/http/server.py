"""Serving a town with Hypercorn until the process is told to stop."""

import logging
import os
import signal
import socket
import threading
from ipaddress import ip_address
from pathlib import Path

import trio
from hypercorn.config import Config
from hypercorn.trio import serve

from townsfolk.world.api.errors import Invalid, Unavailable
from townsfolk.world.api.settings import ANY_ORIGIN, Settings
from townsfolk.world.cluster import siblings
from townsfolk.world.http.access import is_loopback
from townsfolk.world.http.app import create_app
from townsfolk.world.http.forwarder import client_for_forwarding
from townsfolk.world.http.keys import Keyring
from townsfolk.world.store.location import location_of
from townsfolk.world.studio import routes as studio
from townsfolk.world.town.town import Town

GRACE_SECONDS = 5
"""Time for requests under way at a stop. What was acknowledged is stored already."""
LAST_CALL_SECONDS = 9
"""After this the process just ends, which loses as little as `kill -9` does."""

logger = logging.getLogger(__name__)


def keyring_for(settings: Settings) -> Keyring:
    """Call it before the store is opened, so that a refusal comes at once."""
    keyring = Keyring(settings)
    if not keyring.is_locked and not is_loopback(settings.host):
        raise Invalid(
            f"Without an API key, anyone who reaches {settings.host} could read and change every world. "
            "Add one with `townsfolk keys add`, set TOWNSFOLK_API_KEY, or serve on 127.0.0.1."
        )
    if not keyring.is_locked and ANY_ORIGIN in settings.cors_origins:
        raise Invalid(
            "Without an API key, `*` in TOWNSFOLK_CORS_ORIGINS would let any site that you visit change "
            "every world. Name the game's origin, or add a key with `townsfolk keys add`."
        )
    return keyring


def listen(settings: Settings) -> socket.socket:
    """The ports of its other processes are tried too, so that a refusal comes at once."""
    for number in _others(settings) if settings.port else ():
        _listen(settings.host, settings.port + number, " (each of --processes takes the next port)").close()
    return _listen(settings.host, settings.port)


def _others(settings: Settings) -> range:
    return range(1, 1 if settings.process_number else settings.processes)


def _listen(host: str, port: int, why: str = "") -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise Unavailable(
            f"Cannot listen on {host}:{port}{why}: {error.strerror}. Choose another --port or --host."
        ) from None


def address_for_peers(listener: socket.socket, settings: Settings) -> str:
    """Those that share an SQLite store are on this machine."""
    is_local = isinstance(location_of(settings), Path)
    return str(settings.address or address_of(listener, from_here=is_local))


def address_of(listener: socket.socket, *, from_here: bool = False) -> str:
    host, port = listener.getsockname()[:2]
    if ip_address(host).is_unspecified:
        host = "localhost" if from_here else socket.getfqdn()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


async def serve_town(town: Town, listener: socket.socket, keyring: Keyring, settings: Settings) -> None:
    if settings.process_number:
        siblings.end_with_the_first()
        logger.info("Process %d is at %s", settings.process_number, address_of(listener))
    else:
        logger.info("The studio is at %s%s", address_of(listener), studio.PATH)
    config = Config()
    config.graceful_timeout = GRACE_SECONDS
    config.keep_alive_timeout = settings.keep_alive_seconds
    config.errorlog = logging.getLogger("hypercorn")
    config.bind = [f"fd://{listener.detach()}"]

    others = trio.CancelScope()

    async def keep_others_running() -> None:
        with others:
            async with trio.open_nursery() as processes:
                for number in _others(settings):
                    processes.start_soon(siblings.keep_running, number, settings)

    with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:

        async def told_to_stop() -> None:
            await anext(signals)
            logger.info("Stopping")
            town.hang_up()
            # Their open connections would hold this one up.
            others.cancel()
            # A client that has stopped reading keeps Hypercorn waiting, and a thread cannot be cancelled.
            nursery.cancel_scope.relative_deadline = GRACE_SECONDS + 1
            last_call = threading.Timer(LAST_CALL_SECONDS, os._exit, [0])
            last_call.daemon = True
            last_call.start()

        async with client_for_forwarding() as peers, trio.open_nursery() as nursery:
            nursery.start_soon(town.watch_embedders)
            nursery.start_soon(keep_others_running)
            app = create_app(town, keyring, peers, settings.cors_origins)
            await serve(app, config, shutdown_trigger=told_to_stop)  # type: ignore[arg-type]
            nursery.cancel_scope.cancel()
