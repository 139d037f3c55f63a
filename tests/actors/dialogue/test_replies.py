import pytest

from support.game import words
from townsfolk.actors.model.definition import NpcSpec
from townsfolk.actors.model.messages import Ask, Event, Perceive
from townsfolk.actors.model.npc import NOBODY, Profile, Turn
from townsfolk.actors.model.reading import Reading
from townsfolk.actors.model.rules import DEFAULT_RULES
from townsfolk.actors.runtime.decide import decide
from townsfolk.memory.base.calendar import Calendar
from townsfolk.memory.base.records import Records
from townsfolk.memory.model.memories import Access, Account, Party

SECRET = {"about": "the silver spoons", "truth": "I stole them.", "cover": "They were my aunt's."}
AT_WORK = [{"start": "07:00", "end": "11:00", "busy": True, "activity": "shoeing horses"}]


def test_the_rules_run_without_trio_or_a_store():
    spec = NpcSpec.model_validate({"name": "Bram", "intent": {"fears": ["fire"]}})
    turn = Turn(Profile("bram", spec, DEFAULT_RULES, 0, "en", Calendar()), Records(), 0, NOBODY)
    account = Account("say", Party("ann", "Ann", "player"), turn.party, "Fire!")
    event = Event(
        id="e", number=1, at=0, account=account, gist="", access=Access("confided"), reading=Reading()
    )
    decide(turn, Perceive(event, Ask()))
    assert turn.reply.stance == "refuse"


@pytest.mark.parametrize(
    ("honesty", "trust", "text", "stance", "says"),
    [
        (0.5, 30, "Are you afraid of fire?", "refuse", ""),
        (0.49, 30, "Are you afraid of fire?", "deflect", ""),
        (0.49, 70, "Are you afraid of fire?", "confide", "fire"),
        (0.5, 60, "Whose are the silver spoons?", "refuse", ""),
        (0.49, 60, "Whose are the silver spoons?", "lie", "They were my aunt's."),
        (0.49, 70, "Whose are the silver spoons?", "confide", "I stole them."),
        (0.8, 90, "Please give up on the new forge.", "refuse", "build a new forge"),
        (0.8, 30, "A new forge is a waste of money.", "disagree", "build a new forge"),
        (0.8, 30, "Let me help you build the forge.", "agree", "build a new forge"),
        (0.8, 30, "Could you lend me a rope?", "ask", ""),
        (0.8, 45, "Could you lend me a rope?", "agree", ""),
        (0.8, 19, "Could you lend me a rope?", "refuse", ""),
        (0.8, 30, "What is your name?", "answer", "Odo"),
    ],
)
async def test_the_stance_comes_from_want_fear_honesty_and_trust(game, honesty, trust, text, stance, says):
    intent = {"wants": ["build a new forge"], "fears": ["fire"], "secrets": [SECRET], "honesty": honesty}
    await game.put("/npcs/odo", name="Odo", intent=intent)
    await game.put("/npcs/odo/bonds/ann", trust=trust)
    reply = await game.talk("odo", text, id="t")
    assert (reply["status"], reply["stance"], reply["reasons"][0]["event"]) == ("now", stance, "t")
    assert says in words(reply)
    assert ("stole" in str(reply)) == (says == "I stole them.")


async def test_a_games_own_reading_skips_the_model(game):
    reply = await game.talk("bram", "Option B", reading={"acts": ["question"], "touches": ["fire"]})
    assert reply["stance"] == "refuse"
    assert "fire" not in game.embedder.embedded


async def test_a_late_reply_answers_everything_and_tells_what_happened_meanwhile(game):
    await game.put("/npcs/odo", name="Odo", schedule=AT_WORK)
    first = await game.talk("odo", "What is your name?", id="t1")
    await game.advance("1h")
    await game.event("gift", "mira", "odo", object="a pie")
    await game.event("steal", "cy", "odo", object="a diary", privacy="sealed")
    second = await game.talk("odo", "Could you lend me a rope?", id="t2")
    assert (first["status"], first["lines"], first["due"]) == ("later", [], "2026-03-02T11:00:00+00:00")
    assert (second["id"], second["due"]) == (first["id"], first["due"])
    await game.advance("119m")
    assert await game.outputs("reply") == []
    await game.advance("1m")
    (reply,) = await game.outputs("reply")
    assert (reply["id"], reply["answers"], reply["npc"], reply["stance"]) == (
        first["id"],
        ["t1", "t2"],
        "odo",
        "ask",
    )
    assert all(part in words(reply) for part in ("shoeing horses", "Mira gave me a pie", "Odo"))
    assert "diary" not in str(reply)


async def test_a_grudge_delays_one_player_and_fades_but_distress_never_waits(game):
    await game.put("", rules={"reply": {"silence_chance": 0}})
    await game.event("attack", "ann", "odo")
    assert (await game.talk("odo", "Hello."))["reasons"][0]["code"] == "grudge"
    assert (await game.talk("odo", "Hello.", player="cy"))["status"] == "now"
    urgent = await game.talk("odo", "I am so scared.")
    assert (urgent["status"], len(urgent["answers"])) == ("now", 2)
    await game.advance("3d")
    assert (await game.talk("odo", "Hello."))["status"] == "now"
    assert len(await game.outputs("reply")) == 3


async def test_the_waiting_lines_are_bounded(game):
    await game.put("/npcs/odo", name="Odo", schedule=AT_WORK, rules={"reply": {"most_waiting": 2}})
    assert [(await game.talk("odo", "Hello?"))["status"] for _ in range(3)] == ["later", "later", "now"]


async def test_it_answers_from_memory_and_invents_nothing(game):
    await game.event("rescue", "ann", "bram", id="e1", text="pulled {target} out of the avalanche")
    await game.advance("2d")
    reply = await game.talk("bram", "Do you remember the avalanche?")
    assert "you pulled me out of the avalanche" in words(reply).lower()
    assert [memory["event"] for memory in reply["recalled"]] == ["e1"]
    assert (await game.talk("bram", "Do you remember the dragon?"))["recalled"] == []


async def test_it_notices_a_return_once_and_does_not_repeat_itself(game):
    await game.put("/npcs/odo/bonds/ann", familiarity=20)
    await game.talk("odo", "Hello!")
    await game.advance("7d")
    said = [words(await game.talk("odo", "Hello!")) for _ in range(4)]
    assert ["7 days" in each for each in said] == [True, False, False, False]
    assert len(set(said)) == 4


async def test_a_chinese_world_speaks_chinese(game):
    await game.put("", language="zh")
    await game.put("/npcs/odo", name="胡三", intent={"fears": ["火灾"]})
    assert "胡三" in words(await game.talk("odo", "你叫什么名字？"))
    reply = await game.talk("odo", "你怕不怕火灾？")
    assert (reply["stance"], "触及“火灾”" in reply["reasons"][0]["text"]) == ("refuse", True)


async def test_a_late_reply_that_death_prevents_is_called_off(game):
    await game.put("/npcs/odo", name="Odo", schedule=AT_WORK)
    waiting = await game.talk("odo", "Hello?")
    await game.event("death", "cy", "odo")
    (reply,) = await game.outputs("reply")
    assert (reply["id"], reply["status"], reply["reasons"][0]["code"]) == (waiting["id"], "silent", "died")


@pytest.mark.parametrize(
    ("text", "stance", "says"),
    [
        ("Please, do you remember the avalanche?", "answer", "avalanche"),
        ("Could you tell me about the avalanche?", "answer", "avalanche"),
        ("Do you remember me?", "answer", "avalanche"),
        ("Who is Mira?", "answer", "sister"),
        ("Please let me pay off the forge for you.", "agree", "forge"),
    ],
)
async def test_first_things_that_a_player_tries(game, text, stance, says):
    await game.event("rescue", "ann", "bram", text="pulled {target} out of the avalanche")
    reply = await game.talk("bram", text)
    assert (reply["stance"], says in words(reply)) == (stance, True)


async def test_a_request_in_a_wants_own_words_does_not_go_against_it(game):
    assert (await game.talk("bram", "Please pay off the forge."))["stance"] == "agree"
    assert (await game.talk("bram", "Please don't pay off the forge."))["stance"] != "agree"


async def test_a_memory_that_touches_a_secret_comes_up_only_once_it_would_confide(game):
    secret = {"about": "the mill blaze", "truth": "I dropped the lantern."}
    await game.put("/npcs/odo", name="Odo", intent={"secrets": [secret]})
    await game.event("observe", text="A tinker saw Odo run from the mill blaze", witnesses=["odo"])
    assert "tinker" not in words(await game.talk("odo", "What did the tinker see?"))
    await game.put("/npcs/odo/bonds/ann", trust=90)
    assert "tinker" in words(await game.talk("odo", "What did the tinker see?"))
