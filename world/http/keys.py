"""API keys: a file of their hashes, which a running server reads again when it changes."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Literal, get_args

from filelock import FileLock
from pydantic import ValidationError

from townsfolk.actors.model.fields import Id, Name
from townsfolk.memory.base.units import Model
from townsfolk.world.api.errors import Conflict, NotFound, Unavailable, suggestion
from townsfolk.world.api.faults import parse
from townsfolk.world.api.settings import Settings
from townsfolk.world.store.location import location_of

FILE_NAME = "keys.json"
PREFIX = "tf_"
SECRET_BYTES = 32
ANY = "*"

Role = Literal["read-only", "game", "designer"]
"""Each may do all that those before it may."""


class Key(Model):
    name: Name
    role: Role
    worlds: tuple[Id, ...] = (ANY,)
    """Ids. One that ends in * stands for all that begin so."""
    sha256: str
    """A key is long and random, so a plain hash keeps it as safe as a slow one would."""

    def may_act_as(self, role: Role) -> bool:
        return get_args(Role).index(self.role) >= get_args(Role).index(role)

    def reaches(self, world: str) -> bool:
        return any(
            world.startswith(each[:-1]) if each.endswith(ANY) else world == each for each in self.worlds
        )

    @property
    def reaches_all(self) -> bool:
        return ANY in self.worlds


class KeysFile(Model):
    version: Literal[1] = 1
    keys: tuple[Key, ...] = ()


def _hash(secret: str) -> str:
    return sha256(secret.encode(errors="surrogateescape")).hexdigest()


class Keyring:
    def __init__(self, settings: Settings) -> None:
        store = location_of(settings)
        self.path = (
            settings.keys_file or (store.parent if isinstance(store, Path) else settings.data) / FILE_NAME
        )
        secret = settings.api_key.get_secret_value() if settings.api_key else None
        self._given = (
            (Key(name="TOWNSFOLK_API_KEY", role="designer", sha256=_hash(secret)),) if secret else ()
        )
        self._by_hash = {key.sha256: key for key in self._given}
        self._read_at: tuple[int, int, int] | None = None
        self._is_locked = bool(self._given or settings.keys_file)

    @property
    def is_locked(self) -> bool:
        """Once there has been a file of keys, neither emptying nor removing it opens the server."""
        self._refresh()
        return self._is_locked

    def key_for(self, secret: str) -> Key | None:
        self._refresh()
        return self._by_hash.get(_hash(secret))

    def stored(self) -> tuple[Key, ...]:
        try:
            return KeysFile.model_validate_json(self.path.read_text("utf-8-sig")).keys
        except FileNotFoundError:
            return ()
        except (OSError, UnicodeDecodeError, ValidationError) as error:
            cause = (
                error.strerror if isinstance(error, OSError) else "it is not as `townsfolk keys` writes it"
            )
            raise Unavailable(f"The file of keys, {self.path.name}, cannot be read: {cause}.") from None

    def add(self, name: str, role: Role, worlds: tuple[str, ...]) -> str:
        """Returns the secret, which is stored nowhere."""
        secret = PREFIX + secrets.token_urlsafe(SECRET_BYTES)
        key = parse(Key, {"name": name, "role": role, "worlds": worlds or (ANY,), "sha256": _hash(secret)})
        with self._changing() as keys:
            if any(each.name == name for each in keys):
                raise Conflict(f"There is a key named {name!r} already. Revoke it, or choose another name.")
            keys.append(key)
        return secret

    def revoke(self, name: str) -> None:
        with self._changing() as keys:
            if name not in (names := [each.name for each in keys]):
                raise NotFound(f"There is no key named {name!r}.{suggestion(name, names)}")
            del keys[names.index(name)]

    @contextmanager
    def _changing(self) -> Iterator[list[Key]]:
        """The server never sees half a file."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{self.path}.lock"):
                keys = list(self.stored())
                yield keys
                draft = self.path.with_name(f"{self.path.name}.new")
                draft.write_text(KeysFile(keys=tuple(keys)).model_dump_json(indent=2) + "\n", "utf-8")
                draft.replace(self.path)
        except OSError as error:
            raise Unavailable(f"{self.path} cannot be written: {error.strerror}.") from None

    def _refresh(self) -> None:
        try:
            found = self.path.stat()
            read_at = found.st_ino, found.st_mtime_ns, found.st_size
        except FileNotFoundError:
            read_at = None
        except OSError as error:
            raise Unavailable(
                f"The file of keys, {self.path.name}, cannot be read: {error.strerror}."
            ) from None
        if read_at != self._read_at:
            self._is_locked = True
            self._by_hash = {key.sha256: key for key in (*self.stored(), *self._given)}
            self._read_at = read_at
