"""Serving the studio's files."""

from functools import cache
from importlib.resources import files
from pathlib import PurePath

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from townsfolk.world.api.errors import NotFound

PATH = "/studio/"
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    # With trusted types and no policy, the browser refuses to turn any string into markup.
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}

router = APIRouter(include_in_schema=False)


@cache
def _assets() -> dict[str, bytes]:
    found, folders = {}, [("", files(__package__) / "static")]
    for prefix, folder in folders:
        for entry in folder.iterdir():
            if entry.is_dir():
                folders.append((f"{prefix}{entry.name}/", entry))
            elif PurePath(entry.name).suffix in _MEDIA_TYPES:
                found[prefix + entry.name] = entry.read_bytes()
    return found


def is_studio(path: str) -> bool:
    """These paths hold nothing of any world."""
    return path in ("/", PATH.rstrip("/")) or path.startswith(PATH)


@router.get("/")
@router.get(PATH.rstrip("/"))
async def to_studio() -> Response:
    # A relative address also works behind a proxy that adds a prefix.
    return RedirectResponse(PATH.lstrip("/"))


@router.get(PATH + "{name:path}")
async def studio(name: str) -> Response:
    name = name or "index.html"
    if name not in _assets():
        raise NotFound(f"The studio has no such file. Open {PATH}.")
    return Response(_assets()[name], headers=_HEADERS, media_type=_MEDIA_TYPES[PurePath(name).suffix])
