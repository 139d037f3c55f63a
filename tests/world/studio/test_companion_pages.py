"""The diary, side stories and the keepsake, in Chromium."""

import re

from playwright.sync_api import expect

from support.companions import EVERYTHING

MARKUP = "<img src=x onerror=alert(1)>"


def befriend(studio, **changes):
    studio.call("PUT", "/npcs/mira", name="Mira", companion=EVERYTHING | changes)
    studio.event("rescue", target="mira", text=f"pulled {{target}} out of the river {MARKUP}")
    studio.call("POST", "/clock/advance", by="1d")


def test_the_diary_is_read_page_by_page_and_as_a_player(studio):
    befriend(studio, diary={"title": "Night notes", "paper": "night"})
    studio.event("say", "cy", "mira", text="Keep this between us. I owe the miller forty crowns.")
    studio.call("POST", "/clock/advance", by="1d")
    page = studio.open("npc/mira")
    page.get_by_role("link", name="Diary").click()
    leaf = page.locator(".notebook.night .leaf")
    expect(page.get_by_role("heading", level=1)).to_have_text("Night notes")
    expect(leaf).to_contain_text("forty crowns")
    page.keyboard.press("ArrowLeft")
    expect(leaf).to_contain_text(MARKUP)
    studio.press("Later →")
    page.get_by_label("Read as").select_option("ann")
    expect(leaf).to_contain_text("1 / 1")
    expect(leaf).not_to_contain_text("forty")


def test_a_story_is_written_and_clicked_through(studio):
    befriend(studio)
    page = studio.open("npc/mira")
    page.get_by_role("link", name="Side stories").click()
    studio.press("New story")
    studio.answer("Write it")
    chapter, first_choice = page.locator(".scene h2"), page.locator(".turnings button").first
    expect(chapter).to_have_text("Setting out")
    for _ in range(2):
        first_choice.click()
    expect(page.locator(".scene")).to_contain_text(f"out of the river {MARKUP}")
    for _ in range(2):
        first_choice.click()
    studio.press("Go round by the inn")
    page.reload()
    expect(chapter).to_have_text("The inn")
    studio.press("Back")
    expect(chapter).to_have_text("The fork")


def test_a_step_is_confirmed_and_the_keepsake_opens_from_a_file(studio, browser, tmp_path):
    befriend(studio)
    studio.event("say", target="mira", text="I swear to stand by you.")
    page = studio.open("npc/mira")
    studio.press("Confirm")
    studio.answer("Confirm")
    expect(page.locator(".tag.current")).to_have_text("sworn")
    before = studio.call("GET", "/npcs/mira")["companion"]
    studio.press("Edit")
    studio.answer("Save", Wants="a quiet life")
    expect(page.get_by_role("region", name="Intent")).to_contain_text("a quiet life")
    assert studio.call("GET", "/npcs/mira")["companion"] == before

    with page.expect_download() as download:
        studio.press("Keepsake")
    download.value.save_as(file := tmp_path / "keepsake.html")
    paper, loaded = browser.new_page(), []
    paper.on("request", lambda sent: loaded.append(sent.url))
    paper.goto(file.as_uri())
    expect(paper.get_by_role("heading", level=1)).to_have_text("Mira and Ann")
    expect(paper.locator("body")).to_contain_text(MARKUP)
    assert loaded == [file.as_uri()]
    paper.close()


def test_a_character_is_made_from_a_few_words(studio):
    page = studio.open("cast")
    studio.press("From a few words")
    fields = {"Id": "gran", "Name": "Gran", "the player who": "ann", "used to say": "Have you eaten?"}
    studio.answer("Create", **fields)
    expect(page).to_have_url(re.compile("chat/gran"))
    expect(page.locator("main")).to_contain_text("Have you eaten?")
