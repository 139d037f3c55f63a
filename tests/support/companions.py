"""Companions for tests."""

from contextlib import asynccontextmanager

from support.embedders import WordsEmbedder
from support.game import Game

TRIP = {
    "title": "To the coast with {me}",
    "chapters": [
        {"title": "Setting out", "text": "{me} locks the door twice."},
        {"title": "The ford", "text": "The water runs high.", "recalls": "the river"},
        {
            "title": "The fork",
            "choices": [
                {"text": "Take the pass", "then": "You shoulder both packs.", "to": "pass"},
                {"text": "Go round by the inn", "to": "inn"},
            ],
        },
        {"id": "pass", "title": "The pass", "next": "coast"},
        {"id": "inn", "title": "The inn"},
        {"id": "coast", "title": "The coast"},
    ],
}
HEIR = {
    "start": 20,
    "evidence": [
        {"when": {"happens": {"kind": "rescue"}}, "change": 35},
        {"when": {"says": "keep the light"}, "change": 20, "times": 1},
        {"when": {"happens": {"kind": "steal"}}, "change": -40},
    ],
    "attitudes": [{"min": 70, "manner": "warm"}],
}
OATH = {
    "stages": [
        {"id": "strangers"},
        {
            "id": "friends",
            "when": {"trust": {"min": 50}},
            "back_when": {"trust": {"max": 30}},
            "opening": "I count you a friend, {name}.",
        },
        {"id": "sworn", "one_way": True, "when": {"says": "swear"}, "ask": "Do you mean it?"},
    ]
}
EVERYTHING = {
    "diary": True,
    "keepsake": True,
    "beliefs": {"heir": HEIR},
    "arcs": {"oath": OATH},
    "stories": {"trip": TRIP},
}


@asynccontextmanager
async def with_model(folder, endpoint, embedder=None, **settings):
    async with Game.open(
        folder, embedder or WordsEmbedder(), voice_url=endpoint.url, voice_model="m", **settings
    ) as game:
        yield game


async def make_companion(game, npc="mira", **companion):
    await game.put(f"/npcs/{npc}", name=npc.title(), companion=companion)


async def diary(game, npc="mira", **query):
    """Each entry's text, by date."""
    return {
        entry["date"]: " ".join(passage["text"] for passage in entry["passages"])
        for entry in await game.everything(f"/npcs/{npc}/diary", **query)
    }


async def arc(game, npc="mira", player="ann"):
    return (await game.get(f"/npcs/{npc}/arcs/{player}"))["items"][0]


async def keepsake(game, format, npc="mira", player="ann"):
    response = await game.http.get(f"{game.base}/npcs/{npc}/keepsakes/{player}", params={"format": format})
    assert response.status_code == 200, response.text
    return response.text


async def story(game, player="ann", npc="mira", id=None):
    id = id or f"for-{player}"
    await game.call("POST", f"/npcs/{npc}/stories", {"id": id, "outline": "trip", "player": player}, 202)
    return await game.get(f"/npcs/{npc}/stories/{id}", wait=60)


def told(story):
    return " ".join(
        part["text"] for scene in story["scenes"] for part in (*scene["paragraphs"], *scene["choices"])
    )


def codes(reply):
    return [reason["code"] for reason in reply["reasons"]]
