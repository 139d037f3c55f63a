"""The casts and events that are measured, as a game would send them."""

from random import Random

from townsfolk.tools.benchmarks.society import WEIGHTY
from townsfolk.tools.benchmarks.talk import Talker

START = "2026-01-05T08:00:00"
TIES = 5
PLAYERS = 1000
WEIGHTY_SHARE = 0.05
ROUTINE = ("greet", "trade", "chat", "farewell")

Json = dict[str, object]


def cast(size: int) -> list[Json]:
    dice = Random(size)

    def ties(npc: int) -> Json:
        others = ((npc + step) % size for step in dice.sample(range(1, size), min(TIES, size - 1)))
        return {f"n{other}": {"closeness": round(dice.uniform(0.2, 0.9), 2)} for other in others}

    return [{"id": f"n{npc}", "name": f"Villager {npc}", "ties": ties(npc)} for npc in range(size)]


def deeds(
    count: int,
    npcs: int,
    seed: int,
    *,
    witnesses: int = 0,
    weighty: float = WEIGHTY_SHARE,
    players: int = PLAYERS,
) -> list[Json]:
    """Each has a text of its own, and a player and a target that are drawn afresh."""
    dice, talker = Random(seed), Talker(seed)

    def deed(number: int) -> Json:
        target, *others = (f"n{npc}" for npc in dice.sample(range(npcs), 1 + witnesses))
        return {
            "id": f"{seed}-{number}",
            "kind": dice.choice(WEIGHTY if dice.random() < weighty else ROUTINE),
            "actor": f"p{dice.randrange(players)}",
            "target": target,
            "witnesses": others,
            "text": f"met {{target}} over {talker.word()} and {talker.word()}, lot {seed}-{number}",
        }

    return list(map(deed, range(count)))


def distinct_lines(count: int, seed: int) -> list[str]:
    talker, lines = Talker(seed), dict[str, None]()
    while len(lines) < count:
        lines[talker.line()] = None
    return list(lines)
