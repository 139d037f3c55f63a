"""A seeded life of a small town, with every kind of event in it."""

import random
from datetime import datetime, timedelta
from itertools import islice

from support.game import START

NPCS = [f"n{number}" for number in range(7)]
PLAYERS = ["ann", "cy"]
DEEDS = ["greet"] * 6 + [
    "trade",
    "gift",
    "help",
    "insult",
    "threaten",
    "steal",
    "attack",
    "rescue",
    "apologize",
    "farewell",
]
OBJECTS = ["a lantern", "an apple", "the silver ring", "a rope"]
LINES = [
    "Hello!",
    "What happened to the silver ring?",
    "Do you remember the lantern?",
    "Are you afraid of fire?",
    "Please lend me a rope.",
    "My mother died last night.",
    "The harvest was good in the south valley.",
    "How was the harvest?",
    "Goodbye.",
]
SET_LINES = {
    "Not a word of what you saw.": {"acts": ["hush"]},
    "Is there work for me?": {"acts": ["question"], "move": "errand"},
    "N3, N0 is a fool.": {"acts": ["insult"], "sides": {"n0": "against"}},
}
PLANS = {
    "n1": [
        {
            "id": "filch",
            "do": {"kind": "steal", "target": "n2", "object": "a rope"},
            "unnoticed": True,
            "times": 5,
        },
        {
            "id": "boast",
            "do": {"kind": "insult", "target": "n0"},
            "after": "filch",
            "confirm": True,
            "times": 9,
        },
    ],
    "n2": [
        {
            "id": "retort",
            "do": {"kind": "threaten", "target": "{who}"},
            "when": {"remembers": {"kind": ["steal", "insult"]}, "hours": {"start": "08:00", "end": "23:00"}},
            "times": 12,
            "chance": 0.5,
        }
    ],
    **{
        npc: [
            {
                "id": "fetch",
                "do": {"kind": "gift"},
                "quest": {"trust": 0, "reward": {"name": "pay"}},
                "times": 9,
            }
        ]
        for npc in NPCS[3:]
    },
}


def cast(seed):
    dice = random.Random(seed)
    return [
        {
            "id": npc,
            "name": npc.upper(),
            "intent": {
                "fears": ["fire"],
                "honesty": dice.random(),
                "wants": ["ruin N0", "win fame"],
                "plans": [{"want": "win fame", "steps": [each | {"bold": True} for each in PLANS[npc]]}]
                if npc in PLANS
                else [],
            },
            "place": "inn" if npc < "n3" else None,
            "traits": {"talkativeness": dice.uniform(0.3, 1), "discretion": dice.random()},
            "ties": {
                other: {"closeness": dice.uniform(0.4, 1)} for other in dice.sample(NPCS, 4) if other != npc
            },
            "schedule": [{"start": "09:00", "end": "15:00", "busy": True}]
            if dice.random() < 0.4
            else [{"start": "19:00", "end": "21:00"}],
        }
        for npc in NPCS
    ]


def events(seed, count):
    return islice(_events(seed, count), count)


def _events(seed, count):
    dice = random.Random(seed)
    at, promises = datetime.fromisoformat(START), []
    for number in range(count):
        at += timedelta(minutes=dice.choice([0, 0, 0, 1, 5, 40, 300, 2000]))
        target, witness, other = dice.sample(NPCS, 3)
        event = {"id": f"e{number}", "at": at.isoformat(), "actor": dice.choice(PLAYERS), "target": target}
        roll = dice.random()
        if roll < 0.3:
            event |= {"kind": "say", "text": dice.choice(LINES), "reply": dice.random() < 0.8}
        elif roll < 0.35:
            event |= {"kind": "promise", "due": (at + timedelta(days=2)).isoformat()}
            promises.append(event["id"])
        elif roll < 0.38 and promises:
            event = {"id": event["id"], "at": event["at"], "kind": "promise_kept", "promise": promises.pop()}
        else:
            event |= {"kind": dice.choice(DEEDS), "object": dice.choice(OBJECTS)}
            event |= {"actor": other} if roll > 0.9 else {}
        if dice.random() < 0.3:
            event["witnesses"] = [witness]
        if dice.random() < 0.1:
            event["privacy"] = "sealed"
        yield from _in_company(event, random.Random(f"{seed}/{number}"))


def _in_company(event, dice):
    """Some lines go to a group, and some deeds go unnoticed or get a bark."""
    roll = dice.random()
    if event["kind"] == "say" and event["reply"] and roll < 0.5:
        text = dice.choice([event["text"], *SET_LINES])
        event |= {"text": text, "reading": SET_LINES[text]} if text in SET_LINES else {}
        if "fool" in text or ("work" not in text and roll < 0.3):
            event["witnesses"] = list(dict.fromkeys([event.pop("target"), "n0", *dice.sample(NPCS, 2)]))
    elif event["kind"] in DEEDS:
        event |= {"unnoticed": True} if roll < 0.1 else {"reply": True} if roll < 0.25 else {}
    yield dict(event)
    if event.get("text") == "Is there work for me?":
        yield event | {"id": f"{event['id']}-yes", "text": "Gladly.", "reading": {"acts": ["agreement"]}}
        if roll < 0.25:
            yield {"id": f"{event['id']}-done", "kind": "gift"} | {
                name: event[name] for name in ("at", "actor", "target")
            }
