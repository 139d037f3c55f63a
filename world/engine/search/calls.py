"""Calling a model from Trio, with a deadline."""

from collections.abc import Callable

import trio

from townsfolk.memory.search.embedder import Vector
from townsfolk.memory.search.model_process import ModelError, Role
from townsfolk.world.errors import Unavailable


async def call_model(
    role: Role,
    call: Callable[[], Vector],
    stop: Callable[[], None],
    thread: trio.CapacityLimiter,
    seconds: float,
) -> Vector:
    try:
        with trio.move_on_after(seconds):
            return await trio.to_thread.run_sync(call, limiter=thread, abandon_on_cancel=True)
    except ModelError as error:
        raise Unavailable(str(error)) from None
    stop()
    raise Unavailable(f"The {role} gave no answer in {seconds:g} seconds.")
