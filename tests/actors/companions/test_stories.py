"""Side stories read memory and never write it."""

from support.companions import TRIP, make_companion, story, told, with_model
from support.embedders import WordsEmbedder
from support.game import Game, until


async def two_histories(game):
    await make_companion(game, stories={"trip": TRIP})
    await game.event("rescue", "ann", "mira", text="pulled {target} out of the river", id="river")
    await game.event("steal", "cy", "mira", object="a silver ring")
    await game.advance("1d")


def ways_through(scenes, here):
    choices = scenes[here]["choices"]
    return [[here, *rest] for each in choices for rest in ways_through(scenes, each["to"])] or [[here]]


async def test_it_differs_by_history_and_changes_nothing_in_the_npc(game):
    await two_histories(game)
    rows = "SELECT * FROM records WHERE owner = 'mira' ORDER BY shelf, key"
    before = await game.state(), game.sql(rows)
    for_ann, for_cy = await story(game), await story(game, "cy")
    assert (await game.state(), game.sql(rows)) == before and before[1]
    assert "river" in told(for_ann) and "ring" not in told(for_ann).split()
    assert "silver ring" in told(for_cy) and "river" not in told(for_cy)
    (ford,) = (scene for scene in for_ann["scenes"] if any(each["event"] for each in scene["paragraphs"]))
    assert ford["title"] == "The ford"
    assert [each["id"] for each in await game.outputs("story")] == ["for-ann", "for-cy"]


async def test_it_branches_and_every_way_reaches_the_end(game):
    await two_histories(game)
    scenes = {scene["id"]: scene for scene in (await story(game))["scenes"]}
    ways = ways_through(scenes, next(iter(scenes)))
    assert {way[-1] for way in ways} == {"end"} and set().union(*ways) == set(scenes)
    detours = {tuple({scenes[each]["title"] for each in way} & {"The pass", "The inn"}) for way in ways}
    assert detours == {("The pass",), ("The inn",)}


async def test_it_survives_a_restart_halfway(tmp_path, endpoint, either_database):
    def answer(request):
        drafts = request["messages"][-1]["content"]
        return endpoint.STALL if "both packs" in drafts else drafts

    endpoint.answer, path = answer, "/npcs/mira/stories/for-ann"
    async with with_model(tmp_path, endpoint) as game:
        await game.found_village()
        await two_histories(game)
        await game.call(
            "POST", "/npcs/mira/stories", {"id": "for-ann", "outline": "trip", "player": "ann"}, 202
        )

        async def is_stalled():
            return any("both packs" in prompt for prompt in endpoint.prompts)

        await until(is_stalled)
        halfway = await game.get(path)
        assert (halfway["status"], halfway["done"], halfway["total"]) == ("writing", 2, 6)
        assert (await game.event("greet", "ann", "odo"))["results"][0]["status"] == "applied"
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        finished = await game.get(path, wait=60)
        voices = {scene["title"]: scene["voice"] for scene in finished["scenes"]}
        assert list(voices.values()) == ["model"] * 2 + ["built_in"] * 5
        assert len(await game.outputs("story")) == 1


async def test_a_retry_is_safe_and_mistakes_are_named(game):
    await two_histories(game)
    assert await story(game) == await story(game)
    path, spec = "/npcs/mira/stories", {"id": "for-ann", "outline": "trip", "player": "cy"}
    assert "id" in await game.refused("POST", path, spec, 409)
    assert "'trip'" in (await game.refused("POST", path, spec | {"id": "x", "outline": "trap"}))["outline"]
    assert (await game.http.delete(f"{game.base}{path}/for-ann")).status_code == 204
    assert await game.everything(path) == []
    circle = {"title": "Round", "chapters": [{"id": "a", "title": "A"}, {"title": "B", "next": "a"}]}
    body = {"name": "Mira", "companion": {"stories": {"trip": circle}}}
    assert "no later chapter" in (await game.refused("PUT", "/npcs/mira", body))[""]
