"""Which memories a reply may use and how clearly; and what it does to a memory to be spoken of."""

from collections.abc import Iterable, Mapping, Sequence

from townsfolk.memory.base.values import immutable, replace
from townsfolk.memory.base.words import normalise, terms
from townsfolk.memory.model.keeper import Keeper
from townsfolk.memory.model.memories import Clarity, Memory, Mode

_CLEARER: dict[Clarity, Clarity] = {"trace": "fuzzy", "fuzzy": "clear", "clear": "clear"}


@immutable
class Candidate:
    memory: Memory
    asked: bool = False
    """Whether the player asked about it directly."""


@immutable
class Told:
    memory: Memory
    clarity: Clarity
    retention: float


def sameness(memory: Memory) -> tuple[str | None, str]:
    """Equal for a memory and its line, and for the same words said again by the same speaker."""
    return (
        (memory.account.who, normalise(memory.account.text or "").strip())
        if memory.has_line
        else (None, memory.id)
    )


def select(
    keeper: Keeper,
    candidates: Iterable[Candidate],
    mode: Mode,
    last_told: Mapping[str, int],
    already: Sequence[Told] = (),
) -> list[Told]:
    """What may join a reply that has told `already`: nothing twice, and traces within their quota."""
    seen = {sameness(each.memory) for each in already}
    chosen = []
    for candidate in candidates:
        memory = candidate.memory
        if sameness(memory) not in seen:
            seen.add(sameness(memory))
            clarity = keeper.clarity(memory) if mode == "human" else "clear"
            chosen.append(
                Told(memory, _CLEARER[clarity] if candidate.asked else clarity, keeper.retention(memory))
            )

    rules = keeper.rules.clarity
    lately = keeper.now - keeper.player_time(rules.trace_again)
    traces = [
        each for each in chosen if each.clarity == "trace" and last_told.get(each.memory.id, lately) <= lately
    ]
    quota = rules.traces - sum(each.clarity == "trace" for each in already)
    if any(each.clarity == "clear" for each in (*already, *chosen)):
        quota = 0
    return [each for each in chosen if each.clarity != "trace" or each in traces[: max(0, quota)]]


def reinforce(keeper: Keeper, memory: Memory, next_line: str, *, about: str) -> Memory:
    """After the NPC brought a memory up. One word of `about`, its content, is enough to take it up."""
    rules, hold = keeper.rules.clarity, memory.hold
    if set(terms(about)).isdisjoint(terms(next_line)):
        return replace(memory, hold=replace(hold, mentions=round(hold.mentions + rules.passed_over, 2)))
    return replace(
        memory, hold=replace(hold, since=keeper.now, mentions=round(hold.mentions + rules.taken_up, 2))
    )
