"""A wake-up that can be given again and again."""

import trio


class Signal:
    """Wakes whoever waits now. Take `next` before looking at the store, so that nothing is missed."""

    def __init__(self) -> None:
        self.next = trio.Event()

    def fire(self) -> None:
        self.next.set()
        self.next = trio.Event()
