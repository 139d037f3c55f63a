"""JSON as it is stored: compressed with Zstandard, and a dictionary for its shelf.

A row then holds little but what is its own. The dictionaries were trained on the records of made-up worlds in
both languages. They are part of the stored format, and never change.
"""

import threading
from collections.abc import Callable, Collection
from functools import cache
from importlib.resources import files
from zipfile import ZipFile

import orjson
import zstandard
from ahocorasick_rs import BytesAhoCorasick

OUTPUT = "output"
"""Stands for a shelf, for the feed."""
LEVEL = 3
TYPICAL_BYTES = 1000
_FORMAT = zstandard.FORMAT_ZSTD1_MAGICLESS
_FOR_OTHER_SHELVES = "memory"


class Damaged(ValueError):
    pass


@cache
def _dictionary(shelf: str) -> tuple[zstandard.ZstdCompressionDict, zstandard.ZstdCompressionParameters]:
    with files(__package__).joinpath("dictionaries.zip").open("rb") as file, ZipFile(file) as archive:
        content = archive.read(shelf if shelf in archive.namelist() else _FOR_OTHER_SHELVES)
    dictionary = zstandard.ZstdCompressionDict(content)
    parameters = zstandard.ZstdCompressionParameters.from_level(
        LEVEL, source_size=TYPICAL_BYTES, dict_size=len(content), format=_FORMAT
    )
    dictionary.precompute_compress(compression_params=parameters)
    return dictionary, parameters


class _Tools(threading.local):
    """Each thread needs its own."""

    def __init__(self) -> None:
        self.packer = cache(self._packer)
        self.unpacker = cache(self._unpacker)

    @staticmethod
    def _packer(shelf: str) -> zstandard.ZstdCompressor:
        dictionary, parameters = _dictionary(shelf)
        return zstandard.ZstdCompressor(dict_data=dictionary, compression_params=parameters)

    @staticmethod
    def _unpacker(shelf: str) -> zstandard.ZstdDecompressor:
        return zstandard.ZstdDecompressor(dict_data=_dictionary(shelf)[0], format=_FORMAT)


_tools = _Tools()


def packer(shelf: str) -> Callable[[bytes], bytes]:
    """For this thread."""
    return _tools.packer(shelf).compress


def unpacked(shelf: str, body: bytes) -> bytes:
    try:
        return _tools.unpacker(shelf).decompress(body)
    except (zstandard.ZstdError, MemoryError, TypeError):
        raise Damaged(f"A stored {shelf} is damaged.") from None


def search_for(texts: Collection[str]) -> Callable[[bytes], object]:
    """What it returns is true of JSON that holds any of them."""
    return BytesAhoCorasick([orjson.dumps(text)[1:-1] for text in texts]).find_matches_as_indexes
