"""Serving a town with Hypercorn until the process is told to stop."""

import logging
import os
import signal
import socket
import threading

import trio
from hypercorn.config import Config
from hypercorn.trio import serve

from townsfolk.world.errors import Invalid, Unavailable
from townsfolk.world.http.access import is_loopback
from townsfolk.world.http.app import create_app
from townsfolk.world.keys import Keyring
from townsfolk.world.settings import Settings
from townsfolk.world.studio import routes as studio
from townsfolk.world.town import Town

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
    return keyring


async def serve_town(town: Town, host: str, port: int, keyring: Keyring) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise Unavailable(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port or --host."
        ) from None
    shown = f"[{host}]" if ":" in host else host
    logger.info("The studio is at http://%s:%d%s", shown, listener.getsockname()[1], studio.PATH)
    config = Config()
    config.graceful_timeout = GRACE_SECONDS
    config.errorlog = logging.getLogger("hypercorn")
    config.bind = [f"fd://{listener.detach()}"]

    with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:

        async def told_to_stop() -> None:
            await anext(signals)
            logger.info("Stopping")
            town.hang_up()
            # A client that has stopped reading keeps Hypercorn waiting, and a thread cannot be cancelled.
            nursery.cancel_scope.relative_deadline = GRACE_SECONDS + 1
            last_call = threading.Timer(LAST_CALL_SECONDS, os._exit, [0])
            last_call.daemon = True
            last_call.start()

        async with trio.open_nursery() as nursery:
            nursery.start_soon(town.watch_embedders)
            await serve(create_app(town, keyring), config, shutdown_trigger=told_to_stop)  # type: ignore[arg-type]
            nursery.cancel_scope.cancel()
