"""NPCs with plans, for the tests of what they do by themselves."""

RICH = "get rich"
THEFT = {"id": "theft", "do": {"kind": "steal", "target": "bram", "object": "a purse"}, "unnoticed": True}
DEED = "deed:odo:theft"


async def planner(game, *steps, npc="odo", intent=(), **spec):
    intent = {"wants": [RICH], "plans": [{"want": RICH, "steps": list(steps)}], **dict(intent)}
    return await game.put(f"/npcs/{npc}", name=npc.title(), intent=intent, **spec)


async def step_of(game, step, npc="odo"):
    return next(each for each in (await game.get(f"/npcs/{npc}/steps"))["items"] if each["id"] == step)


async def deeds(game, *fields):
    return [tuple(each[field] for field in fields) for each in await game.outputs("deed")]


def codes(reply):
    return [reason["code"] for reason in reply["reasons"]]
