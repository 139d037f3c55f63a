"""A new name is used everywhere, and costs only what names its bearer."""

import pytest
import trio

from townsfolk.world.core import indexes


@pytest.fixture
def builds(monkeypatch):
    """The NPC of each search index that is built. `meanwhile` runs during each."""

    class Builds(list):
        meanwhile = None

    built, build = Builds(), indexes.build_index

    def counted(owner, *given):
        index = build(owner, *given)
        built.append(owner.id)
        if built.meanwhile:
            trio.from_thread.run(built.meanwhile)
        return index

    monkeypatch.setattr(indexes, "build_index", counted)
    return built


async def found(game, query):
    return [hit["text"] for hit in await game.recall("odo", query, mode="verbatim")]


async def test_a_rename_is_searched_by_without_building_the_index_again(game, builds):
    await game.event("rescue", "ann", "odo")
    await game.talk("odo", "I grow pears.")
    await game.event("steal", "cy", "odo")
    await found(game, "Ann")
    builds.clear()
    await game.put("/players/ann", name="Zelda")
    assert {"Zelda rescued me.", "I grow pears."} <= set(await found(game, "Zelda"))
    assert await found(game, "Ann") == [] and builds == []


async def test_lore_comes_and_goes_without_building_the_index_again(game, builds):
    assert await found(game, "dragon") == []
    await game.put("/lore/dragon", text="A dragon sleeps under the hill.")
    assert await found(game, "dragon") == ["A dragon sleeps under the hill."]
    await game.http.delete(f"{game.base}/lore/dragon")
    assert await found(game, "dragon") == [] and builds == ["odo"]


async def test_a_rename_during_a_build_does_not_undo_it(game, builds):
    await game.event("rescue", "ann", "odo")
    builds.meanwhile = lambda: game.put("/players/ann", name=f"Zelda {'I' * len(builds)}")
    with trio.fail_after(20):
        assert "Zelda I " in (await found(game, "Zelda"))[0]
    assert builds == ["odo"]


async def test_a_search_that_is_outdated_again_and_again_gives_up(game, builds):
    builds.meanwhile = lambda: game.put("/npcs/odo", name="Odo", persona=f"Baker number {len(builds)}.")
    with trio.fail_after(20):
        await game.refused("POST", "/npcs/odo/recall", {"query": "bread", "all": True}, 429)


@pytest.mark.parametrize(("language", "old", "new"), [("en", "Ann", "Zelda"), ("zh", "小满", "阿青")])
async def test_reasons_use_todays_names(game, language, old, new):
    await game.put("", language=language)
    await game.put("/players/ann", name=old)
    await game.event("steal", "ann", "bram", id="theft")
    await game.advance("1d")
    await game.put("/players/ann", name="Interim")
    await game.event("attack", "ann", "mira")
    await game.put("/players/ann", name=new)
    await game.call("PATCH", "/npcs/bram", {"name": "Tobias"})
    shown = [
        await game.bond("bram"),
        await game.bond("mira"),
        await game.put("/npcs/mira/bonds/ann", trust=5),
        await game.get("/npcs/mira/bonds/ann/history"),
        await game.get("/npcs/mira/mind", player="ann"),
    ]
    for each in map(str, shown):
        assert new in each and not any(name in each for name in (old, "Interim", "Bram"))


async def test_former_names_are_erased_with_their_player(game):
    await game.put("/players/ann", name="Zelda")
    await game.http.delete(f"{game.base}/players/ann")
    assert game.stored_with("Zelda", '"Ann"') == []


async def test_a_player_first_known_by_an_account_number_gets_their_name(game):
    await game.event("gift", "76561198000000001", "odo")
    await game.put("/players/76561198000000001", name="Zelda")
    assert "Zelda gave me" in str(await game.bond("odo", "76561198000000001"))


async def test_renaming_a_bystander_changes_no_reason(game):
    await game.put("/npcs/guard", name="Guard")
    await game.event("gift", "ann", "odo", object="the Guard badge")
    await game.call("PATCH", "/npcs/guard", {"name": "Tobias"})
    assert "the Guard badge" in str(await game.bond("odo"))
