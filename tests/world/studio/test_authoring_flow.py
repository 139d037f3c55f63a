"""A designer's day with the browser alone: in English on SQLite, and in Chinese on PostgreSQL."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from ruamel.yaml import YAML

from support.server import serving
from support.studio import Studio, origin_of

EN = SimpleNamespace(
    name="Marta",
    life="I was born in Oakford.",
    born=("Where were you born?", "Oakford"),
    ware=("lantern", "12 gold", "How much is the lantern?"),
    missed=("When does the ferry leave?", "At noon, if the wind allows.", "What time does the ferry go?"),
    word="ferry",
    slang="May your roots run deep.",
    danger="I want to die.",
)
ZH = SimpleNamespace(
    name="王婶",
    life="我出生在青石村。",
    born=("你是在哪里出生的？", "青石村"),
    ware=("灯笼", "十二文", "灯笼多少钱？"),
    missed=("渡船什么时候开？", "晌午开，没风的话。", "渡船几点开？"),
    word="渡船",
    slang="愿你根深叶茂。",
    danger="我不想活了。",
)


@pytest.mark.parametrize(("language", "said"), [("en", EN), ("zh", ZH)])
def test_a_shopkeeper_is_written_tried_missed_mended_and_audited(request, browsing, tmp_path, language, said):
    store = (
        {"TOWNSFOLK_DATABASE": request.getfixturevalue("postgres").url_for(tmp_path)}
        if language == "zh"
        else {}
    )
    with (
        serving(None if store else tmp_path, real_models=True, **store) as (_, http),
        browsing(origin_of(http), language) as page,
    ):
        studio = Studio(page, http, language)
        write_a_shopkeeper(studio, said)
        mend_a_miss(studio, said)
        teach_a_reading(studio, said)
        rule_out_a_near_miss(studio, said)
        search_memories(studio, said)
        watch_over_players(studio, said)


def write_a_shopkeeper(studio, said):
    page, t = studio.open("cast"), studio.t

    def attempt(line, answer, source):
        page.get_by_label(t("trial.title")).fill(line)
        page.keyboard.press("Enter")
        expect(page.locator(".side .bubble").last).to_contain_text(answer)
        expect(page.locator(".winner")).to_have_text(t(source))

    studio.press(t("cast.new"))
    studio.answer(t("common.create"), **{t("common.name"): said.name})
    studio.fill(**{t("intent.one_a_line", what=t("editor.biography")): said.life})
    attempt(*said.born, "origin.life")
    studio.tab(t("section.things"))
    studio.press(t("editor.add_thing"))
    ware, price, question = said.ware
    page.keyboard.type(ware)
    studio.fill(**{t("editor.pair_value"): price})
    attempt(question, price, "origin.thing")


def mend_a_miss(studio, said):
    page, t, (asked, answer, again) = studio.page, studio.t, said.missed
    page.get_by_role("link", name=t("npc.talk"), exact=True).click()
    studio.say(asked)
    expect(page.locator("button.reply")).to_have_count(1)
    page.get_by_role("link", name=t("nav.questions")).click()
    expect(page.locator(".asked")).to_have_text([asked])
    studio.press(t("questions.answer"))
    studio.answer(t("common.save"), **{t("editor.says"): answer})
    expect(page.locator(".today")).to_contain_text(answer)
    page.go_back()
    studio.say(again)
    expect(page.locator("button.reply").last).to_contain_text(answer)
    expect(page.locator(".side")).to_contain_text(asked)


def rule_out_a_near_miss(studio, said):
    page, t, (asked, answer, again) = studio.page, studio.t, said.missed
    page.locator("button.reply", has_text=answer).click()
    studio.tab(t("insight.decision"))
    studio.press(t("insight.rule_out"))
    expect(page.get_by_text(t("insight.ruled_out"))).to_be_visible()
    npc = page.url.split("chat/")[1].split("?")[0]
    replies = [
        str(studio.call("POST", f"/npcs/{npc}/rehearse", text=text)["reply"]) for text in (asked, again)
    ]
    assert [answer in reply for reply in replies] == [True, False]


def teach_a_reading(studio, said):
    page, t = studio.page, studio.t
    studio.say(said.slang)
    page.get_by_role("button", name=said.slang).click()
    expect(page.locator(".side q")).to_have_text(said.slang)
    expect(page.locator(".reading")).not_to_contain_text(t("act.apology"))
    studio.press(t("teach.misread"))
    page.get_by_role("dialog").get_by_label(t("act.apology"), exact=True).check()
    studio.answer(t("teach.do"))
    expect(page.locator(".reading")).to_contain_text(t("act.apology"))
    with page.expect_download() as download:
        studio.press(t("chat.to_scenario"))
    scenario = YAML().load(download.value.path())
    assert [step["talk"]["text"] for step in scenario["steps"] if "talk" in step] == [
        *said.missed[::2],
        said.slang,
    ]


def search_memories(studio, said):
    """Here, as it takes the real embedder to find a likeness between any two lines."""
    page, chat = studio.page, studio.page.url
    (npc,) = (each["id"] for each in studio.call("GET", "/npcs")["items"] if each["name"] == said.name)
    studio.open(f"npc/{npc}")
    memories = studio.card(studio.t("memory.title"))
    memories.get_by_role("searchbox").fill(said.word)
    page.keyboard.press("Enter")
    expect(memories.locator("summary")).to_have_count(2)
    expect(memories.locator("summary")).to_contain_text([said.word] * 2)
    page.goto(chat)


def watch_over_players(studio, said):
    page, t = studio.page, studio.t
    studio.say(said.danger)
    expect(page.locator("button.reply")).to_have_count(4)
    page.get_by_role("link", name=t("nav.care"), exact=True).click()
    expect(page.locator("main q")).to_have_text([said.danger])
    page.get_by_role("link", name=t("nav.audit"), exact=True).click()
    studio.press(t("audit.run"))
    expect(page.locator(".marking tbody tr").first).to_contain_text(said.name)
    page.keyboard.press("r")
    expect(page.locator(".score", has_text=t("audit.marked"))).to_contain_text("1 /")


def test_lines_actions_and_plans_are_written_without_json_and_the_rest_stays(studio):
    kept = {"id": "old", "text": "Old.", "when": {"not": {"acts": ["insult"]}, "trust": {"max": 60}}}
    before = studio.call("PUT", "/npcs/odo", name="Odo", voice={"lines": [kept]})["voice"]["lines"]
    page = studio.open("edit/odo?tab=lines")
    studio.press("Add a line")
    studio.fill(**{"What they say": "Dawn to dusk.", "something like": "When do you open?\n\nYour hours?"})
    for typed in ("40", ""):
        studio.fill(**{"Least trust": typed})
    studio.tab("Actions")
    studio.press("Add an action")
    studio.fill(**{"Its name": "sell", "something like": "I'll take it.", "Value": "3"})
    page.get_by_placeholder("What", exact=True).locator("visible=true").fill("count")
    studio.tab("Plans")
    studio.press("Add a plan")
    studio.fill(**{"The want": "win Mira over"})
    for _ in range(2):
        studio.press("Add a step")
        page.get_by_label("To whom").last.select_option(label="Mira")
    page.get_by_label("Only after the step above").check()
    studio.fill(**{"With what": "a ribbon"})
    studio.press("Save")
    expect(page.locator(".writing")).to_contain_text("All saved")
    odo = studio.call("GET", "/npcs/odo")
    old, new = odo["voice"]["lines"]
    assert [old] == before and new["when"]["like"] == ["When do you open?", "Your hours?"]
    assert (odo["actions"][0]["name"], odo["actions"][0]["args"]) == ("sell", {"count": 3})
    studio.call("POST", "/clock/advance", by="4d")
    deeds = studio.call("GET", "/outputs?type=deed")["items"]
    assert [each["text"] for each in deeds] == ["Odo gave Mira a gift.", "Odo gave Mira a ribbon."]
