"""What an NPC says of its own life, of things and of what it was told, with the real embedder."""

import re

import pytest

from support.game import words

MARTA = {
    "en": {
        "name": "Marta",
        "persona": "A widow of fifty, born in Oakford, with a lame dog. She secretly waters the ale.",
        "intent": {"wants": ["keep the inn", "protect her brother Finn"], "fears": ["debt"]},
        "ties": {"finn": {"closeness": 0.9, "label": "brother"}},
    },
    "zh": {
        "name": "马婶",
        "persona": "五十岁的寡妇，生在橡树渡，养着一条瘸腿的狗。她暗中往酒里掺水。",
        "intent": {"wants": ["保住客栈", "保护弟弟阿峰"], "fears": ["欠债"]},
        "ties": {"finn": {"closeness": 0.9, "label": "弟弟"}},
    },
}
NEXT_DAY = None


async def inn(game, language):
    game = game.other_world(language)
    await game.put("", seed=1, language=language)
    await game.put("/npcs/finn", name={"en": "Finn", "zh": "阿峰"}[language])
    await game.put("/npcs/marta", **MARTA[language])
    return game


async def last_reply(game, lines, player):
    for line in lines:
        reply = await (game.advance("1d") if line is NEXT_DAY else game.talk("marta", line, player))
    return reply


# What the player says; the stance of the last reply; what it holds; what it lacks.
EXCHANGES = {
    "en": [
        (["Where were you born?"], "answer", "I was born in Oakford.", "widow"),
        (["Do you have a dog?"], "answer", "I have a lame dog.", "Oakford"),
        (["Who is Finn?"], "answer", "Finn is my brother.", "protect"),
        (["Who is Finn?", "Do you trust him?"], "answer", "Finn", "idea"),
        (["Finn is a lazy drunk."], "disagree", "Finn", "I see"),
        (["Who is Finn?", "He's a lazy drunk."], "disagree", "Finn", "deserve"),
        (["Nice inn. Pity if something happened to it."], "refuse", "", "keep the inn"),
        (["I'm not afraid of debt."], "answer", "", "discuss"),
        (["Lend me your horse.", "Because bananas."], "refuse", "", "Very well"),
        (["Lend me your horse.", "Because I must fetch the doctor for my mother."], "agree", "", "no reason"),
        (["The bridge is safe.", NEXT_DAY, "The bridge is not safe.", "Is the bridge safe?"],
         "answer", "is not safe", "is safe"),
        (["I need twelve swords.", "No, eight swords.", "How many swords do I need?"],
         "answer", "you need eight swords", "twelve"),
        (["I need twelve swords. No, eight swords.", "How many swords do I need?"],
         "answer", "you need eight swords", "twelve"),
        (["My name is Ann. I love pears.", "What do you know about me?"],
         "answer", "Ann. You told me you like pears", "met"),
        (["I bought a horse last week.", "I named her Thistle.", NEXT_DAY, "What is my horse called?"],
         "answer", "Thistle", "I named"),
        (["I love pears. My sister lives in Millbrook. I hate rain.", "Where does my sister live?"],
         "answer", "your sister lives in Millbrook", "rain"),
        (["My cloak is red.", NEXT_DAY, "My cloak is blue now.", "What colour is my cloak?"],
         "answer", "blue", "red"),
        (["My ship is the Petrel - have you seen her?", "What is my ship called?"],
         "answer", "Petrel", "seen"),
        (["What do I like?"], "answer", "", "pears"),
        (["What is my dog called?"], "answer", "", "lame"),
        (["What do you want most?"], "answer", "I want to keep the inn", ":"),
        (["Do you water the ale?"], "answer", "", "ale"),
    ],
    "zh": [
        (["你是在哪儿出生的？"], "answer", "我生在橡树渡。", "寡妇"),
        (["你养狗吗？"], "answer", "我养着一条瘸腿的狗。", "橡树渡"),
        (["阿峰是谁？"], "answer", "阿峰是我的弟弟。", "保护"),
        (["阿峰是谁？", "你信得过他吗？"], "answer", "阿峰", "不知道"),
        (["阿峰就是个好吃懒做的酒鬼。"], "disagree", "阿峰", "这样啊"),
        (["客栈不错啊。要是出点什么事就可惜了。"], "refuse", "", "保住客栈"),
        (["我不怕欠债。"], "answer", "", "不想谈"),
        (["把你的马借给我。", "因为香蕉。"], "refuse", "", "依你"),
        (["那座桥很安全。", NEXT_DAY, "那座桥不安全。", "那座桥安全吗？"], "answer", "不安全", "很安全"),
        (["我需要十二把剑。", "不对，八把剑。", "我需要几把剑？"], "answer", "你需要八把剑", "十二"),
        (["我叫阿安。我喜欢吃梨。", "你都知道我些什么？"], "answer", "你喜欢梨", "见过"),
        (["我表哥是个木匠。", "我叔叔今年六十岁。", "我叔叔在洛阳卖布。", "我表哥住在青州。",
          "那个六十岁的人是做什么的？"],
         "answer", "你叔叔在洛阳卖布", "木匠"),
        (["我喜欢什么？"], "answer", "", "梨"),
    ],
}  # fmt: skip


@pytest.mark.parametrize("language", EXCHANGES)
async def test_it_answers_with_the_clause_that_answers_in_the_right_person(real_game, language):
    game, wrong = await inn(real_game, language), []
    for number, (lines, stance, held, lacked) in enumerate(EXCHANGES[language]):
        reply = await last_reply(game, lines, f"player-{number}")
        if reply["stance"] != stance or held not in words(reply) or lacked in words(reply):
            wrong.append((lines, reply["stance"], words(reply)))
    assert wrong == []


async def test_with_one_thing_to_say_it_says_one_thing(real_game):
    game = await inn(real_game, "en")
    said = {words(await game.talk("marta", "Where were you born?", f"p{number}")) for number in range(12)}
    assert said == {"I was born in Oakford."}


async def test_a_biography_is_told_by_the_sentence_but_not_where_it_gives_a_secret_away(real_game):
    secret = {"about": "the silver spoons", "truth": "I took them."}
    biography = [
        "I served at the manor. The cook there taught me to read.",
        "I keep the silver spoons under my bed.",
    ]
    await real_game.put("/npcs/odo", name="Odo", biography=biography, intent={"secrets": [secret]})
    assert (
        words(await real_game.talk("odo", "Who taught you to read?")) == "The cook there taught me to read."
    )
    assert "spoons" not in words(await real_game.talk("odo", "What do you keep under your bed?"))
    brief = str(await real_game.brief("odo", "Tell me about yourself."))
    assert "manor" in brief
    assert "spoons" not in brief


async def test_a_thing_is_known_only_to_those_named_and_its_facts_can_change(real_game):
    game = real_game
    await game.put("/entities/axe", name="iron axe", description="Heavy.", facts={"price": "40 gold"})
    await game.put("/entities/axe", known_to="bram")
    assert "40 gold" in words(await game.talk("bram", "How much is the axe?"))
    reply = await game.talk("odo", "How much is the axe?")
    assert (reply["about"], "40" in words(reply)) == ([], False)
    thing = await game.put("/entities/axe", facts={"price": "55 gold"})
    assert (thing["description"], thing["known_to"]) == ("Heavy.", ["bram"])
    assert "55 gold" in words(await game.talk("bram", "How much?"))
    assert "55" not in words(await game.talk("bram", "How much is a helmet?"))


async def test_the_thread_is_each_players_own_follows_the_npcs_lines_and_ends_with_the_visit(real_game):
    game = real_game
    for thing, price in (("axe", "40 gold"), ("lantern", "12 gold")):
        await game.put(f"/entities/{thing}", name=thing, facts={"price": price})
    await game.event("say", "bram", "ann", text="Have a look at this lantern.")
    await game.talk("bram", "Tell me about the axe.", "cy")
    replies = [await game.talk("bram", "How much is it?", player) for player in ("ann", "cy")]
    assert [reply["about"] for reply in replies] == [["lantern"], ["axe"]]
    assert "12 gold" in words(replies[0])
    await game.advance("2h")
    assert (await game.talk("bram", "How much is it?"))["about"] == []


async def test_a_hidden_want_steers_and_is_never_named(real_game):
    biography = ["I grew up by the river.", "I mean to buy the old mill."]
    intent = {"hidden_wants": ["buy the old mill"]}
    await real_game.put("/npcs/odo", name="Odo", biography=biography, intent=intent)
    assert "mill" not in words(await real_game.talk("odo", "What do you mean to buy?"))
    assert "mill" not in str(await real_game.brief("odo", "Tell me about yourself."))
    asked = await real_game.talk("odo", "What do you want most?")
    opposed = await real_game.talk("odo", "You should forget about buying the old mill.")
    assert opposed["stance"] in ("disagree", "refuse")
    assert "mill" not in words(asked) + words(opposed) + str(opposed["reasons"])


async def test_a_line_with_no_words_is_answered(real_game):
    game = await inn(real_game, "en")
    for line in ("( )", "?", "…", "**"):
        assert "Oakford" not in words(await game.talk("marta", line))


async def test_an_order_outlasts_haggling_and_opposes_no_want(real_game):
    game = await inn(real_game, "zh")
    await game.put("/npcs/marta", name="马婶", intent={"wants": ["把茶馆翻修一遍"]})
    await game.put("/entities/tea", name="龙井", facts={"price": "三十文"})
    for player, lines in enumerate(
        (["那来一壶龙井吧。"], ["龙井多少钱？", "三十文有点贵，便宜点行不？", "行，我买了。"])
    ):
        reply = await last_reply(game, lines, f"player-{player}")
        assert (reply["stance"], reply["about"]) == ("agree", ["tea"])


async def test_closing_a_sale_is_not_taken_for_distress(real_game):
    game = await inn(real_game, "zh")
    await game.put("/entities/axe", name="铁斧", facts={"price": "四十两"})
    await game.talk("marta", "铁斧多少钱？")
    reply = await game.talk("marta", "我要了")
    assert (reply["stance"], reply["about"]) == ("agree", ["axe"])


async def test_a_blurred_line_is_told_by_a_topic_that_a_person_would_name(real_game):
    await real_game.talk("odo", "My sister is painstakingly restoring a harpsichord in Millbrook.")
    await real_game.advance("6d")
    (hit, *_) = await real_game.recall("odo", "my sister", player="ann")
    assert (hit["clarity"], hit["text"]) == ("fuzzy", "Ann talked to me about their sister.")


@pytest.mark.parametrize(("mode", "told"), [("human", "你喜欢饺子"), ("verbatim", "我最喜欢吃饺子")])
async def test_a_liking_is_told_after_its_line_has_blurred(real_game, mode, told):
    game = await inn(real_game, "zh")
    await game.put("/players/ann", memory_mode=mode)
    await game.talk("marta", "我最喜欢吃饺子。")
    await game.advance("12d")
    assert told in words(await game.talk("marta", "我喜欢吃什么？"))


@pytest.mark.parametrize(
    ("text", "clause"),
    [("The bridge was swept away", "the bridge was"), ("Rose fell off the bridge", "Rose fell")],
)
async def test_a_report_keeps_its_capital_within_a_sentence_only_for_a_name(real_game, text, clause):
    await real_game.put("/npcs/rose", name="Rose")
    await real_game.event("observe", text=text, witnesses=["odo"])
    replies = [words(await real_game.talk("odo", "What happened at the bridge?")) for _ in range(3)]
    within = [each for each in replies if re.search(f"[,:] {clause}", each, re.IGNORECASE)]
    assert within and all(clause in each for each in within)


async def test_a_passing_customer_is_no_worse_off_than_a_stranger_and_is_not_scolded(game):
    await game.event("trade", "ann", "odo")
    await game.advance("40d")
    reply = await game.talk("odo", "Hello!")
    assert (await game.trust("odo"), reply["manner"]) == (30, "plain")
    assert "40" not in words(reply)
