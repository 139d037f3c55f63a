"""What is kept, what is marked and what folds away, as a caller sees it."""

import pytest

from support.game import words
from townsfolk.tools.benchmarks.lifetime import live
from townsfolk.world import Settings, open_town

WEIGHTY = [
    "My father died this morning, what do I do?",
    "I can't believe my sister is dead.",
    "我奶奶没了，怎么办？",
    "Will you marry me?",
    "my mother died last night",
    "我妈妈昨晚去世了",
    "They told me the tumour is terminal.",
    "我们家的房子被洪水冲走了。",
]
SLIGHT = [
    "我老婆烦死了",
    "我妈养的花死了",
    "My mother would kill me for this",
    "nice weather",
    "今天天气不错",
    "Did your mother die?",
    "My mother didn't die.",
    "I'm dead tired.",
    "累死我了",
    "So long. And I leave.",
]


async def test_speech_is_scored_in_both_languages(real_game):
    await real_game.send(
        *(
            {"id": text, "kind": "say", "actor": "ann", "target": "odo", "text": text}
            for text in WEIGHTY + SLIGHT
        )
    )
    await real_game.advance("400d")
    kept = [memory for memory in await real_game.memories("odo") if memory["kind"] != "summary"]
    assert [(memory["event"], memory["tier"], memory["clarity"]) for memory in kept] == [
        (text, "long_term", "clear") for text in WEIGHTY
    ]


async def test_a_busy_life_keeps_what_is_weighty_and_little_else(tmp_path, real_embedder):
    async with open_town(Settings(data=tmp_path), real_embedder) as town:
        result = await live(town, days=60, daily=60, people=10, seed=1, advance=lambda _: None)
    assert (result.planted, result.missed, result.wrongly_kept) == (10, (), ())
    assert result.memories < result.events / 10


async def test_importance_admits_at_its_threshold_exactly(game):
    await game.event("insult", "ann", "odo", id="probe")
    weighed = (await game.memory("odo", "probe"))["importance"]
    for actor, threshold, tier in (("p1", weighed, "long_term"), ("p2", weighed + 0.001, "session")):
        await game.put("", rules={"tiers": {"long_term_importance": threshold}})
        await game.event("insult", actor, "odo", id=actor)
        assert (await game.memory("odo", actor))["tier"] == tier


@pytest.mark.parametrize(("emotion", "clarity"), [(0.5, "fuzzy"), (0.501, "clear")])
async def test_an_emotion_above_one_half_keeps_a_memory_clear_for_longer(game, emotion, clarity):
    await game.put("", rules={"kinds": {"gift": {"emotion": emotion}}})
    await game.event("gift", "mira", "odo", id="e1")
    await game.advance("4d")
    assert (await game.memory("odo", "e1"))["clarity"] == clarity


async def test_long_term_memory_takes_no_greeting_persona_or_echo(game):
    await game.put("/npcs/odo", name="Odo", persona="A pedlar whose mother died young.")
    await game.event("rescue", "ann", "odo", id="e1", text="pulled {target} from the avalanche")
    for _ in range(30):
        await game.talk("odo", "Hello! Who are you?")
        await game.talk("odo", "Do you remember the avalanche?")
        await game.talk("odo", "My mother died last night.")
        await game.advance("5h")
    kept = [
        memory["text"]
        for memory in await game.memories("odo", tier="long_term")
        if memory["kind"] != "summary"
    ]
    assert kept == ["Ann pulled me from the avalanche.", "Ann said to me, “My mother died last night.”"]


async def test_who_did_what_to_whom_survives_every_folding(game):
    await game.send(
        *[{"kind": "trade", "actor": "ann", "target": "odo"}] * 3,
        *[{"kind": "greet", "actor": "odo", "target": "ann"}] * 2,
        {"kind": "greet", "actor": "ann", "target": "cy", "witnesses": ["odo"]},
    )
    for wait, period in (
        ("4d", "In the week of 2 March 2026"),
        ("60d", "In March 2026"),
        ("400d", "In 2026"),
    ):
        await game.advance(wait)
        (summary,) = await game.memories("odo")
        told = (
            "Ann came by, traded with me 3 times and greeted Cy. I greeted Ann twice. We were on civil terms."
        )
        assert (summary["text"], summary["tier"], summary["event"]) == (
            f"{period}, {told}",
            "long_term",
            None,
        )
        tallies = [
            (each["who"], each["kind"], each["whom"], each["count"]) for each in summary["summary"]["tallies"]
        ]
        assert tallies == [("ann", "trade", "odo", 3), ("odo", "greet", "ann", 2), ("ann", "greet", "cy", 1)]
    assert await game.memories("bram") == [], "a summary draws on one NPC's memory alone"


async def summary_of(game, about="ann"):
    (text,) = (each["text"] for each in await game.memories("odo", about=about) if each["kind"] == "summary")
    return text


async def test_a_summary_tells_of_gifts_and_themes_but_not_of_what_was_sealed(game):
    await game.event("gift", "ann", "odo", object="a pie", intensity=0.3)
    await game.event("say", "ann", "odo", text="Any news from Zedport?", reading={"theme": "travel"})
    await game.advance("1d")
    await game.event("gift", "ann", "odo", object="a key", intensity=0.3, privacy="sealed")
    await game.advance("4d")
    assert await summary_of(game) == (
        "In the week of 2 March 2026, Ann came by on two days. Ann gave me a gift twice (including a pie). "
        "We talked about a journey. We got on well."
    )


async def test_a_summary_says_whether_a_wrong_was_mended(game):
    for player in ("ann", "cy"):
        await game.event("attack", player, "odo")
        await game.event("greet", player, "odo")
    await game.event("apologize", "cy", "odo")
    await game.advance("60d")
    assert (await summary_of(game)).endswith("There was still something to mend between us.")
    assert (await summary_of(game, "cy")).endswith("We made up in the end.")


async def test_an_erased_name_leaves_the_gifts_in_anothers_summary(game):
    await game.put("/players/zeb", name="Zebulon")
    await game.event("gift", "ann", "odo", object="Zebulon's hat", intensity=0.3)
    await game.advance("4d")
    assert "Zebulon" in await summary_of(game)
    await game.call("DELETE", "/players/zeb")
    assert (await summary_of(game)).endswith("gave me a gift.")


async def test_a_summary_in_chinese(game):
    await game.put("", language="zh")
    for _ in range(5):
        await game.event("gift", "ann", "odo", intensity=0.3)
        await game.advance("1d")
    await game.advance("3d")
    assert [memory["text"] for memory in await game.memories("odo")] == [
        "2026年3月2日那一周，Ann有五天来过。Ann先后5次送了礼物给我。常来常往，相处融洽。"
    ]


async def test_a_story_is_filed_under_who_did_it_and_not_who_told_it(game):
    await game.put("/npcs/bram", name="Bram", traits={"talkativeness": 1})
    await game.event("death", "cy", "ann", id="e1", witnesses=["bram"])
    await game.advance("2d")
    assert [memory["event"] for memory in await game.memories("mira", about="cy")] == ["e1"]
    assert await game.memories("mira", about="bram") == []


async def test_periods_are_cut_at_local_midnight_and_dated_from_when_things_happened(game):
    world = game.other_world("east")
    await world.found_village(timezone="Asia/Shanghai", start="2026-04-20T08:00:00")
    evening = [{"kind": "greet", "actor": "ann", "target": "odo", "at": "2026-03-31T15:59:00Z"}] * 1000
    await world.send(*evening)
    await world.send(*evening[:500], evening[0] | {"at": "2026-03-31T16:00:00Z"})
    await world.advance("1d")
    texts = [memory["text"] for memory in await world.memories("odo")]
    assert texts == [
        "In March 2026, Ann came by and greeted me 1500 times. We were on civil terms.",
        "In the week of 1 April 2026, Ann came by and greeted me.",
    ]


async def test_folded_routine_leaves_human_recall_and_a_line_outlasts_it(game):
    await game.event("trade", "ann", "odo", object="turnips")
    await game.event("say", "ann", "odo", id="line", text="Nice weather")
    await game.advance("47h")
    assert await game.recall("odo", "turnips") and await game.recall("odo", "weather")
    await game.advance("1d")
    assert await game.recall("odo", "turnips") == await game.recall("odo", "weather") == []
    assert [hit["text"] for hit in await game.recall("odo", "weather", mode="verbatim")] == ["Nice weather"]


async def test_a_long_visit_is_summed_up_every_20_exchanges(game):
    counts = []
    for number in range(1, 41):
        await game.event("say", "ann", "odo", text=f"The harvest gave {number} sacks.")
        if number in (19, 20, 39, 40):
            counts.append(
                len(
                    [each for each in await game.memories("odo", tier="session") if each["kind"] == "summary"]
                )
            )
    assert counts == [0, 1, 1, 2]
    await game.advance("5d")
    assert [memory["summary"]["count"] for memory in await game.memories("odo")] == [40]


async def test_an_apology_mends_a_quarrel_but_a_betrayal_only_by_name(game):
    await game.event("attack", "ann", "odo", id="fight", witnesses=["bram"])
    await game.event("attack", "cy", "odo", id="other")
    await game.event("betray", "ann", "odo", id="betrayal")
    before = await game.memory("odo", "fight")
    await game.event("apologize", "ann", "odo", id="sorry")
    await game.advance("28d")
    fight, other, betrayal = [await game.memory("odo", event) for event in ("fight", "other", "betrayal")]
    assert (fight["status"], fight["text"], fight["reasons"][-1]["event"]) == (
        "mended",
        before["text"],
        "sorry",
    )
    assert fight["weight"] < other["weight"] / 3
    assert (other["status"], betrayal["status"], (await game.memory("bram", "fight"))["status"]) == (
        "active",
    ) * 3
    await game.event("apologize", "ann", "odo", cause="betrayal")
    assert (await game.memory("odo", "betrayal"))["status"] == "mended"


async def test_a_rescue_weighs_until_it_is_repaid(game):
    await game.event("rescue", "ann", "odo", id="debt")
    await game.advance("700d")
    full = (await game.memory("odo", "debt"))["weight"]
    await game.event("rescue", "odo", "ann")
    await game.advance("365d")
    assert full > 0.95
    assert (await game.memory("odo", "debt"))["weight"] == pytest.approx(full / 2, abs=0.001)


async def test_a_fight_blurs_while_wariness_of_the_faction_remains(game):
    await game.put("/entities/wolf-1", name="a grey wolf", faction="wolves")
    await game.event("attack", "wolf-1", "odo", id="e1", intensity=0.4, text="bit {target} in the leg")
    await game.advance("200d")
    assert "leg" not in (await game.recall("odo", "bit leg"))[0]["text"]
    assert await game.trust("odo", "wolf-1") < await game.trust("odo", "wolves") < 30


@pytest.mark.parametrize(
    ("event", "trust", "stance", "code"),
    [
        ({"kind": "rescue", "actor": "ann", "target": "odo"}, 25, "agree", "owed"),
        ({"kind": "promise", "actor": "odo", "target": "ann"}, 25, "agree", "owed"),
        ({"kind": "betray", "actor": "ann", "target": "odo"}, 50, "refuse", "wronged"),
    ],
)
async def test_a_heavy_memory_steers_the_stance_and_what_is_brought_up(game, event, trust, stance, code):
    await game.send(event | {"id": "heavy"})
    await game.advance("180d")
    await game.put("/npcs/odo/bonds/ann", trust=trust)
    # An old wrong is not brought up unless the NPC is low.
    raised = [] if code == "wronged" else ["heavy"]
    assert [memory["event"] for memory in (await game.talk("odo", "Hello!"))["recalled"]] == raised
    reply = await game.talk("odo", "Could you lend me a rope?")
    assert (reply["stance"], reply["reasons"][0]["code"], reply["reasons"][0]["event"]) == (
        stance,
        code,
        "heavy",
    )


async def test_half_a_year_on_it_names_its_rescuer_and_not_last_weeks_small_talk(real_game):
    await real_game.event("rescue", "ann", "odo", text="pulled {target} out of the avalanche")
    await real_game.advance("173d")
    await real_game.talk("odo", "Nice weather.", player="cy")
    await real_game.advance("7d")
    assert "Ann pulled me out" in words(
        await real_game.talk("odo", "Who saved you from the avalanche?", player="cy")
    )
    assert (await real_game.talk("odo", "What did I say about the weather?", player="cy"))["recalled"] == []


async def test_the_same_news_retold_is_kept_once(game):
    await game.event(
        "say", "ann", "odo", id="first", text="Bandits murdered my father at the old river crossing."
    )
    await game.advance("200d")
    await game.event(
        "say", "ann", witnesses=["odo"], text="Well, bandits murdered my father at the river crossing."
    )
    await game.event("say", "ann", "odo", id="other", text="My sister died of the fever.")
    assert [memory["event"] for memory in await game.memories("odo", tier="long_term")] == ["first", "other"]
