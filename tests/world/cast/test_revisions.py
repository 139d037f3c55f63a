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


async def test_renaming_and_deleting_are_checked_too_and_a_header_may_name_several(game):
    async def status(method, tag, npc="bram", **body):
        url = f"{game.base}/npcs/{npc}"
        return (
            await game.http.request(method, url, json=body or None, headers={"If-Match": tag})
        ).status_code

    tag = (await game.http.get(f"{game.base}/npcs/bram")).headers["etag"]
    assert await status("PATCH", f'"other", {tag}', name="Abram") == 200
    assert [await status("PATCH", tag, name="Ram"), await status("DELETE", tag)] == [412, 412]
    assert [await status("PUT", "*", npc, name="Ram") for npc in ("bram", "new")] == [200, 412]


async def test_going_back_under_todays_definitions_keeps_each_edit_of_a_tie(game):
    async def ties():
        edges = (await game.get("/graph"))["edges"]
        return {(each["source"], each["target"], each["closeness"], each["label"]) for each in edges}

    await game.put("/saves/mark")
    await game.put("/npcs/bram/ties/odo", closeness=0.4)
    await game.put("/npcs/mira/ties/bram", closeness=0.2, label="rival")
    assert (await game.http.delete(f"{game.base}/npcs/bram/ties/mira")).status_code == 204
    edited = await ties()
    await game.post("/saves/mark/load", keep_definitions=True)
    assert await ties() == edited
