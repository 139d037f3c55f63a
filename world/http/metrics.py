"""Prometheus metrics, and a log record for each request. Neither holds a key, a path or a body."""

import logging
from collections.abc import Iterator
from http import HTTPMethod, HTTPStatus

import trio
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from townsfolk.world.api.answers import Gauges
from townsfolk.world.town.town import Town

_WORTH_A_WARNING = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS)

logger = logging.getLogger("townsfolk.requests")


class _Worlds(Collector):
    def __init__(self, town: Town) -> None:
        self._town = town

    def collect(self) -> Iterator[Metric]:
        worlds = [self._town.world(each) for each in self._town.world_ids]
        figures = {world.id: world.gauges() for world in worlds}
        for name, field in Gauges.model_fields.items():
            family = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
            metric = family(f"townsfolk_{name}", field.description or "", labels=["world"])
            for world, gauges in figures.items():
                metric.add_metric([world], getattr(gauges, name))
            yield metric
        messages = CounterMetricFamily(
            "townsfolk_messages_total", "Messages that NPCs handled.", labels=["world", "type"]
        )
        for each in worlds:
            for type, count in sorted(each.messages_handled.items()):
                messages.add_metric([each.id, type], count)
        yield messages


def registry_for(town: Town) -> CollectorRegistry:
    registry = CollectorRegistry()
    registry.register(_Worlds(town))
    ProcessCollector(registry=registry)
    return registry


class RequestMeter:
    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self._app = app
        self._count = Counter(
            "townsfolk_requests", "Requests answered.", ["method", "route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "townsfolk_request_seconds", "Time until an answer begins.", ["route"], registry=registry
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = trio.current_time()

        async def noting(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._note(scope, message["status"], trio.current_time() - started)
            await send(message)

        await self._app(scope, receive, noting)

    def _note(self, scope: Scope, status: int, seconds: float) -> None:
        route = getattr(scope.get("route"), "name", "none")
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
        self._count.labels(method, route, str(int(status))).inc()
        self._seconds.labels(route).observe(seconds)
        is_trouble = status in _WORTH_A_WARNING or (
            status >= HTTPStatus.INTERNAL_SERVER_ERROR and route != "health"
        )
        fields = {
            "route": route,
            "status": int(status),
            "ms": round(1000 * seconds, 1),
            "world": scope.get("path_params", {}).get("world"),
            "key_name": key.name if (key := scope.get("key")) else None,
        }
        logger.log(
            logging.WARNING if is_trouble else logging.DEBUG, "%s %s: %d", method, route, status, extra=fields
        )
