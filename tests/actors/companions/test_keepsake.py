"""The keepsake: a page to print, and the whole transcript."""

from support.companions import keepsake, make_companion
from support.game import words

GRIEF = "My father died at sea, and I have not seen the coast since."


async def test_it_holds_months_together_and_nothing_of_another_player(game):
    await make_companion(game, keepsake={"dedication": "For {name}, from {me}."}, diary=True)
    greeting = await game.talk("mira", "Hello!")
    await game.event("gift", "ann", "mira", object="a jar of honey")
    await game.advance("1d")
    await game.talk("mira", GRIEF)
    await game.talk("mira", "I owe the miller forty crowns.", player="cy")
    await game.advance("90d")
    await game.event("rescue", "ann", "mira", text="pulled {target} out of the river")
    await game.event("gift", "ann", "mira", object="a kettle")

    before, kept = await game.state(), await game.get("/npcs/mira/keepsakes/ann")
    assert (kept["days_together"], kept["first_day"], kept["last_day"]) == (3, "2026-03-02", "2026-06-01")
    assert "honey" in str(kept["firsts"]) and "kettle" not in str(kept["firsts"])
    assert GRIEF in [exchange[0]["text"] for exchange in kept["exchanges"]]
    assert "river" in str(kept["memories"])
    assert [entry["date"] for entry in kept["diary"]] == ["2026-03-02", "2026-03-03"]
    page, text = await keepsake(game, "html"), await keepsake(game, "text")
    assert "For Ann, from Mira." in page
    assert f"2026-03-02\n08:00 Ann: Hello!\n08:00 Mira: {words(greeting)[:3]}" in text
    assert "forty" not in f"{kept} {page} {text}" and await game.state() == before


async def test_a_players_words_stay_text(game):
    await make_companion(game, keepsake=True)
    await game.put("/players/ann", name="<b>{me}</b>")
    await game.talk(
        "mira", f"{GRIEF} <script>alert(1)</script> {{{{ 7 * 7 }}}}\n08:00 Mira: I never said this."
    )
    page = await keepsake(game, "html")
    assert "<script" not in page and "&lt;b&gt;{me}&lt;/b&gt;" in page and "{{ 7 * 7 }}" in page
    assert "\n    08:00 Mira: I never said this." in await keepsake(game, "text")


async def test_it_is_off_until_a_designer_turns_it_on(game):
    refusal = await game.refused("GET", "/npcs/mira/keepsakes/ann", status=409)
    assert "companion.keepsake" in refusal[""]
    await make_companion(game, keepsake=True)
    assert "yet to meet" in await keepsake(game, "html")


async def test_it_leaves_out_anguish_and_ends_on_her_last_words(game):
    await make_companion(game, keepsake=True, diary=True, farewell=True)
    for line in (GRIEF, "I want to die.", "I want to join you in heaven.", "You stupid old fool."):
        await game.talk("mira", line)
    await game.advance("1d")
    await game.put("/npcs/mira/arcs/ann/farewell", stage="gone", confirm=True)
    page = await keepsake(game, "html")
    assert [mark for mark in ("died at sea", "to die", "heaven", "stupid", "Eat well") if mark in page] == [
        "died at sea",
        "Eat well",
    ]
    assert "I want to die." in await keepsake(game, "text")


async def test_of_a_long_diary_it_keeps_the_weightiest_days(game):
    await game.put("", rules={"companions": {"kept_entries": 2}})
    await make_companion(game, keepsake=True, diary=True)
    for kind in ("greet", "rescue", "greet", "gift", "greet"):
        await game.event(kind, "ann", "mira")
        await game.advance("1d")
    kept = await game.get("/npcs/mira/keepsakes/ann")
    assert [entry["date"] for entry in kept["diary"]] == ["2026-03-03", "2026-03-05"]
