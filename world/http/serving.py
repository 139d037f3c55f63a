"""Serving a town with Hypercorn until the process is told to stop."""

import logging
import signal
import socket

import trio
from hypercorn.config import Config
from hypercorn.trio import serve

from townsfolk.world.errors import Unavailable
from townsfolk.world.http.app import create_app
from townsfolk.world.town import Town

GRACE_SECONDS = 5
"""Time for requests under way at a stop. What was acknowledged is stored already."""


async def serve_town(town: Town, host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise Unavailable(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port or --host."
        ) from None
    config = Config()
    config.graceful_timeout = GRACE_SECONDS
    config.errorlog = logging.getLogger("hypercorn")
    config.bind = [f"fd://{listener.detach()}"]

    with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:

        async def told_to_stop() -> None:
            await anext(signals)

        async with trio.open_nursery() as nursery:
            nursery.start_soon(town.warm_up)
            await serve(create_app(town), config, shutdown_trigger=told_to_stop)  # type: ignore[arg-type]
            nursery.cancel_scope.cancel()
