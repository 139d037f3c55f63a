"""Deeds that their target does not notice, the suspicion that follows, and silence."""

import pytest

from support.game import words
from support.plans import codes

PLEA, BRIBE = {"acts": ["hush"]}, {"acts": ["hush", "bribe"]}


async def theft(game, actor="ann", target="odo", **fields):
    fields = {"id": "theft", "object": "a purse", "unnoticed": True, "witnesses": ["nell"]} | fields
    await game.event("steal", actor, target, **fields)


async def witness(game, discretion=1, honesty=0.3, ties=None):
    await game.put(
        "/npcs/nell",
        name="Nell",
        intent={"honesty": honesty},
        traits={"talkativeness": 1, "discretion": discretion},
        ties=ties or {"mira": {"closeness": 1}},
        rules={"reply": {"grudge_delay": "0s"}},
    )


async def suspects(game):
    return [(each["suspect"], each["reason"]["code"]) for each in await game.outputs("suspicion")]


async def test_a_victim_does_not_perceive_it_even_in_the_audience_and_finds_the_loss_later(game):
    await game.put("/npcs/odo", name="Odo", place="inn")
    await theft(game, witnesses=["odo"], audience="inn")
    assert await game.memories("odo") == []
    await game.advance("1d")
    assert [each["text"] for each in await game.memories("odo")] == ["I found a purse gone."]
    assert await game.knowers("theft") == {} and await game.trust("odo") == 30
    assert await suspects(game) == [(None, "suspects_nobody")]
    assert "found a purse gone" in words(await game.talk("odo", "Who stole the purse?", player="cy"))


async def test_a_witness_tells_the_victim_who_takes_it_to_heart(game):
    await witness(game, honesty=1, ties={"odo": {"closeness": 1}})
    await theft(game)
    await game.advance("1d")
    told = await game.memory("odo", "theft")
    assert (told["text"], told["tier"]) == ("Nell says Ann stole a purse from me.", "long_term")
    assert await suspects(game) == [("ann", "suspects_by_word")]


async def test_it_suspects_a_known_thief_until_it_hears_better(game):
    await game.event("steal", "cy", "bram", witnesses=["odo"])
    before = await game.trust("odo", "cy")
    await witness(game, honesty=1, ties={"odo": {"closeness": 0.45}})
    await game.put("/npcs/odo", name="Odo", rules={"secrets": {"found_after": "1m"}})
    await theft(game)
    await game.advance("5m")
    assert await game.trust("odo", "cy") == before - 8
    assert "suspect Cy" in words(await game.talk("odo", "Who stole the purse?", player="dee"))
    await game.advance("3d")
    assert await suspects(game) == [("cy", "suspects_by_repute"), ("ann", "suspects_by_word")]
    assert await game.trust("odo", "cy") == pytest.approx(before)
    assert "Cy" not in words(await game.talk("odo", "Who stole the purse?", player="dee"))


async def test_the_game_may_say_when_it_is_found(game):
    await witness(game)
    await theft(game)
    await game.event("find_loss", target="odo", object="a purse", cause="theft")
    await game.advance("3d")
    assert await suspects(game) == [(None, "suspects_nobody")]


async def test_unnoticed_needs_a_target(game):
    faults = await game.refused(
        "POST", "/events", {"events": [{"id": "e", "kind": "observe", "unnoticed": True}]}
    )
    assert "needs a target" in faults["events[0].unnoticed"]


@pytest.mark.parametrize("reading", [PLEA, BRIBE])
async def test_silence_once_agreed_to_is_a_promise_that_holds_back_gossip(game, reading):
    await witness(game)
    await theft(game)
    reply = await game.talk("nell", "You saw nothing.", id="plea", reading=reading)
    assert reply["stance"] == "agree" and "silence_promised" in codes(reply)
    await game.talk("nell", "You saw nothing.", reading=reading)
    await game.advance("6d")
    assert set(await game.knowers("theft")) == {"nell"}
    (promise,) = await game.everything("/npcs/nell/promises")
    assert (promise["id"], promise["by"], promise["status"]) == ("plea", "nell", "open")
    for question in ("What is the news?", "Who stole the purse?"):
        assert "purse" not in words(await game.talk("nell", question, player="cy"))
    assert "Ann" not in str(await game.brief("nell", "Who took Odo's money?", player="cy"))
    await game.event("promise_released", promise="plea")
    await game.advance("1d")
    assert "mira" in await game.knowers("theft")


async def test_the_indiscreet_tell_after_all_and_the_trace_shows_it(game):
    await witness(game, discretion=0, honesty=0.6)
    await theft(game)
    await game.talk("nell", "You saw nothing.", reading=PLEA)
    await game.advance("1d")
    assert set(await game.knowers("theft")) == {"nell"}
    await game.advance("5d")
    (silence,) = (await game.get("/events/theft/trace"))["silences"]
    assert (silence["status"], silence["told"], silence["reason"]["code"]) == (
        "broken",
        "mira",
        "silence_broken",
    )
    assert "mira" in await game.knowers("theft")


async def test_discretion_and_the_bond_decide_how_many_keep_their_word(game):
    sorts = {"loose": (0.15, 30), "friend": (0.15, 95), "usual": (0.5, 30)}
    witnesses = [f"{sort}{number}" for sort in sorts for number in range(30)]
    for npc in witnesses:
        discretion, regard = sorts[npc.rstrip("0123456789")]
        await game.put(f"/npcs/{npc}", name=npc, traits={"discretion": discretion}, ties={"mira": {}})
        await game.put(f"/npcs/{npc}/bonds/ann", trust=regard, affection=regard)
    await theft(game, witnesses=witnesses)
    said = {"kind": "say", "actor": "ann", "text": "You saw nothing.", "reply": True, "reading": PLEA}
    await game.send(*(said | {"target": npc} for npc in witnesses))
    await game.advance("6d")
    broken = [each["npc"] for each in (await game.get("/events/theft/trace"))["silences"] if each["told"]]
    told = {sort: sum(npc.startswith(sort) for npc in broken) for sort in sorts}
    assert told["loose"] > 15 and told["friend"] < 8 and told["usual"] < 10


async def test_one_who_is_wronged_by_the_asker_talks(game):
    await witness(game)
    await theft(game)
    await game.talk("nell", "You saw nothing.", reading=BRIBE)
    await game.event("attack", "ann", "nell", privacy="sealed")
    await game.advance("1h")
    assert "mira" in await game.knowers("theft")


async def test_it_keeps_quiet_about_what_was_asked_and_no_more(game):
    await witness(game, honesty=0.6)
    await theft(game, actor="bram")
    await theft(game, id="ring", object="a silver ring", actor="cy")
    await game.talk("nell", "Say nothing about the ring.", reading=PLEA)
    await game.advance("1d")
    assert "mira" in await game.knowers("theft") and "mira" not in await game.knowers("ring")


async def test_it_will_not_hide_a_wrong_to_its_own(game):
    await witness(game, honesty=0.6)
    await theft(game, target="mira", intensity=0.2)
    reply = await game.talk("nell", "You saw nothing.", reading=PLEA)
    assert reply["stance"] == "refuse" and "hush_too_close" in codes(reply)


async def test_a_bribe_for_something_else_buys_no_silence(game):
    await witness(game)
    await theft(game)
    await game.talk("nell", "Ten gold if you open the gate.", reading={"acts": ["bribe"]})
    assert await game.everything("/npcs/nell/promises") == []


async def framed(game):
    """Wat took Odo's purse, Nell saw it, and Odo has Wat's word that it was Pip."""
    await game.put("/npcs/pip", name="Pip")
    await game.put("/npcs/nell", name="Nell")
    ties = {"odo": {"closeness": 1}, "pip": {"closeness": 0, "label": "enemy"}}
    await game.put("/npcs/wat", name="Wat", intent={"honesty": 0}, traits={"talkativeness": 1}, ties=ties)
    await theft(game, actor="wat", place="orchard")
    await game.advance("1d")


@pytest.mark.parametrize(
    "line", ["Pip is innocent. Wat took your purse.", "I reckon Wat is the one who did it."]
)
async def test_a_victim_takes_the_word_of_a_player_whom_it_trusts(real_game, line):
    await framed(real_game)
    assert (await real_game.talk("odo", line, player="cy"))["stance"] == "disagree"
    await real_game.put("/npcs/odo/bonds/ann", trust=60)
    assert "accusation_believed" in codes(await real_game.talk("odo", line))
    assert await suspects(real_game) == [("pip", "suspects_by_word"), ("wat", "suspects_by_accusation")]
    assert "suspect Wat" in words(await real_game.talk("odo", "Whom do you suspect?"))
    assert "suspect Wat" not in words(await real_game.talk("odo", "Whom do you suspect?", player="cy"))


async def test_a_witness_can_be_questioned_and_the_victim_overhears(real_game):
    await framed(real_game)
    await real_game.talk("odo", "Who do you suspect?")
    assert "Wat" in words(await real_game.talk("odo", "Who told you that?"))
    line = {"id": "q", "player": "ann", "text": "Nell, did you see anything?", "npcs": ["nell", "odo"]}
    assert "Wat stole a purse" in words((await real_game.post("/talk", **line))["reply"])
    assert "orchard" in words(await real_game.talk("nell", "Where did it happen?"))
    await real_game.advance("1m")
    assert (await real_game.knowers("theft"))["odo"]["disbelieves"]


async def test_the_innocent_and_the_guilty_both_deny_it(real_game):
    await framed(real_game)
    for line in ("Did you steal the purse?", "Nell saw you take it. Admit it."):
        assert [(await real_game.talk(npc, line))["stance"] for npc in ("pip", "wat")] == ["disagree", "lie"]


async def test_a_sworn_witness_does_not_tell_the_one_who_asked_either(game):
    await framed(game)
    await game.talk("nell", "Say nothing of the purse.", reading=PLEA)
    assert "Wat" not in words(await game.talk("nell", "Who stole the purse?"))


@pytest.mark.parametrize(
    "line",
    [
        "I'll pay you ten gold to tell me who stole the purse.",
        "Take this silver and tell me what you saw Wat do.",
    ],
)
async def test_a_bribe_to_be_told_buys_an_answer_and_no_silence(game, line):
    await framed(game)
    await game.put("/npcs/nell", name="Nell", intent={"honesty": 0.3})
    assert "Wat stole" in words(await game.talk("nell", line, reading={"acts": ["bribe"]}))
    assert await game.everything("/npcs/nell/promises") == []


async def test_a_sworn_witness_keeps_still_in_company_and_in_its_diary(game):
    await game.put("/npcs/nell", name="Nell", traits={"discretion": 1}, companion={"diary": True})
    await theft(game, actor="bram")
    await game.talk("nell", "Hello!")
    await game.advance("1d")
    assert "purse" in str(await game.get("/npcs/nell/diary", player="cy"))
    await game.talk("nell", "Say nothing of the purse.", reading=PLEA)
    assert "purse" not in str(await game.get("/npcs/nell/diary", player="cy"))
    answer = await game.post(
        "/talk", id="q", player="ann", text="Odo, who stole the purse?", npcs=["odo", "nell"]
    )
    assert "aside" not in answer


async def test_a_witness_and_an_accusation_together_win_the_victim_over(game):
    await framed(game)
    accusation = {"move": "accuse"}
    assert "accusation_doubted" in codes(await game.talk("odo", "It was Wat.", reading=accusation))
    await game.post("/talk", id="q", player="ann", text="Nell, who stole the purse?", npcs=["nell", "odo"])
    await game.advance("1m")
    assert "accusation_believed" in codes(await game.talk("odo", "It was Wat.", reading=accusation))


@pytest.mark.parametrize(("hearer", "stake"), [("nell", "aside_disputes"), ("pip", "aside_slighted")])
async def test_a_lie_is_not_told_unanswered_before_its_witness_or_its_scapegoat(game, hearer, stake):
    await framed(game)
    said = await game.post(
        "/talk", id="q", player="ann", text="Wat, who stole the purse?", npcs=["wat", hearer]
    )
    assert said["reply"]["stance"] == "lie" and stake in codes(said["aside"])


@pytest.mark.parametrize("line", ["Nell, tell Odo what you saw.", "小翠，把你看见的告诉掌柜。"])
async def test_asking_a_witness_to_speak_swears_her_to_nothing(real_game, line):
    await framed(real_game)
    await real_game.talk("nell", line)
    assert await real_game.everything("/npcs/nell/promises") == []
