"""The server's log: a line of JSON for each record, or text for a person at a terminal."""

import logging
import sys

from pythonjsonlogger.orjson import OrjsonFormatter

from townsfolk.world.api.settings import Settings

_TALKATIVE = ("alembic", "asyncio", "filelock", "httpcore", "httpx")
"""At lower levels some of these log addresses and headers."""


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    if settings.log_format == "text" or (settings.log_format is None and sys.stderr.isatty()):
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    else:
        names = {"levelname": "level", "name": "logger", "exc_info": "traceback"}
        handler.setFormatter(
            OrjsonFormatter("%(levelname)s %(name)s %(message)s", rename_fields=names, timestamp="time")
        )
    logging.basicConfig(level=settings.log_level.upper(), handlers=[handler])
    logging.captureWarnings(True)
    for name in _TALKATIVE:
        logging.getLogger(name).setLevel(logging.WARNING)
