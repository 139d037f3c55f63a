"""The studio fits its users: their words, their screens and their keys."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.server import serving
from support.studio import STATIC, Studio, origin_of
from townsfolk.world import Settings
from townsfolk.world.http.keys import Keyring

NAMES_ON_TIES = """() => {
    const ties = [...document.querySelectorAll(".ties path")];
    const points = ties.flatMap(path => Array.from({length: 400}, (_, step) =>
        path.getPointAtLength(path.getTotalLength() * step / 400).matrixTransform(path.getScreenCTM())));
    return [...document.querySelectorAll(".labels text")].filter(label => {
        const box = label.getBoundingClientRect();
        return points.some(({x, y}) => x > box.left && x < box.right && y > box.top && y < box.bottom);
    }).map(label => label.textContent);
}"""


def test_a_refusal_is_in_chinese_and_names_the_field_by_its_label(browsing, http):
    with browsing(origin_of(http), "zh-CN") as page:
        studio = Studio(page, http, "zh")
        studio.open("edit/odo?tab=lines")
        studio.press("添加台词")
        studio.tab("生平")
        studio.fill(名字="长" * 201)
        studio.press("保存")
        expect(page.get_by_role("alert").locator(".fault > div")).to_have_text(
            ["名字：太长了，最多 200 个字符。", "台词 1 · 它说的话：请填写这一项。"]
        )


def test_each_refusal_that_the_studio_words_is_one_that_the_server_gives():
    """Of pydantic's own, only the words are checked."""
    root = Path(str(STATIC)).parents[2]
    files = (path for room in ("memory", "actors", "world") for path in (root / room).rglob("*.py"))
    source = re.sub(r'"\s+f?"', "", "".join(path.read_text("utf-8") for path in files))
    source = re.sub(r"\{[^{}]*!r\}", "'1'", source)
    source = re.sub(r"\{[^{}\n]*\}", "1", source)
    patterns = json.loads((STATIC / "words/refusals.json").read_text("utf-8"))
    unknown = {
        key
        for key, each in patterns.items()
        if not re.search(each.replace("(?<", "(?P<").removesuffix("$"), source)
    }
    assert unknown == {"too_long", "too_high", "too_low"}
    assert patterns.keys() <= json.loads((STATIC / "words/en.json").read_text("utf-8"))["refusal"].keys()


def test_the_tie_form_starts_afresh_tells_of_one_way_and_removes(studio):
    page = studio.open("npc/bram")
    studio.press("Set a tie")
    expect(page.get_by_label("Label")).to_have_value("sister")
    page.get_by_role("dialog").get_by_role("combobox").select_option(label="Odo")
    expect(page.get_by_label("Label")).to_have_value("")
    expect(page.get_by_label("Closeness")).to_have_value("0.5")
    expect(page.get_by_role("dialog")).to_contain_text("says nothing of how Odo feels")
    page.get_by_label("Give Odo as close a tie").check()
    studio.answer("Save")
    expect(studio.card("Ties")).to_contain_text("Odo")
    studio.press("Set a tie")
    studio.press("Remove this tie")
    expect(studio.card("Ties")).not_to_contain_text("Mira")
    assert list(studio.call("GET", "/npcs/odo")["ties"]) == ["bram"]


def test_a_bonds_main_reason_stands_first_however_much_came_after(studio):
    studio.event("betray")
    for _ in range(12):
        studio.event("greet")
        studio.call("POST", "/clock/advance", by="1d")
    for path in ("npc/bram?with=ann", "chat/bram"):
        first = studio.open(path).locator(".main-reasons li").first
        expect(first).to_contain_text("betrayed")
        expect(first).to_be_in_viewport()


def test_names_leave_the_ties_clear_and_one_who_is_found_comes_into_view(studio):
    ring = [f"Neighbour {number}" for number in range(8)]
    ties = ({ring[place - 1]: {"closeness": 0.9}} for place in range(len(ring)))
    studio.call(
        "POST",
        "/npcs",
        npcs=[{"id": id, "name": id, "ties": tie} for id, tie in zip(ring, ties, strict=True)],
    )
    studio.page.set_viewport_size({"width": 1024, "height": 700})
    page = studio.open("graph")
    expect(page.locator(".labels text:visible")).to_have_count(11)
    assert page.evaluate(NAMES_ON_TIES) == []
    for _ in range(6):
        page.get_by_role("button", name="Zoom in").click()
    for name in ("Odo", "Neighbour 3"):
        page.get_by_placeholder("Find someone").fill(name)
        page.keyboard.press("Enter")
        expect(page.locator(".people .chosen")).to_contain_text(name)
        expect(page.locator(".people .chosen")).to_be_in_viewport()


@pytest.mark.parametrize("width", [600, 800, 940])
def test_the_reasons_can_be_read_on_a_narrow_screen(studio, width):
    studio.page.set_viewport_size({"width": width, "height": 700})
    page = studio.open("chat/bram")
    studio.say("Hello!")
    expect(page.locator("button.reply")).to_be_in_viewport()
    expect(page.get_by_role("tab", name="Brief")).to_be_in_viewport(ratio=1)
    studio.tab("Brief")
    assert page.locator(".side").bounding_box()["height"] > 200


def test_the_current_audit_row_is_on_screen_after_a_reload(studio):
    studio.call(
        "POST",
        "/events",
        events=[{"id": f"e{n}", "kind": "gift", "actor": f"p{n}", "target": "bram"} for n in range(40)],
    )
    page = studio.open("audit")
    studio.press("Run")
    expect(page.locator(".marking tbody tr")).to_have_count(40)
    for _ in range(30):
        page.keyboard.press("s")
    page.reload()
    expect(page.locator(".marking tbody tr").nth(30)).to_have_attribute("aria-current", "true")
    expect(page.locator(".marking [aria-current=true]")).to_be_in_viewport()


def test_each_key_is_offered_only_what_it_may_do_and_can_be_changed(browsing, tmp_path):
    keys = {
        role: Keyring(Settings(data=tmp_path)).add(role, role, ("*",))
        for role in ("read-only", "game", "designer")
    }
    offers = {
        "cast": {"game": ["From a few words"], "designer": ["New NPC", "Delete this world"]},
        "chat/bram": {
            "game": ["Send", "Mark", "Adjust", "New player"],
            "designer": ["Save as a scenario", "Care", "Unanswered"],
        },
        "npc/bram": {"game": ["Set a tie"], "designer": ["Edit"]},
    }
    with serving(tmp_path) as (_, http), browsing(origin_of(http)) as page:
        http.headers["Authorization"] = f"Bearer {keys['designer']}"
        studio, roles = Studio(page, http), []
        studio.open("care")
        for role, key in keys.items():
            page.get_by_role("textbox", name="API key").fill(key)
            page.keyboard.press("Enter")
            roles.append(role)
            expect(page.get_by_role("button", name="Key:")).to_contain_text(role)
            for path, by_role in offers.items():
                studio.open(path)
                expect(page.locator("main")).to_contain_text("Bram")
                for needed, names in by_role.items():
                    for name in names:
                        expect(page.locator("a, button").get_by_text(name, exact=True)).to_have_count(
                            int(needed in roles)
                        )
            studio.open("care")
            expect(page.locator("main")).to_contain_text("no such line" if role == "designer" else "may not")
            page.get_by_role("button", name="Key:").click()


def test_an_npc_and_a_world_are_deleted(studio):
    page = studio.open("edit/odo")
    studio.press("Delete this NPC")
    studio.answer("Delete")
    expect(page.locator(".tile h2")).to_have_text(["Bram", "Mira"])
    studio.press("Delete this world")
    studio.answer("Delete", **{"To confirm": "something else"})
    expect(page.get_by_role("alert")).to_contain_text("not this world")
    studio.answer("Delete", **{"To confirm": studio.world})
    expect(page.get_by_role("heading", level=1)).to_have_text("Worlds")
    expect(page.locator("main")).not_to_contain_text(studio.world)
