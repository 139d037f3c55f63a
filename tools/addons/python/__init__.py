"""A game's client for a Townsfolk server. This folder also installs alone, as `townsfolk_client`."""

from .asynchronous import AsyncClient
from .blocking import Client
from .errors import ClientError, Refused, Unreachable

__all__ = ["AsyncClient", "Client", "ClientError", "Refused", "Unreachable"]
