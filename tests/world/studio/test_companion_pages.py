"""The diary, side stories and the keepsake, in Chromium."""

import re

from playwright.sync_api import expect

from support.companions import EVERYTHING
from support.endpoint import fake_endpoint
from support.server import serving
from support.studio import Studio, origin_of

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
    page.get_by_role("link", name="Edit").click()
    studio.tab("Wants and fears")
    studio.fill(**{"Wants, one": "a quiet life"})
    studio.press("Save")
    expect(page.locator(".writing")).to_contain_text("All saved")
    page.get_by_role("link", name="Open page").click()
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


def test_a_character_made_from_a_few_words_is_a_whole_companion_also_after_going_back(studio):
    page = studio.open("chat/bram")
    studio.press("Mark")
    expect(page.get_by_role("status")).to_contain_text("Saved")
    studio.call("PUT", "/entities/axe", name="axe", description="Heavy.")
    studio.open("cast")
    studio.press("From a few words")
    chat = "Gran: Wrap up warm, pet.\nAnn: I will."
    studio.answer(
        "Create",
        **{"Name": "Gran", "The player who": " ann", "used to say": "Have you eaten?", "A chat": chat},
    )
    expect(page).to_have_url(re.compile("chat/gran"))
    studio.say("I moved to Oakford.")
    expect(page.locator("button.reply")).to_have_count(1)
    studio.press("Go back")
    studio.answer("Go back")
    expect(page.get_by_role("log")).not_to_contain_text("Oakford")
    expect(page.locator(".bubble")).to_have_text(["Have you eaten?", "Wrap up warm, pet.", "I will."])
    expect(page.locator(".figures")).to_contain_text("80")
    assert [each["id"] for each in studio.call("GET", "/players")["items"]] == ["ann"]
    assert studio.call("GET", "/entities/axe")["description"] == "Heavy."
    page.get_by_role("link", name="Open page").click()
    expect(page.get_by_role("link", name="Diary")).to_be_visible()
    expect(page.get_by_role("button", name="Keepsake")).to_be_visible()
    page.get_by_role("link", name="Side stories").click()
    studio.press("New story")
    studio.answer("Write it")
    expect(page.locator(".scene")).to_contain_text("Gran is waiting at the door")


def test_a_diary_and_a_story_show_a_models_wording(browsing, tmp_path):
    def reworded(request):
        return "\n".join(f"{draft} So it was." for draft in request["messages"][-1]["content"].splitlines())

    with fake_endpoint() as endpoint:
        endpoint.answer = reworded
        voiced = {"TOWNSFOLK_VOICE_URL": endpoint.url, "TOWNSFOLK_VOICE_MODEL": "fake"}
        with serving(tmp_path, **voiced) as (_, http), browsing(origin_of(http)) as page:
            befriend(studio := Studio(page, http))
            studio.open("stories/mira")
            studio.press("New story")
            studio.answer("Write it")
            expect(page.locator(".scene")).to_contain_text("So it was.")
            studio.open("diary/mira")
            expect(page.locator(".leaf")).to_contain_text(re.compile("out of the river.*So it was."))


def test_the_stages_of_a_farewell_are_in_the_studios_language(browsing, http):
    with browsing(origin_of(http), "zh-CN") as page:
        studio = Studio(page, http, "zh")
        studio.call("PUT", "/npcs/mira", name="小梅", companion={"farewell": True})
        studio.event("gift", target="mira")
        studio.open("npc/mira")
        expect(page.locator(".tag.current")).to_have_text("尚不知情")
        expect(studio.card(studio.t("companion.title"))).not_to_contain_text(
            re.compile("farewell|leaving|gone")
        )
