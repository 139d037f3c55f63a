"""Reading and writing a file that a user names."""

from pathlib import Path

from townsfolk.world.api.errors import Invalid

LARGEST_FILE = 64 * 2**20


def text_of(path: Path) -> str:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise Invalid(f"{path} is over {LARGEST_FILE // 2**20} MiB. Split it into parts.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Invalid(f"{path}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        raise Invalid(f"{path} is not UTF-8 (at byte {error.start}). Save it as UTF-8.") from None


def check_writable(path: Path) -> None:
    """Before long work, whose result would otherwise be lost."""
    if path.is_dir() or not path.parent.is_dir():
        raise Invalid(f"{path} cannot be written. Name a file in a folder that exists.")


def write_bytes(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise Invalid(f"{path} cannot be written: {error.strerror}.") from None
