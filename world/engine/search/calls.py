"""Calling a model from Trio, with a deadline."""

from collections.abc import Callable
from typing import TypeVar

import trio

from townsfolk.memory.search.model_process import ModelError, Role
from townsfolk.world.errors import Unavailable

T = TypeVar("T")


async def call_model(
    role: Role,
    call: Callable[[], T],
    stop: Callable[[], None],
    thread: trio.CapacityLimiter,
    seconds: float,
) -> T:
    try:
        with trio.move_on_after(seconds):
            return await trio.to_thread.run_sync(call, limiter=thread, abandon_on_cancel=True)
    except ModelError as error:
        raise Unavailable(str(error)) from None
    stop()
    raise Unavailable(f"The {role} gave no answer in {seconds:g} seconds.")
