"""Each page of the studio, driven in Chromium against a real server."""

import json
import math
import re
from typing import get_args

from playwright.sync_api import expect

from support.server import serving
from support.studio import STATIC
from townsfolk.actors.model.conditions import Manner, Stance
from townsfolk.actors.model.messages import Origin
from townsfolk.actors.model.purport import Move
from townsfolk.actors.model.reading import Act, Emotion
from townsfolk.memory.model.memories import Clarity, How, Tier
from townsfolk.world.api.audit_models import FlagCode
from townsfolk.world.http.keys import Role

MARKUP = "<img src=x onerror=alert(1)><b>{}</b>"


def card(page, title):
    return page.get_by_role("region", name=title)


def dot(page, name):
    return page.locator(".people circle", has_text=name)


def test_a_designer_founds_a_world_and_shapes_a_cast(studio):
    page = studio.page
    page.goto("/")
    studio.press("New world")
    studio.answer("Create", Name=studio.world)
    expect(page.get_by_role("alert")).to_contain_text("taken")
    studio.world = "港口 #1"
    studio.answer("Create", Name=studio.world)
    for name in ("Tam", "Nell"):
        page.get_by_role("link", name="Cast").click()
        studio.press("New NPC")
        studio.answer("Create", Name=name)
        expect(page.get_by_role("heading", level=1)).to_have_text(name)
    studio.tab("Wants and fears")
    studio.fill(**{"Wants, one": "a new boat\nquiet", "Honesty": "0.25"})
    studio.press("Save")
    expect(page.locator(".writing")).to_contain_text("All saved")
    page.get_by_role("link", name="Open page").click()
    expect(card(page, "Intent")).to_contain_text("a new boat")
    studio.press("Set a tie")
    studio.answer("Save", Closeness="0.9", Label="husband")
    expect(card(page, "Ties")).to_contain_text("Tam husband")
    studio.world = "港口 %231"
    nell = studio.call("GET", "/npcs/nell")
    assert (nell["intent"]["wants"], nell["intent"]["honesty"]) == (["a new boat", "quiet"], 0.25)
    assert nell["ties"] == {"tam": {"closeness": 0.9, "label": "husband"}}


def test_the_graph_shows_closeness_as_distance_and_feeling_as_colour(studio):
    studio.call("PUT", "/npcs/bram/ties/odo", closeness=0.1)
    studio.event("betray", "odo", "bram")
    page = studio.open("graph")
    expect(dot(page, "Odo")).to_have_attribute("cx", re.compile(r"\d"))
    bram, mira, odo = (
        [float(dot(page, name).get_attribute(axis)) for axis in ("cx", "cy")]
        for name in ("Bram", "Mira", "Odo")
    )
    assert 2 * math.dist(bram, mira) < math.dist(bram, odo)
    expect(page.locator(".ties .loose")).to_have_attribute("style", re.compile("hostile"))
    expect(page.locator(".ties .close")).to_have_attribute("style", re.compile("devoted"))
    dot(page, "Bram").click()
    expect(page.locator(".side")).to_contain_text("sister")
    page.get_by_role("link", name="Open page").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Bram")


def test_a_rumour_is_played_over_the_graph(studio):
    studio.event("rescue")
    studio.call("POST", "/clock/advance", by="2d")
    page = studio.open("graph")
    page.get_by_role("button", name="Ann rescued Bram").click()
    expect(dot(page, "Mira")).to_have_attribute("data-knows", "told")
    expect(page.locator(".side")).to_contain_text("from Bram")
    page.get_by_role("slider").fill("1")
    expect(page.locator("[data-knows]")).to_have_text(["Bram"])
    studio.press("Play")
    expect(page.locator(".spread")).to_contain_text("2 of 2")


def test_an_npcs_page_explains_its_life(studio):
    studio.event("insult", id="slight")
    studio.event("attack", cause="slight")
    studio.event("promise", object="coal", due="2026-04-01")
    page = studio.open("npc/bram")
    expect(card(page, "Intent")).to_contain_text("pay off the forge")
    expect(card(page, "Mood")).to_contain_text("attacked")
    expect(card(page, "Bonds").get_by_role("row", name="insulted")).to_be_visible()
    expect(card(page, "Promises")).to_contain_text("coal")
    expect(card(page, "Timeline")).to_contain_text("Because: Ann insulted me")


def test_a_memory_is_found_locked_corrected_and_forgotten(studio):
    studio.event("rescue", text="pulled {target} out of the avalanche")
    studio.event("attack")
    page = studio.open("npc/bram")
    memories = card(page, "Memories")
    memories.get_by_role("searchbox").fill("avalanche")
    page.keyboard.press("Enter")
    expect(memories.locator("summary")).to_have_count(1)
    memories.locator("summary").click()
    expect(memories.get_by_role("img", name="How it fades")).to_be_visible()
    studio.press("Lock")
    expect(memories.locator("summary")).to_contain_text("locked")
    studio.press("Correct")
    studio.answer("Save", **{"New text": "{actor} dug {target} out of a ditch."})
    expect(card(page, "Timeline")).to_contain_text("Ann dug me out of a ditch")
    assert studio.call("GET", "/npcs/bram/memories")["items"][0]["locked"]
    studio.press("Unlock")
    studio.press("Forget")
    studio.answer("Forget")
    expect(card(page, "Timeline")).not_to_contain_text("ditch")
    assert [each["kind"] for each in studio.call("GET", "/npcs/bram/memories")["items"]] == ["attack"]


def test_the_chat_shows_the_decision_the_recall_and_the_brief(studio):
    studio.event("rescue", text="pulled {target} out of the avalanche")
    page = studio.open("chat/bram")
    side = page.locator(".side")
    studio.say("Do you remember the avalanche?")
    expect(page.locator("button.reply")).to_contain_text("out of the avalanche")
    expect(side).to_contain_text("Drew on a memory")
    page.get_by_role("tab", name="Recall").click()
    expect(side.locator(".stages li", has_text="By words")).to_contain_text("out of the avalanche")
    expect(side).not_to_contain_text("Do you remember")
    page.get_by_role("tab", name="Brief").click()
    expect(side).to_contain_text("You are Bram")


def test_the_clock_brings_a_late_reply_and_a_mark_undoes_it_all(studio):
    studio.call("PUT", "/npcs/bram", name="Bram", schedule=[{"start": "07:00", "end": "12:00", "busy": True}])
    page = studio.open("chat/bram")
    studio.press("Mark")
    expect(page.get_by_role("status")).to_contain_text("Saved")
    studio.say("Could you lend me a hammer?")
    expect(page.get_by_role("note")).to_contain_text("Bram will answer at 2 Mar, 12:00")
    studio.press("6 h")
    expect(page.locator("button.reply")).to_have_count(1)
    expect(page.locator(".clock")).to_have_text("2 Mar 2026, 14:00")
    studio.press("Do something")
    page.get_by_label("Kind").select_option("steal")
    studio.answer("Do it")
    expect(page.get_by_role("status")).to_have_text("Ann stole from Bram.")
    studio.press("Go back")
    studio.answer("Go back")
    expect(page.get_by_role("log")).to_contain_text("Nothing has been said")
    page.get_by_label("Wait for another time").fill("soon")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("like 90s")


def test_the_audit_is_marked_by_keyboard(studio):
    for kind in ("rescue", "betray", "greet", "gift"):
        studio.event(kind)
    page = studio.open("audit")
    studio.press("Run")
    expect(page.locator(".marking tbody tr")).to_have_count(4)
    for key in "rrkwsrku":
        page.keyboard.press(key)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("w")
    expect(page.locator(".score", has_text="Precision")).to_contain_text("50%")
    with page.expect_download() as download:
        expect(page.locator(".score", has_text="Marked")).to_contain_text("3 / 4")
        studio.press("CSV")
    assert "Ann rescued Bram" in download.value.path().read_text("utf-8-sig")
    page.reload()
    expect(page.locator(".mark[aria-pressed=true]")).to_have_text(["Right", "Wrong", "Wrong"])


def test_markup_in_names_and_lines_stays_text_on_every_page(studio):
    npc, player, line, thing = map(MARKUP.format, ("npc", "player", "line", "thing"))
    studio.call("PUT", "/npcs/bram", name=npc, persona=line, faction=thing, intent={"wants": [thing]})
    studio.call("PUT", "/players/ann", name=player)
    studio.event("rescue", id="e", text=line)
    studio.call("POST", "/npcs/bram/talk", id="t", player="ann", text=line)
    studio.call("POST", "/npcs/odo/talk", id="c", player="ann", text=line, reading={"danger": "sure"})
    shown = {
        "cast": npc,
        "graph?event=e": line,
        "graph?who=bram": player,
        "npc/bram": thing,
        "chat/bram": line,
        "edit/bram": npc,
        "care": line,
        f"audit?audit={studio.call('POST', '/audits')['id']}": line,
    }
    for path, text in shown.items():
        page = studio.open(path)
        expect(page.locator("main")).to_contain_text(text)
        expect(page.locator("main img, main b")).to_have_count(0)


def test_it_speaks_chinese_to_a_chinese_browser(studio, browsing):
    with browsing(str(studio.http.base_url).rstrip("/"), "zh-CN") as page:
        page.goto(f"/studio/#/{studio.world}/npc/bram")
        expect(card(page, "意图")).to_contain_text("心愿")
        page.get_by_role("button", name="English").click()
        expect(card(page, "Intent")).to_contain_text("Wants")


def test_it_asks_for_a_key_until_one_fits(browsing, tmp_path):
    key = "a-key-for-the-studio"
    with (
        serving(tmp_path, TOWNSFOLK_API_KEY=key) as (_, http),
        browsing(str(http.base_url).rstrip("/")) as page,
    ):
        page.goto("/studio")
        for given, then in (("wrong", "unknown"), (key, "no world yet")):
            page.get_by_label("API key").fill(given)
            page.keyboard.press("Enter")
            expect(page.locator("body")).to_contain_text(then)


def test_both_languages_have_every_word():
    def keys(language):
        groups = json.loads((STATIC / f"words/{language}.json").read_text("utf-8"))
        return {
            f"{group}.{name}": sorted(re.findall(r"\{\w+\}", text))
            for group, words in groups.items()
            for name, text in words.items()
        }

    assert keys("en") == keys("zh")
    code = "".join(path.read_text("utf-8") for path in STATIC.rglob("*.js"))
    values = {
        "stance": Stance,
        "manner": Manner,
        "clarity": Clarity,
        "how": How,
        "tier": Tier,
        "flag": FlagCode,
        "act": Act,
        "move": Move,
        "emotion": Emotion,
        "origin": Origin,
        "role": Role,
    }
    needed = {f"{group}.{value}" for group, sort in values.items() for value in get_args(sort)}
    assert needed | set(re.findall(r'\bt\("([\w.]+)"', code)) <= set(keys("en"))
