"""What a client raises."""


class ClientError(Exception):
    pass


class Refused(ClientError):
    """The request needs a change. `errors` holds each bad `field` with its `message`."""

    def __init__(self, status: int, detail: str, errors: list[dict[str, str]]) -> None:
        super().__init__(detail)
        self.status = status
        self.errors = errors


class Unreachable(ClientError):
    """The server stayed down or busy for longer than the client's patience. Pending events stay pending."""
