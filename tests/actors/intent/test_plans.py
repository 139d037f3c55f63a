"""Steps that an NPC takes by itself."""

import pytest

from support.game import words
from support.plans import DEED, RICH, THEFT, deeds, planner, step_of

GIFT = {"id": "gift", "do": {"kind": "gift", "target": "bram"}}


def timers(game):
    return game.sql("SELECT count(*) FROM records WHERE shelf = 'timer' AND key LIKE '%try_step%'")[0][0]


async def at_the_inn(game, *npcs, **spec):
    for npc in npcs:
        await game.put(f"/npcs/{npc}", name=npc.title(), place="inn", **spec)


async def test_a_step_is_an_ordinary_event_that_those_who_are_there_see(game):
    await at_the_inn(game, "mira", traits={"talkativeness": 0})
    await game.put("/npcs/far", name="Far", place="mill")
    await game.put("/players/ann", place="inn")
    await planner(game, THEFT | {"meets_want": True}, place="inn")
    await game.advance("4h")
    (deed,) = await game.outputs("deed")
    assert {name: deed[name] for name in ("npc", "kind", "target", "event", "want", "step", "witnesses")} == {
        "npc": "odo",
        "kind": "steal",
        "target": "bram",
        "event": DEED,
        "want": RICH,
        "step": "theft",
        "witnesses": ["ann", "mira"],
    }
    assert RICH in deed["reason"]["text"]
    assert {npc: each["how"] for npc, each in (await game.knowers(DEED)).items()} == {
        "odo": "lived",
        "mira": "witnessed",
    }
    assert await game.trust("mira", "odo") < 30 == await game.trust("bram", "odo")
    assert (await game.get("/npcs/odo/mind"))["wants"] == []
    assert [each["id"] for each in await game.everything("/events")] == [DEED]
    audit = await game.post("/audits", month="2026-03")
    assert "no_source" not in str(audit["flags"])


async def test_it_goes_by_what_it_has_heard_though_that_is_false(game):
    ties = {"odo": {"closeness": 1}, "bram": {"closeness": 0}}
    liar = {"wants": ["ruin Bram"], "honesty": 0}
    await game.put("/npcs/liar", name="Liar", intent=liar, ties=ties, traits={"talkativeness": 1})
    scold = {
        "id": "scold",
        "do": {"kind": "insult", "target": "{who}"},
        "when": {"remembers": {"kind": "steal"}},
    }
    await planner(game, scold)
    await game.advance("30d")
    assert (await step_of(game, "scold"))["reason"]["text"] == "Its `remembers` does not hold"
    assert timers(game) == 0
    await game.event("steal", "ann", "cy", id="theft", witnesses=["liar"])
    await game.advance("1d")
    (deed,) = await game.outputs("deed")
    assert deed["target"] == "bram" and "Liar says Bram stole" in deed["reason"]["text"]
    assert (await game.memory("bram", deed["event"]))["cause"] == "theft"
    assert timers(game) == 0


async def test_a_fact_that_it_is_given_sets_a_step_off_and_one_that_changes_calls_it_off(game):
    when = {"fact": {"about": "gate", "key": "open"}}
    await planner(game, GIFT | {"when": when, "delay": "2d"})
    await game.put("/npcs/odo/facts/gate/open", value=True)
    await game.advance("1d")
    await game.put("/npcs/odo/facts/gate/open", value=False)
    await game.advance("5d")
    await game.put("/npcs/odo/facts/gate/open", value=True)
    await game.advance("47h")
    assert await deeds(game) == []
    await game.advance("5h")
    assert await deeds(game, "step") == [("gift",)]


async def test_it_takes_the_one_half_hour_of_the_week_in_which_it_is_alone(game):
    away = {"start": "03:00", "end": "03:30", "days": ["Thursday"], "place": "yard"}
    await at_the_inn(game, "mira", schedule=[away])
    await planner(game, THEFT | {"when": {"alone": True}}, place="inn")
    await game.advance("7d")
    ((at, witnesses),) = await deeds(game, "at", "witnesses")
    assert "2026-03-05T03:00" <= at < "2026-03-05T03:30" and witnesses == []


async def test_a_player_who_stands_guard_keeps_it_from_being_alone(game):
    await game.put("/players/ann", place="inn")
    await planner(game, THEFT | {"when": {"without": "ann"}}, place="inn")
    await game.advance("5d")
    assert await deeds(game) == []
    await game.put("/players/ann", place=None)
    await game.advance("1d")
    assert await deeds(game, "step") == [("theft",)]


async def test_steps_follow_each_other_as_often_as_they_may(game):
    thanks = {
        "id": "brag",
        "do": {"kind": "say", "target": "mira", "text": "I gave him one."},
        "after": "gift",
    }
    await planner(game, thanks, GIFT | {"times": 3, "every": "2d"})
    await game.advance("30d")
    done = await deeds(game, "event", "at")
    assert [event for event, _ in done] == [
        "deed:odo:gift",
        "deed:odo:brag",
        "deed:odo:gift:2",
        "deed:odo:gift:3",
    ]
    assert [at[8:10] for _, at in done] == ["02", "02", "04", "06"]
    assert "I gave him one." in str(await game.everything("/npcs/mira/transcript"))


async def test_a_want_that_ends_drops_its_plan(game):
    point = {"want": RICH, "on": {"kind": "gift"}}
    await planner(game, THEFT | {"delay": "1d"}, intent={"turning_points": [point]})
    await game.event("gift", "ann", "odo")
    await game.advance("5d")
    assert await deeds(game) == [] and (await step_of(game, "theft"))["status"] == "dropped"


@pytest.mark.parametrize(
    ("intent", "code"),
    [({"honesty": 0.9}, "step_too_honest"), ({"fears": ["a cursed purse", "purses"]}, "step_feared")],
)
async def test_honesty_or_a_fear_holds_a_step_back_unless_it_is_bold(game, intent, code):
    await planner(game, THEFT, intent=intent)
    await game.advance("10d")
    (held,) = await game.outputs("step")
    assert (held["status"], held["reason"]["code"]) == ("held_back", code)
    assert await deeds(game) == [] and timers(game) == 0
    await planner(game, THEFT | {"bold": True}, intent=intent)
    await game.advance("1d")
    assert await deeds(game, "step") == [("theft",)]


@pytest.mark.parametrize("fear", ["being caught", "Mira", "被抓住"])
async def test_a_fear_holds_it_back_only_while_it_is_watched(game, fear):
    await at_the_inn(
        game, "mira", schedule=[{"start": "20:00", "end": "21:00", "days": "sat", "place": "yard"}]
    )
    await planner(game, THEFT, intent={"fears": [fear]}, place="inn")
    await game.advance("7d")
    assert [each["reason"]["code"] for each in await game.outputs("step")] == ["step_watched"]
    assert [at[:13] for (at,) in await deeds(game, "at")] == ["2026-03-07T20"]


async def test_a_step_waits_for_the_game_which_may_put_it_off_and_then_allow_it(game):
    await planner(game, GIFT | {"confirm": True})
    await game.refused("POST", "/npcs/odo/steps/gift", {"allow": True}, 409)
    await game.advance("9d")
    assert [each["status"] for each in await game.outputs("step")] == ["pending"] and timers(game) == 0
    await game.post("/npcs/odo/steps/gift", allow=False, retry_in="2d")
    await game.advance("47h")
    assert (await step_of(game, "gift"))["status"] == "ready"
    await game.advance("1d")
    assert await deeds(game) == []
    for _ in range(2):
        assert (await game.post("/npcs/odo/steps/gift", allow=True, id="a1"))["status"] == "done"
    assert await deeds(game, "step") == [("gift",)] and await game.memory("bram", "deed:odo:gift")
    assert "'gift'" in (await game.refused("POST", "/npcs/odo/steps/gif", {"allow": True}, 404))[""]


async def test_a_step_that_the_game_refuses_is_given_up(game):
    await planner(game, GIFT | {"confirm": True})
    await game.advance("1d")
    await game.post("/npcs/odo/steps/gift", allow=False)
    await planner(game, GIFT | {"confirm": True})
    await game.advance("30d")
    assert [each["status"] for each in await game.outputs("step")] == ["pending", "refused"]


async def test_a_planned_killing_kills_once(game):
    kill = {"id": "kill", "do": {"kind": "death", "target": "bram"}, "times": 2, "unnoticed": True}
    await planner(game, kill)
    await game.advance("5d")
    assert len(await deeds(game)) == 1 and not (await game.get("/npcs/bram"))["alive"]
    assert (await step_of(game, "kill"))["reason"]["code"] == "step_gone"


async def test_two_plans_that_set_each_other_off_stay_within_bounds(game):
    def retort(to, **when):
        return {
            "id": "retort",
            "do": {"kind": "insult", "target": to},
            "times": 1000,
            "every": "1s",
            "when": when,
        }

    await game.put("", rules={"plans": {"hesitation": "0s"}})
    await planner(game, retort("bram"))
    await planner(game, retort("odo", remembers={"kind": "insult", "actor": "odo"}), npc="bram")
    await game.advance("63h")
    assert len(await deeds(game)) == 2 * 10 * 3
    await planner(game, retort("bram") | {"times": 31})
    await planner(game, retort("odo") | {"times": 31}, npc="bram")
    await game.advance("3000d")
    assert len(await deeds(game)) == 62 and timers(game) == 0


async def test_a_thief_tells_no_player_of_its_own_theft(game):
    hidden = {"about": "purse", "key": "hidden", "value": "in the loft"}
    await planner(game, THEFT | {"do": THEFT["do"] | {"facts": [hidden]}})
    await game.advance("4h")
    await game.put("/npcs/odo/bonds/ann", trust=100)
    for question in ("What is the news?", "Who stole the purse?", "What have you been up to?"):
        assert "purse" not in words(await game.talk("odo", question))
    assert not any(
        each["kind"] == "steal" for each in await game.recall("odo", "stole a purse", player="ann")
    )
    assert "loft" not in str(await game.brief("odo", "Where is the purse hidden?"))


async def test_no_plan_makes_love_to_a_minor(game):
    await game.put("/players/kit", minor=True)
    await planner(game, {"id": "woo", "do": {"kind": "say", "target": "kit", "text": "Kiss me, my darling."}})
    await game.advance("2d")
    assert await deeds(game) == [] and (await step_of(game, "woo"))["reason"]["code"] == "step_unfit"


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"do": {"kind": "stael", "target": "bram"}}, "Did you mean 'steal'"),
        ({"do": {"kind": "steal"}}, "needs its target"),
        ({"do": {"kind": "steal", "target": "odo"}}, "the NPC itself"),
        ({"do": {"kind": "steal", "target": "{who}"}}, "when.remembers"),
        ({"do": {"kind": "say"}}, "words spoken"),
        ({"do": {"kind": "promise_kept", "target": "bram"}}, "cannot be planned"),
        ({"when": {"remembers": {"kind": "stael"}}}, "Did you mean 'steal'"),
        ({"when": {"days": ["someday"]}}, "'mon'"),
        ({"after": "gift"}, "wait for each other"),
        ({"after": "gfit"}, "Use one of: gift"),
        ({"times": 10**6}, "1000"),
        ({"quest": {}, "confirm": True}, "asked in talk"),
    ],
)
async def test_a_step_that_could_never_be_done_is_refused(game, step, message):
    intent = {"wants": [RICH], "plans": [{"want": RICH, "steps": [GIFT | step]}]}
    assert message in (await game.refused("PUT", "/npcs/odo", {"name": "Odo", "intent": intent}))[""]


async def test_a_step_that_waits_for_a_player_is_done_as_they_come_in(game):
    await planner(
        game, {"id": "hail", "do": {"kind": "greet", "target": "ann"}, "when": {"with": "ann"}}, place="inn"
    )
    await game.advance("1h")
    await game.put("/players/ann", place="inn")
    await game.advance("2m")
    assert await deeds(game, "target") == [("ann",)]


async def test_a_step_sees_its_chance_when_the_game_moves_an_npc(game):
    await at_the_inn(game, "bram")
    await planner(game, THEFT | {"when": {"without": "bram"}}, place="inn")
    await game.advance("1h")
    await game.put("/npcs/bram", name="Bram", place="mill")
    await game.advance("4h")
    assert await deeds(game, "step") == [("theft",)]


async def test_the_game_is_asked_again_about_a_step_that_has_changed(game):
    await planner(game, GIFT | {"confirm": True})
    await game.advance("4h")
    await planner(game, GIFT | {"confirm": True, "do": {"kind": "death", "target": "bram"}})
    await game.refused("POST", "/npcs/odo/steps/gift", {"allow": True}, 409)
    await game.advance("4h")
    asked = [(each["status"], each["kind"]) for each in await game.outputs("step")]
    assert asked == [("pending", "gift"), ("waiting", "death"), ("pending", "death")]
    await planner(game, GIFT)
    await game.advance("4h")
    assert await deeds(game, "kind") == [("gift",)]


async def test_a_keepsake_does_not_confess_to_the_victim(game):
    await planner(
        game, THEFT | {"do": THEFT["do"] | {"target": "ann"}}, companion={"keepsake": True, "diary": True}
    )
    await game.talk("odo", "Hello!")
    await game.advance("47d")
    assert await deeds(game) and "stole" not in str(await game.get("/npcs/odo/keepsakes/ann"))


async def test_slips_in_a_plan_and_a_deeds_id_are_pointed_out(game):
    assert "'hael'" in (await planner(game, THEFT | {"when": {"without": "hael"}}))["warnings"][0]
    event = {"id": DEED, "kind": "gift", "actor": "ann", "target": "bram"}
    assert "own deed" in (await game.refused("POST", "/events", {"events": [event]}))["events[0].id"]
