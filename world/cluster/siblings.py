"""The other processes of a server that has several. Each is a server like the first."""

import json
import logging
import os
import signal
import sys
import threading
from urllib.parse import urlsplit

import trio
from pydantic import SecretStr

from townsfolk.world.api.settings import Settings

RESTART_SECONDS = 2
STOP_SECONDS = 10

logger = logging.getLogger(__name__)


async def keep_running(number: int, settings: Settings) -> None:
    async def stop(process: trio.Process) -> None:
        process.terminate()
        with trio.move_on_after(STOP_SECONDS):
            await process.wait()
        process.kill()

    while True:
        ended = await trio.run_process(
            [sys.executable, "-P", "-m", "townsfolk.server"],
            env=_environment(number, settings),
            stdin=(ends := os.pipe())[0],
            check=False,
            deliver_cancel=stop,
        )
        for end in ends:
            os.close(end)
        logger.error("Process %d has ended with status %d, and starts again", number, ended.returncode)
        await trio.sleep(RESTART_SECONDS)


def end_with_the_first() -> None:
    """Even if that is killed: only it holds the other end of this process's input."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()


def _environment(number: int, settings: Settings) -> dict[str, str]:
    given = dict(settings) | {"process_number": number, "port": settings.port and settings.port + number}
    given["cors_origins"] = ",".join(settings.cors_origins)
    given["voice_parameters"] = json.dumps(settings.voice_parameters)
    if settings.address:
        first = urlsplit(str(settings.address))
        host = first.netloc.removesuffix(f":{first.port}")
        given["address"] = f"{first.scheme}://{host}:{(settings.address.port or 0) + number}"
    plain = {
        name: each.get_secret_value() if isinstance(each, SecretStr) else each for name, each in given.items()
    }
    return os.environ | {
        f"TOWNSFOLK_{name.upper()}": "" if each is None else str(each) for name, each in plain.items()
    }
