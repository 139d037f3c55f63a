"""The studio shows what is so."""

import csv
import io

from playwright.sync_api import expect
from typer.testing import CliRunner

from support.studio import origin_of
from townsfolk.tools.cli import app


def test_a_rumour_replays_a_change_of_mind_as_it_happened(studio):
    def teller(id, closeness, **intent):
        ties = {who: {"closeness": value} for who, value in closeness.items()}
        return {"id": id, "name": id.title(), "ties": ties, "intent": intent, "traits": {"talkativeness": 1}}

    liar = teller("liar", {"ear": 1, "odo": 0}, wants=["ruin Odo"], honesty=0)
    cast = [liar, teller("eye", {"liar": 1, "ear": 0.75}, honesty=1), teller("ear", {})]
    studio.call("POST", "/npcs", npcs=cast)
    studio.call("PUT", "/players/cy", name="Cy")
    studio.event("steal", target="cy", id="e", witnesses=["eye"], object="a purse")
    studio.call("POST", "/clock/advance", by="4d")
    page = studio.open("graph?event=e")
    steps, ear = page.locator(".side li:visible"), page.locator(".people circle", has_text="Ear")
    expect(steps).to_have_count(4)
    expect(steps.first).to_contain_text("from Eye")
    expect(steps.first).to_contain_text("changed its mind")
    expect(ear).to_have_attribute("data-knows", "told")
    later = page.locator(".spread").inner_text()
    page.get_by_role("slider").fill("3")
    expect(steps.first).to_contain_text("from Liar")
    expect(steps.first).to_contain_text("Odo stole")
    expect(ear).to_have_attribute("data-knows", "misled")
    assert page.locator(".spread").inner_text() < later


def test_a_month_whose_records_have_expired_has_no_evidence_of_recall(studio):
    for kind in ("rescue", "gift"):
        studio.event(kind)
    studio.call("POST", "/clock/advance", by="200d")
    page = studio.open("audit")
    studio.press("Run")
    expect(page.locator(".score", has_text="Recall")).to_contain_text("no evidence")
    for _ in range(page.locator(".marking tbody tr").count()):
        page.keyboard.press("r")
    expect(page.locator(".score", has_text="Precision")).to_contain_text("100%")
    expect(page.locator(".score", has_text="Recall")).to_contain_text("no evidence")
    printed = (
        CliRunner().invoke(app, ["audit", "--world", studio.world, "--url", origin_of(studio.http)]).stdout
    )
    assert "no evidence" in printed and "Bram" in printed


def test_a_download_has_the_rows_on_screen_whatever_has_happened_since(studio):
    for number in range(5):
        studio.event("gift", f"early-{number}")
    page = studio.open("audit")
    page.get_by_label("Rows").fill("3")
    studio.press("Run")
    shown = page.locator(".marking tbody td:nth-child(2) > p:first-child")
    expect(shown).to_have_count(3)
    for number in range(40):
        studio.event("gift", f"late-{number}", "odo" if number % 2 else "bram")
    with page.expect_download() as download:
        studio.press("CSV")
    rows = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    expect(shown).to_have_text([row["happened"] for row in rows])
    assert {row["name"] for row in rows} == {"Bram"} and rows[0]["audit"] in page.url


def test_audits_are_charted_month_over_month(studio):
    for month, right in (("2026-03", True), ("2026-04", False)):
        studio.event("rescue", f"hero-{month}", at=f"{month}-10T08:00:00")
        audit = studio.call("POST", "/audits", month=month)
        studio.call(
            "POST",
            f"/audits/{audit['id']}/marks",
            marks=[{"row": each["row"], "right": right} for each in audit["rows"]],
        )
    chart = studio.open("audit").get_by_role("img", name="Month over month")
    expect(chart).to_contain_text("Apr 2026")
    march, april = (
        float(each.get_attribute("cy")) for each in chart.locator(".series").first.locator("circle").all()
    )
    assert march < april


def test_the_clock_follows_the_world_on_every_page(studio):
    for day, path in enumerate(("chat/bram", "cast"), 3):
        page = studio.open(path)
        expect(page.locator(".clock")).to_contain_text(f"{day - 1} Mar")
        studio.call("POST", "/clock/advance", by="1d")
        expect(page.locator(".clock")).to_contain_text(f"{day} Mar")
