"""A world that sets limits lets go of what is old, and of nothing that it still needs."""

import pytest
import trio

from support.embedders import WordsEmbedder
from support.game import Game, replay_differences, until
from support.remains import remains_in
from townsfolk.world import TownsfolkError

LIMITS = {"journal": "10d", "feed": "5d", "transcript": "20d", "bond_changes": 3}
GREETING = {"id": "greeting", "kind": "greet", "actor": "ann", "target": "odo"}
RESCUE = {"id": "rescue", "kind": "rescue", "actor": "ann", "target": "bram"}
PROMISE = {"id": "promise", "kind": "promise", "actor": "cy", "target": "odo", "object": "a rope"}


@pytest.fixture(autouse=True)
def no_grace(monkeypatch):
    monkeypatch.setenv("TOWNSFOLK_PRUNE_AFTER_SECONDS", "0")


async def limited(game, **limits):
    await game.put("", rules={"retention": limits or LIMITS})


def journalled(game, event):
    live = "SELECT count(*) FROM records JOIN spaces ON space = spaces.id WHERE slot = '' AND key = ?"
    return game.sql(live, f"event/{event}") == [(1,)]


async def pruned(game, event="greeting"):
    async def is_gone():
        return not journalled(game, event)

    await until(is_gone)


async def status_of(game, event):
    return (await game.send(event))["results"][0]["status"]


async def test_by_default_everything_is_kept(game):
    await game.send(GREETING)
    await game.talk("odo", "Nice weather for the geese.")
    await game.advance("3000d")
    assert await status_of(game, GREETING) == "duplicate"
    assert await game.outputs("reply") and await game.recall("odo", "geese", mode="verbatim")
    assert await replay_differences(game) == []


async def test_an_id_is_a_duplicate_for_the_stated_time_and_for_as_long_as_it_matters(either_database, game):
    await limited(game)
    await game.send(GREETING, RESCUE, PROMISE)
    await game.advance("102d")
    await game.event("greet", "ann", "cy", id="unseen")
    await game.send(GREETING | {"id": "later"})
    await game.advance("9d")
    await pruned(game)
    for event in (GREETING | {"id": "later"}, RESCUE, PROMISE):
        assert await status_of(game, event) == "duplicate"
    assert journalled(game, "unseen")
    assert await status_of(game, GREETING) == "applied"
    assert list(await game.knowers("rescue")) == ["bram", "mira"]
    await game.event("promise_kept", promise="promise")
    assert (await game.everything("/npcs/odo/promises"))[0]["status"] == "kept"


async def test_a_trace_names_retention_once_that_may_be_why_an_event_is_gone(game):
    async def refusal():
        return str(await game.call("GET", "/events/unseen/trace", status=404))

    await limited(game, journal="1d")
    assert "retention" not in await refusal()
    await game.event("greet", "ann", "cy", id="unseen")
    await game.advance("3d")
    await pruned(game, "unseen")
    assert "retention" in await refusal()


async def test_an_id_is_not_free_while_an_npc_holds_its_event(game):
    await limited(game, journal="1d")
    await game.event("greet", "ann", "cy", id="unseen")
    await game.event("help", "ann", "odo", id="help")
    await game.talk("odo", "Nice weather for the geese.", id="geese")
    await game.advance("3d")
    await pruned(game, "unseen")
    await game.refused("POST", "/events", {"events": [GREETING | {"id": "help"}]}, 409)
    await game.advance("200d")
    await pruned(game, "help")
    await game.refused("POST", "/npcs/odo/talk", {"id": "geese", "player": "cy", "text": "Hello!"}, 409)


async def test_a_jump_past_the_limits_leaves_real_time_to_retry_and_to_read(tmp_path, monkeypatch):
    grace, sleep, waits = trio.Event(), trio.sleep, []

    async def held(seconds):
        if seconds != 123:
            await sleep(seconds)
            return
        waits.append(seconds)
        # The first is for the world as it was founded.
        if len(waits) > 1:
            await grace.wait()

    async def is_waiting():
        return len(waits) > 1

    monkeypatch.setattr(trio, "sleep", held)
    async with Game.open(tmp_path, WordsEmbedder(), prune_after_seconds=123) as game:
        await game.found_village(rules={"retention": LIMITS})
        await game.talk("odo", "Hello!")
        await game.send(GREETING)
        skipped = await game.post("/clock/advance", by="200d", id="skip")
        await until(is_waiting)
        assert await status_of(game, GREETING) == "duplicate" and await game.outputs("reply")
        grace.set()
        await pruned(game)
        assert await game.post("/clock/advance", by="200d", id="skip") == skipped


async def test_a_future_that_was_left_does_not_stop_the_feeds_pruning(game):
    await game.put("/saves/early")
    await game.advance("300d")
    await game.talk("odo", "Hello!")
    await game.post("/saves/early/load")
    await limited(game, feed="1d")
    await game.talk("odo", "Hello!")
    await game.advance("100d")

    async def is_pruned():
        return not await game.outputs("reply")

    await until(is_pruned)


async def test_erasing_a_thief_whom_nobody_saw_takes_the_loss_too(game):
    await limited(game, journal="1d")
    await game.event("greet", "ann", "cy", id="unseen")
    await game.event("steal", "zorblax", "odo", object="a xylophone", unnoticed=True)
    await game.advance("200d")
    await pruned(game, "unseen")
    assert game.stored_with("xylophone")
    await game.call("DELETE", "/players/zorblax")
    assert not game.stored_with("xylophone")


async def test_a_journal_too_short_for_a_retry_is_refused(game):
    faults = await game.refused("PUT", "", {"rules": {"retention": {"journal": "1h"}}})
    assert "1d or more" in str(faults)


async def test_a_save_keeps_what_the_live_world_has_let_go(either_database, game):
    await limited(game)
    await game.send(GREETING, RESCUE)
    await game.talk("odo", "Nice weather for the geese.")
    before = await game.state()
    await game.put("/saves/early")
    await game.advance("200d")
    await pruned(game)
    await game.post("/saves/early/load")
    assert await game.state() == before
    assert await status_of(game, GREETING) == "duplicate"
    assert await game.recall("odo", "geese", mode="verbatim")


async def test_long_term_memory_and_the_audit_are_as_in_a_world_that_keeps_all(game):
    whole = game.other_world("whole")
    await whole.found_village()
    await limited(game, journal="1d", feed="1d", transcript="1d", bond_changes=1)
    seen = []
    for world in (whole, game):
        await world.event("greet", "ann", "cy", id="unseen")
        await world.send(GREETING, RESCUE, PROMISE, RESCUE | {"id": "theft", "kind": "steal", "actor": "cy"})
        await world.talk("odo", "My mother died last night.", id="grief")
        await world.talk("odo", "Nice weather for the geese.", id="geese")
        await world.event("insult", "cy", "mira", id="insult")
        await world.advance("60d")
        if world is game:
            await pruned(game, "unseen")
        audit = await world.post("/audits", month="2026-03")
        memories = [await world.memories(npc, tier="long_term") for npc in ("bram", "mira", "odo")]
        seen.append((memories, {name: audit[name] for name in audit.keys() - {"id", "world"}}))
    assert seen[0] == seen[1] and all(seen[0][0]) and seen[0][1]["rows"]


async def test_only_lines_that_have_faded_leave_the_transcript(game):
    await limited(game)
    await game.talk("odo", "Nice weather for the geese.")
    await game.talk("odo", "My name is Annabel.")
    await game.advance("100d")
    await game.talk("odo", "Nice weather for the ducks.")
    await game.advance("5d")
    kept = " ".join(line["text"] for line in await game.everything("/npcs/odo/transcript", player="ann"))
    assert ("geese" in kept, "Annabel" in kept, "ducks" in kept) == (False, True, True)


async def test_a_bond_keeps_its_latest_changes_and_its_value(game):
    whole = game.other_world("whole")
    await whole.found_village()
    await limited(game)
    for world in (whole, game):
        await world.send(*(RESCUE | {"id": f"e{number}", "kind": "insult"} for number in range(8)))
    changes = [await world.everything("/npcs/bram/bonds/ann/history") for world in (whole, game)]
    assert len(changes[0]) > 3 and changes[1] == changes[0][-3:]
    assert await game.trust("bram") == await whole.trust("bram")


async def test_a_reader_that_fell_behind_the_feed_is_told_where_to_go_on(either_database, game):
    await limited(game)
    for _ in range(3):
        await game.talk("odo", "Hello!")
    last = (await game.outputs())[-1]["seq"]
    await game.advance("6d")
    await game.talk("odo", "Hello!", id="recent")

    async def is_pruned():
        return (await game.outputs())[0]["seq"] > last

    await until(is_pruned)
    assert [each["in_reply_to"] for each in await game.outputs("reply")] == ["recent"]
    assert "Go on from" in (await game.refused("GET", "/outputs", status=409, after=1))[""]


async def test_a_pruned_world_says_why_it_cannot_be_replayed(game):
    await limited(game)
    await game.send(GREETING)
    await game.advance("111d")
    await pruned(game)
    with pytest.raises(TownsfolkError, match=r"retention\.journal"):
        await replay_differences(game)


async def test_a_player_whose_events_have_left_the_journal_is_still_erased_whole(game):
    await limited(game, journal="1d")
    await game.put("/players/zorblax", name="Zorblax")
    await game.send(GREETING)
    await game.event("help", "zorblax", "bram", object="a quetzal feather", witnesses=["odo"])
    await game.talk("bram", "I keep a marmoset.", player="zorblax")
    await game.advance("102d")
    await pruned(game)
    traces = (b"zorblax", b"quetzal", b"marmoset")
    assert all(each in remains_in(game.folder) for each in traces)
    await game.call("DELETE", "/players/zorblax")
    remains = remains_in(game.folder)
    assert [each for each in traces if each in remains] == []


async def test_the_space_goes_back_to_the_disk(tmp_path):
    async with Game.open(tmp_path, WordsEmbedder()) as game:
        await game.found_village()
        await game.send(GREETING, *(GREETING | {"id": f"e{number}"} for number in range(999)))
        await game.advance("110d")
        game.sql("PRAGMA wal_checkpoint")
        ((before,),) = game.sql("PRAGMA page_count")

        async def has_shrunk():
            return game.file.stat().st_size < before * 4096 / 2

        assert not await has_shrunk()
        await limited(game)
        await until(has_shrunk)
