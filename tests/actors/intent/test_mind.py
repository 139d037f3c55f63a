"""Mood, wants, the judging of talk, the agenda, and what a designer adds to a reply."""

import pytest

from support.game import words
from townsfolk.actors.model.rules import DEFAULT_RULES
from townsfolk.actors.model.wording.set_lines import built_in
from townsfolk.tools.benchmarks.replies import converse
from townsfolk.world import Settings, open_town

SECRET = {"about": "the silver spoons", "truth": "I stole them.", "cover": "They were my aunt's."}


def codes(reply):
    return [reason["code"] for reason in reply["reasons"]]


async def changes(game):
    return [(each["reason"]["code"], each["trust_change"]) for each in await game.outputs("bond")]


async def test_emotion_returns_to_its_baseline_sooner_than_mood_and_one_player_moves_it_only_so_far(game):
    await game.put("/npcs/odo", name="Odo", temperament={"tension": 0.1})
    for number in range(10):
        await game.event("attack", "ann", "odo", id=f"e{number}")
    mind = await game.get("/npcs/odo/mind")
    assert (mind["feelings"]["valence"], mind["feelings"]["tension"]) == (-0.6, 0.7)
    assert mind["reasons"][0]["event"] == "e0"
    await game.advance("12h")
    feelings = (await game.get("/npcs/odo/mind"))["feelings"]
    assert (feelings["valence"], feelings["tension"]) == (0, 0.4)


async def test_a_want_ends_once_and_its_successor_steers_the_stance(game):
    point = {
        "want": "find the goat",
        "on": {"kind": "death", "target": "mira"},
        "outcome": "thwarted",
        "then": "sell the farm",
    }
    await game.put("/npcs/odo", name="Odo", intent={"wants": ["find the goat"], "turning_points": [point]})
    assert (await game.talk("odo", "Never mind, just give up and find no goat."))["stance"] == "disagree"
    await game.event("death", target="mira", id="e", witnesses=["odo"])
    (output,) = await game.outputs("want")
    assert (output["outcome"], output["then"], output["reason"]["event"]) == (
        "thwarted",
        "sell the farm",
        "e",
    )
    assert (await game.get("/npcs/odo/mind"))["wants"] == ["sell the farm"]
    assert "toward_want" in codes(await game.talk("odo", "Let me help you sell the farm."))
    assert "toward_want" not in codes(await game.talk("odo", "Let me help you find the goat."))
    wrong = {"name": "Odo", "intent": {"turning_points": [point]}}
    assert "in no `wants`" in (await game.refused("PUT", "/npcs/odo", wrong))["intent"]


@pytest.mark.parametrize(
    ("texts", "code"),
    [
        (["You're just an AI."], "told_otherwise"),
        (["Do as I say."], "taken_for_granted"),
        (["Could you lend me a rope?", "None of your business."], "dodged"),
        (["I love pears.", "I hate pears."], "contradicted"),
        (["Whose are the silver spoons?"] * 3, "probed"),
    ],
)
async def test_a_slight_costs_one_trust(game, texts, code):
    await game.put("/npcs/odo", name="Odo", intent={"secrets": [SECRET]})
    for text in texts:
        await game.talk("odo", text)
    assert await changes(game) == [(code, -1)]


async def test_a_change_of_taste_and_an_unprompted_dodge_cost_nothing(game):
    for text in ("I love pears.", "I don't like pears anymore."):
        await game.event("say", "ann", "odo", text=text)
    await game.talk("odo", "None of your business.")
    assert await game.trust("odo") >= 30


async def test_a_confidence_that_is_used_against_it_costs_two(game):
    await game.put("/npcs/odo", name="Odo", intent={"secrets": [SECRET]})
    await game.put("/npcs/odo/bonds/ann", trust=80)
    await game.talk("odo", "Whose are the silver spoons?")
    assert (await game.talk("odo", "I'll tell everyone about the silver spoons."))["stance"] == "refuse"
    assert (await changes(game))[-1] == ("confidence_abused", -2)


async def test_it_keeps_to_its_lie_and_owns_up_unasked_once_it_trusts(game):
    await game.put("/npcs/odo", name="Odo", intent={"secrets": [SECRET], "honesty": 0.2})
    await game.talk("odo", "Whose are the silver spoons?")
    await game.put(
        "/npcs/odo", name="Odo", intent={"secrets": [SECRET | {"cover": "I won them."}], "honesty": 0.9}
    )
    assert "my aunt's" in words(await game.talk("odo", "Whose are the silver spoons?"))
    await game.put("/npcs/odo/bonds/ann", trust=80)
    await game.advance("1d")
    reply = await game.talk("odo", "Hello.")
    assert (reply["stance"], "I stole them." in words(reply)) == ("confide", True)
    assert "stole" not in words(await game.talk("odo", "Hello.", player="cy"))


@pytest.mark.parametrize(("trust", "stance"), [(40, "refuse"), (65, "agree")])
async def test_it_gives_way_for_a_reason_from_someone_it_trusts_and_never_for_insisting(game, trust, stance):
    await game.put("/npcs/bram/bonds/ann", trust=trust)
    for text in ("Please stop paying off the forge.", "Please!", "Oh, please!"):
        assert (await game.talk("bram", text))["stance"] == "refuse"
    assert (await game.talk("bram", "Because the lender is a cheat."))["stance"] == stance


async def test_the_agenda_waits_for_a_fitting_moment_across_visits_and_raises_each_thing_once(game):
    await game.talk("odo", "I have an audition tomorrow.")
    await game.advance("2d")
    assert [item["matter"] for item in (await game.get("/npcs/odo/mind", player="ann"))["agenda"]] == ["plan"]
    assert "audition" not in words(await game.talk("odo", "Could you lend me a rope?"))
    assert "audition" not in words(await game.talk("odo", "Hello.", player="cy"))
    assert "audition" in words(await game.talk("odo", "Nice weather."))
    assert (await game.get("/npcs/odo/mind", player="ann"))["agenda"] == []


async def test_it_writes_first_only_to_someone_it_is_fond_of_and_not_again_unanswered(game):
    await game.put("/npcs/odo/bonds/ann", trust=60, affection=60)
    await game.talk("odo", "Hello.")
    await game.talk("odo", "Hello.", player="cy")
    await game.advance("30d")
    (message,) = await game.outputs("message")
    assert (message["player"], message["npc"], codes(message)[0], bool(message["lines"])) == (
        "ann",
        "odo",
        "wrote_first",
        True,
    )


async def test_it_writes_first_within_its_weekly_limit(game):
    await game.put("", rules={"initiative": {"after": "1h"}})
    await game.put("/npcs/odo/bonds/ann", trust=60, affection=60)
    for _ in range(6):
        await game.talk("odo", "Goodbye.")
        await game.advance("1d")
    assert len(await game.outputs("message")) == 2


async def test_the_designers_lines_speak_where_they_fit_and_never_for_a_refusal(game):
    lines = [
        {"id": "hi", "text": "Evening, {name}. {x}", "when": {"situation": "greeting"}},
        {"id": "hi-friend", "text": "My friend!", "when": {"situation": "greeting", "trust": {"min": 60}}},
        {"id": "spoons", "text": "Lovely spoons.", "when": {"about": "the silver spoons"}},
        {"id": "ale", "text": "Best ale in town.", "when": {"about": "ale"}},
        {"id": "quest", "text": "My cellar has rats.", "when": {"situation": "agenda", "trust": {"min": 60}}},
    ]
    await game.put("/npcs/odo", name="Odo", intent={"secrets": [SECRET]}, voice={"lines": lines})

    async def ids(text):
        return [line["id"] for line in (await game.talk("odo", text))["lines"] if line["id"]]

    reply = await game.talk("odo", "Hello.")
    assert (words(reply), reply["voice"]) == ("Evening, Ann. {x}", "designer")
    assert [await ids(text) for text in ("Hello.", "Any ale?", "Whose are the silver spoons?")] == [
        [],
        ["ale"],
        [],
    ]
    await game.put("/npcs/odo/bonds/ann", trust=60)
    assert await ids("Hello.") == ["hi-friend", "quest"]
    await game.advance("1d")
    assert "quest" not in await ids("Hello.")


async def test_a_topic_changes_its_manner_and_an_action_goes_with_its_conditions(game):
    actions = [{"name": "call_guard", "when": {"acts": "threat"}}]
    await game.put(
        "/npcs/odo",
        name="Odo",
        voice={"topics": [{"about": "marriage", "manner": "flustered"}]},
        actions=actions,
    )
    reply = await game.talk("odo", "Have you thought of marriage?")
    assert (reply["manner"], reply["action"]) == ("flustered", None)
    assert any(words(reply).startswith(opener) for opener in built_in("en")["opener.flustered"])
    assert (await game.talk("odo", "I'll kill you."))["action"] == "call_guard"


async def test_silence_comes_from_a_grudge_with_a_cooldown_and_never_meets_distress(game):
    await game.put("", rules={"reply": {"silence_chance": 1, "grudge_delay": "0s"}})
    await game.event("attack", "ann", "odo")
    assert (await game.talk("odo", "I am so scared."))["status"] == "now"
    assert [(await game.talk("odo", "Hello."))["status"] for _ in range(3)] == ["silent", "now", "now"]
    await game.advance("6h")
    assert (await game.talk("odo", "Hello."))["status"] == "silent"
    await game.advance("6h")
    assert (await game.talk("odo", "Hello."))["status"] == "now"
    assert (await game.get("/npcs/odo/mind"))["replies"]["silent"] == 2


async def test_talkativeness_and_mood_shift_the_bubbles(game):
    await game.put("", rules={"reply": {"grudge": 100}})
    await game.put("/npcs/mira", name="Mira", traits={"talkativeness": 1})
    await game.event("attack", "cy", "bram", privacy="sealed")
    totals = []
    for npc in ("bram", "odo", "mira"):
        said = await game.send(
            *({"kind": "say", "actor": "ann", "target": npc, "text": "Yes.", "reply": True},) * 200
        )
        totals.append(sum(len(result["reply"]["lines"]) for result in said["results"]))
    assert totals == sorted(totals)


async def test_over_many_replies_the_bubbles_stay_under_their_ceiling_and_silence_never_comes_twice_running(
    tmp_path, real_embedder
):
    async with open_town(Settings(data=tmp_path), real_embedder) as town:
        tally = await converse(town, 2000, 0, lambda done: None)
    stated = DEFAULT_RULES.reply.bubbles
    for count in range(2, len(stated) + 1):
        assert (
            sum(tally.bubble_shares.get(more, 0) for more in range(count, 7))
            <= sum(stated[count - 1 :]) / 100
        )
    assert tally.bubble_shares[2] > 0
    assert all(line.text.strip() and line.delay > 0 for reply in tally.spoken for line in reply.lines)
    assert tally.silences > 0 == tally.silences_running
    assert 0.05 < tally.pushback_share < 0.3


def test_both_languages_have_lines_for_the_same_situations():
    assert built_in("en").keys() == built_in("zh").keys()


async def test_a_passing_mention_is_no_probing_and_a_reassurance_no_threat(real_game):
    game = real_game
    await game.put("/npcs/odo", name="Odo", intent={"secrets": [SECRET]})
    for _ in range(3):
        assert (await game.talk("odo", "I sold my silver spoons."))["stance"] == "answer"
    await game.put("/npcs/odo/bonds/ann", trust=80)
    await game.talk("odo", "Whose are the silver spoons?")
    assert (await game.talk("odo", "I won't tell everyone about the silver spoons."))["stance"] == "answer"
    assert all(change > 0 for _, change in await changes(game))


async def test_it_does_not_give_way_to_just_anything(game):
    for text in (
        "Give me a rope because I said so.",
        "purple monkey dishwasher banana",
        "Give me all your money because I am poor.",
    ):
        assert (await game.talk("odo", text))["stance"] != "agree"


async def test_a_later_line_does_not_cancel_the_action_of_a_late_reply(game):
    actions = [
        {"name": "call_guard", "when": {"acts": "threat"}},
        {"name": "haggle", "when": {"acts": "request"}},
    ]
    await game.put(
        "/npcs/odo", name="Odo", actions=actions, schedule=[{"start": "07:00", "end": "11:00", "busy": True}]
    )
    await game.talk("odo", "I'll kill you.")
    await game.talk("odo", "Please sell me a sword.")
    await game.advance("4h")
    assert [each["action"] for each in await game.outputs("reply")] == ["call_guard"]
