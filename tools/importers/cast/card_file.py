"""Taking a character card out of its file: JSON, a PNG picture or a CHARX archive."""

import base64
import zipfile
import zlib
from pathlib import Path
from typing import Any

from PIL import Image, PngImagePlugin

from townsfolk.tools.importers.files import json_in, within
from townsfolk.tools.text_files import LARGEST_FILE, text_of
from townsfolk.world.api.errors import Invalid

_CHUNKS = ("ccv3", "chara")
"""The first that a picture has is its card."""
_OTHER_PICTURES = (".webp", ".jpg", ".jpeg", ".gif", ".avif")
MOST_TEXT_IN_A_PICTURE = 512 * 2**20
"""A card may carry its other pictures as text."""


def read_card_file(path: Path) -> dict[str, Any]:
    suffix = path.suffix.lower()
    if suffix in _OTHER_PICTURES and not zipfile.is_zipfile(path):
        raise Invalid(f"{path}: This is no picture that holds a card. Export the card as PNG or JSON.")
    unpack = {".png": _from_picture, ".apng": _from_picture, ".charx": _from_archive, ".zip": _from_archive}
    # Some programs append the archive to the character's picture.
    unpack |= dict.fromkeys(_OTHER_PICTURES, _from_archive)
    text = None if suffix in unpack else text_of(path)
    with within(path):
        try:
            card = json_in(unpack[suffix](path).decode("utf-8-sig") if text is None else text)
        except (OSError, SyntaxError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            cause = getattr(error, "strerror", None) or error
            raise Invalid(f"This cannot be read as a card ({cause}). Export it again.") from None
        if not isinstance(card, dict):
            raise Invalid("This is no card. For a list of NPCs, use `townsfolk import cast`.")
    return card


def _from_picture(path: Path) -> bytes:
    PngImagePlugin.MAX_TEXT_CHUNK, PngImagePlugin.MAX_TEXT_MEMORY = 2 * LARGEST_FILE, MOST_TEXT_IN_A_PICTURE
    try:
        with Image.open(path, formats=["PNG"]) as picture:
            assert isinstance(picture, PngImagePlugin.PngImageFile)
            chunks = {name.lower(): value for name, value in picture.text.items()}
    except Image.DecompressionBombError:
        raise Invalid("This picture is too large. Export the card as JSON.") from None
    if not (name := next(filter(chunks.get, _CHUNKS), None)):
        raise Invalid("This picture holds no card. Editors and chat sites strip it; use the original file.")
    return base64.b64decode(chunks[name].strip() + "==")


def _from_archive(path: Path) -> bytes:
    with zipfile.ZipFile(path) as archive:
        if "card.json" not in archive.namelist():
            raise Invalid("This archive has no card.json at its top. Export the card again.")
        if archive.getinfo("card.json").file_size > LARGEST_FILE:
            raise Invalid(f"Its card.json is over {LARGEST_FILE // 2**20} MiB. Shorten it.")
        return archive.read("card.json")
