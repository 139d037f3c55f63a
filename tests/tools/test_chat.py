from typer.testing import CliRunner

from townsfolk.tools.cli import app

SCRIPT = """\
I'll be back tomorrow.
/wait 6h
What is your name?
/wait soon
/wait 3h
/why
/do steal a hammer
/wiat
/npc Odo
/bond 80
Whose are the silver spoons?
/mind
/quit
Never said.
"""


def test_a_player_talks_moves_the_clock_and_sees_why():
    result = CliRunner().invoke(app, ["chat"], input=SCRIPT)
    parts = (
        "Promise, still open",
        "Bram will answer at Monday 2026-03-02 17:00",
        "not a duration",
        "working the forge",
        "- Busy until 17:00",
        "Traveller stole a hammer from me",
        "Did you mean 'wait'?",
        "I took the spoons",
        "valence 0.00",
    )
    assert [part for part in parts if part not in result.stdout] == []
    assert (result.exit_code, "Never said" in result.stdout) == (0, False)


def test_an_unknown_npc_is_refused_with_a_near_match():
    result = CliRunner().invoke(app, ["chat", "brm"])
    assert (result.exit_code, "'bram'" in result.stderr) == (2, True)
