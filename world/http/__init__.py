"""The HTTP API: routes that hand each request to a world,
with keys, errors and metrics."""
