"""The studio loses nobody's work."""

import signal

from playwright.sync_api import expect

from support.server import serving
from support.studio import Studio, origin_of


def test_marks_outlast_a_server_that_hangs_and_stops(browsing, tmp_path):
    with serving(tmp_path) as (server, http), browsing(origin_of(http)) as page:
        studio = Studio(page, http)
        for kind in ("rescue", "betray", "greet"):
            studio.event(kind)
        studio.open("audit")
        studio.press("Run")
        expect(page.locator(".marking tbody tr")).to_have_count(3)
        server.send_signal(signal.SIGSTOP)
        page.keyboard.press("r")
        expect(page.locator(".marking .tag.bad")).to_have_text(["unsaved"])
        server.kill()
        page.keyboard.press("w")
        expect(page.get_by_role("alert")).to_contain_text("not saved yet: 2")
        address = page.url
        page.goto("about:blank")
        with serving(tmp_path, port=http.base_url.port):
            page.goto(address)
            expect(page.locator(".score", has_text="Marked")).to_contain_text("2 / 3")
            expect(page.locator(".mark[aria-pressed=true]")).to_have_text(["Right", "Wrong"])
            expect(page.locator(".marking .tag.bad")).to_have_count(0)
            assert [row["right"] for row in studio.call("POST", "/audits")["rows"]] == [True, False, None]


def test_a_line_whose_answer_was_lost_is_said_once(studio):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page = studio.open("chat/bram")
    page.route("**/talk", lose_the_answer, times=2)
    for _ in range(2):
        studio.say("Good morning!")
        expect(page.locator(".talk > form input")).to_have_value("")
        expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.reload()
    studio.press("Try again")
    expect(page.locator(".unsent")).to_be_empty()
    expect(page.locator(".bubble.mine")).to_have_text(["Good morning!"])


def test_the_player_and_a_pending_reply_outlast_leaving_the_page(studio):
    studio.call("PUT", "/npcs/bram", name="Bram", schedule=[{"start": "07:00", "end": "12:00", "busy": True}])
    page = studio.open("chat/bram")
    for typed in ("Zoë Hale", " zoë  hale"):
        studio.press("New player")
        studio.answer("Create", Name=typed)
        expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_role("combobox", name="as").locator("option")).to_have_text(["Ann", "Zoë Hale"])
    studio.say("Hello!")
    expect(page.get_by_role("note")).to_contain_text("will answer")
    page.get_by_role("link", name="Graph").click()
    page.get_by_role("link", name="Chat").click()
    expect(page.get_by_role("combobox", name="as")).to_have_value("zoë-hale")
    expect(page.get_by_role("note")).to_contain_text("Bram will answer at 2 Mar, 12:00")


def test_an_edit_outlasts_a_reload_and_never_silently_overwrites_another(studio):
    page = studio.open("edit/odo")
    studio.fill(Persona="Mine.")
    studio.call("PUT", "/npcs/odo", name="Odo", persona="Theirs.")
    page.reload()
    studio.press("Save")
    expect(page.get_by_role("alert")).to_contain_text("Someone else has changed")
    expect(page.get_by_label("Persona")).to_have_value("Mine.")
    assert studio.call("GET", "/npcs/odo")["persona"] == "Theirs."
    studio.press("Save mine over theirs")
    expect(page.locator(".writing")).to_contain_text("All saved")
    assert studio.call("GET", "/npcs/odo")["persona"] == "Mine."


def test_nor_does_an_edit_of_a_thing(studio):
    studio.call("PUT", "/entities/axe", name="axe", description="Heavy.")
    page = studio.open("edit/odo?tab=things")
    studio.fill(Description="Mine.")
    studio.call("PUT", "/entities/axe", description="Theirs.")
    studio.press("Save")
    studio.press("Drop mine and show theirs")
    expect(page.get_by_label("Description")).to_have_value("Theirs.")


def test_a_correction_names_the_replies_that_it_takes_and_people_by_name(studio):
    studio.event("rescue", text="pulled {target} out of the avalanche")
    studio.call("PUT", "/players/p-17", name="Cy")
    studio.call("POST", "/npcs/bram/talk", id="t", player="ann", text="Do you remember the avalanche?")
    page = studio.open("npc/bram")
    studio.card("Memories").locator("summary").first.click()
    studio.press("Correct")
    expect(page.get_by_role("dialog").locator(".caveat")).to_contain_text(
        "you pulled me out", ignore_case=True
    )
    page.get_by_label("Who did it").select_option(label="Cy")
    studio.answer("Save")
    expect(studio.card("Timeline")).to_contain_text("Cy pulled me")


def test_leaving_the_studio_with_a_draft_asks_first(studio):
    page = studio.open("edit/odo")
    page.get_by_label("Persona").press_sequentially("A pedlar.")
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    page.goto("about:blank")
    assert asked == ["beforeunload"]


def test_unsaved_marks_are_sent_from_any_page(studio):
    studio.event("gift")
    page = studio.open("audit")
    studio.press("Run")
    expect(page.locator(".marking tbody tr")).to_have_count(1)
    page.route("**/marks", lambda route: route.abort())
    page.keyboard.press("r")
    expect(page.locator(".caveat[role=alert]")).to_be_visible()
    page.get_by_role("link", name="Cast", exact=True).click()
    with page.expect_event("requestfailed", lambda request: request.url.endswith("/marks")):
        expect(page.get_by_role("heading", name="Cast")).to_be_visible()
    with page.expect_response("**/marks"):
        page.unroute("**/marks")
    assert studio.call("GET", "/audits")["items"]


def test_removing_a_thing_that_others_know_asks_first(studio):
    studio.call("PUT", "/entities/axe", name="axe", facts={"price": "40 gold"})
    page = studio.open("edit/odo?tab=things")
    page.locator("fieldset:visible").get_by_role("button", name="Remove", exact=True).last.click()
    expect(page.get_by_role("dialog")).to_contain_text("Other NPCs know of axe")
    studio.press("Cancel")
    expect(page.locator(".writing")).to_contain_text("All saved")
