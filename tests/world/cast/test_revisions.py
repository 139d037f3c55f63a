"""Two who edit one definition, and removing a tie."""

import pytest

from support.game import replay_differences


@pytest.mark.parametrize("path", ["/npcs/bram", "/entities/axe"])
async def test_a_caller_who_asks_is_told_of_a_change_since_it_read(game, path):
    async def put(name, **headers):
        return await game.http.put(game.base + path, json={"name": name}, headers=headers)

    await put("First")
    read = {"If-Match": (await game.http.get(game.base + path)).headers["ETag"]}
    await game.event("gift", "ann", "bram")
    await game.put("/npcs/bram/ties/odo", closeness=0.3)
    second = await put("Second", **read)
    assert [second.status_code, (await put("Third", **read)).status_code] == [200, 412]
    assert (await game.get(path))["name"] == "Second"
    assert (await put("Third", **{"If-Match": f"W/{second.headers['ETag']}"})).status_code == 200
    assert (await put("Fourth", **{"If-None-Match": "*"})).status_code == 412
    assert (await put("Fourth")).status_code == 200


async def test_a_removed_tie_carries_no_more_news_and_stays_removed(game):
    await game.event("rescue", "ann", "bram", id="e1")
    assert (await game.http.delete(f"{game.base}/npcs/bram/ties/mira")).status_code == 204
    await game.refused("DELETE", "/npcs/bram/ties/mira", status=404)
    assert (await game.call("PATCH", "/npcs/bram", {"place": "inn"}))["ties"] == {}
    await game.advance("3d")
    assert await game.memory("mira", "e1") is None and await game.trust("bram", "mira") > 50
    assert not await replay_differences(game)
