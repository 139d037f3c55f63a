import base64
import io
import json
import zipfile
from pathlib import Path

import pytest
import trio
from PIL import Image, PngImagePlugin
from typer.testing import CliRunner

from support.embedders import WordsEmbedder
from support.game import Game, words
from townsfolk.tools.cli import app
from townsfolk.world.town import town

FIELDS = {
    "name": "Wren",
    "description": "{{char}} keeps the lighthouse.\r\nShe owes {{User}} a lamp.",
    "personality": None,
    "first_mes": "Mind the stairs, {{user}}.",
    "mes_example": "<START>\n{{user}}: Cold up here?\n{{char}}: Bitter.\nAlways.\n<START>\nWren: Gulls.",
    "system_prompt": "Stay in character.",
    "extensions": {"talkativeness": "0.8"},
}
BOOK = {
    "entries": [
        {"keys": ["wreck", "/ship.*/i"], "content": "The Petrel sank off the point."},
        {"keys": [], "content": "It is always autumn.", "constant": True},
        {"keys": ["ghost"], "content": "There is a ghost.", "enabled": False},
    ]
}
V2 = {"spec": "chara_card_v2", "spec_version": "2.0", "data": FIELDS | {"character_book": BOOK}}
TABLE = "Name,Persona,Wants,Honesty\nBram,The smith.,a forge|peace,0.9\n阿梅,,,0.25\n"


def picture(**chunks):
    info, file = PngImagePlugin.PngInfo(), io.BytesIO()
    for name, card in chunks.items():
        info.add_text(name, base64.b64encode(json.dumps(card).encode()).decode())
    Image.new("RGB", (2, 2)).save(file, "PNG", pnginfo=info)
    return file.getvalue()


def archive(name, card):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as packed:
        packed.writestr(name, json.dumps(card))
    return file.getvalue()


@pytest.fixture
def importing(tmp_path, monkeypatch):
    monkeypatch.setattr(town, "SentenceEmbedder", lambda *_: WordsEmbedder())
    monkeypatch.chdir(tmp_path)

    def run(sort, name, content=None, *flags):
        if content is not None:
            text = content if isinstance(content, str | bytes) else json.dumps(content)
            Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return CliRunner().invoke(app, ["import", sort, name, "--world", "w", "--data", "data", *flags])

    return run


def in_world(work):
    async def run():
        async with Game.open(Path("data"), WordsEmbedder()) as game:
            return await work(game)

    return trio.run(run)


def listed(path):
    return {each["id"]: each for each in in_world(lambda game: game.get(path))["items"]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v2.json", "\ufeff" + json.dumps(V2)),
        ("v2.png", picture(Chara=V2)),
        ("v3.PNG", picture(chara={"name": "An older form"}, ccv3=V2 | {"spec": "chara_card_v3"})),
        ("v3.charx", archive("card.json", V2)),
    ],
    ids=lambda value: value[:8] if isinstance(value, str) else "",
)
def test_a_card_reads_alike_in_any_file_and_only_once(importing, name, content):
    assert "Fields not used: system_prompt." in importing("card", name, content).stdout
    wren = listed("/npcs")["Wren"]
    assert (
        wren["persona"] == "Wren keeps the lighthouse.\nShe owes the player a lamp.\n\nIt is always autumn."
    )
    assert (wren["voice"]["examples"], wren["traits"]["talkativeness"]) == (
        ["Bitter.\nAlways.", "Gulls."],
        0.8,
    )
    assert [(each["keys"], each["npc"]) for each in listed("/lore").values()] == [(["wreck"], "Wren")]
    again = importing("card", name).stdout
    assert "NPCs in w: 1 there already.\nLore in w: 1 there already." in again


def test_an_imported_npc_greets_as_its_card_does_and_knows_its_lore(importing):
    importing("card", "a.json", FIELDS | {"character_book": BOOK}, "--id", "wren")
    assert "Mind the stairs, ann." in words(in_world(lambda game: game.talk("wren", "Hello!")))
    assert "Petrel" in words(in_world(lambda game: game.talk("wren", "What do you know about the wreck?")))


def test_a_changed_card_replaces_only_when_asked_and_keeps_what_it_does_not_give(importing):
    importing("card", "a.json", V2)
    importing("cast", "a.csv", "Name,Fears\nwren,the dark", "--replace")
    changed = FIELDS | {
        "description": "Retired.",
        "character_book": {"entries": [{"content": "No lamp burns."}]},
    }
    assert "stay: Wren. --replace" in importing("card", "a.json", changed).stdout
    assert [each["text"] for each in listed("/lore").values()] == ["The Petrel sank off the point."]
    importing("card", "a.json", changed, "--replace")
    wren = listed("/npcs")["Wren"]
    assert (wren["persona"], wren["intent"]["fears"]) == ("Retired.", ["the dark"])
    assert [each["text"] for each in listed("/lore").values()] == ["No lamp burns."]


@pytest.mark.parametrize("sentence", ["She once sailed to island {}. ", "她曾经航行到第{}座岛。"])
def test_a_long_description_is_kept_whole_and_fits_a_brief(importing, sentence):
    description = "".join(sentence.format(number) for number in range(900))
    importing("card", "a.json", {"name": "Wren", "description": description})
    kept = listed("/npcs")["Wren"]["persona"] + "".join(each["text"] for each in listed("/lore").values())
    assert sorted("".join(kept.split())) == sorted("".join(description.split()))
    assert in_world(lambda game: game.post("/npcs/Wren/brief", player="ann"))


def test_a_world_file_gives_its_lore_to_everyone(importing):
    entries = {
        "0": {"key": ["mill"], "content": "The mill burned."},
        "1": {"content": "Off.", "disable": True},
    }
    importing("card", "book.json", {"entries": entries})
    assert [(each["text"], each["keys"], each["npc"]) for each in listed("/lore").values()] == [
        ("The mill burned.", ["mill"], None)
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", TABLE),
        ("a.csv", "\ufeffOur cast;;;\r\n\r\nNAME;persona;Goals;Honesty (0-1)\r\n"
         'Bram;The smith.;"a forge; peace";0,9\r\n;;;\r\n阿梅;;;25%\r\n'),
        ("a.tsv", "角色\n姓名\t人设\t愿望\t诚实\nBram\tThe smith.\ta forge；peace\t0.9\n阿梅\t\t\t0.25"),
        ("a.json", [
            {"Name": "Bram", "persona": ["The smith."], "wants": ["a forge", "peace"], "honesty": 0.9},
            {"name": "阿梅", "intent": {"honesty": 0.25}},
        ]),
        ("a.json", {"npcs": {
            "Bram": {"description": "The smith.", "intent": {"wants": ["a forge", "peace"]},
                     "honesty": "0,9"},
            "阿梅": {"honesty": 0.25, "persona": None},
        }}),
    ],
    ids=["clean", "excel", "chinese", "list", "by id"],
)  # fmt: skip
def test_a_cast_reads_alike_however_it_was_saved(importing, name, content):
    assert "2 created" in importing("cast", name, content).stdout
    assert {
        npc: (each["persona"], each["intent"]["wants"], each["intent"]["honesty"])
        for npc, each in listed("/npcs").items()
    } == {"Bram": ("The smith.", ["a forge", "peace"], 0.9), "阿梅": (None, [], 0.25)}
    assert importing("cast", "clean.csv", TABLE).stdout == "NPCs in w: 2 there already.\n"


def test_a_cast_fills_in_those_whom_ties_created_and_names_what_it_does_not_use(importing):
    importing("ties", "t.csv", "Bram,Mira,0.9")
    printed = importing(
        "cast", "a.csv", "Id,Name,Secret,Honsety\n7,Bram,I burned the mill,1\n8,Guard,,\n9,Guard,,"
    ).stdout
    assert "Not used: Honsety. Did you mean 'honesty'?" in printed
    npcs = listed("/npcs")
    assert (set(npcs), list(npcs["Bram"]["ties"])) == ({"Bram", "Mira", "8", "9"}, ["Mira"])
    assert npcs["Bram"]["intent"]["secrets"][0]["truth"] == "I burned the mill"


def test_a_scenarios_cast_goes_into_a_world_unplayed(importing):
    scenario = """
world: {language: zh, rules: {memory_mode: verbatim}}
cast:
  templates: {guard: {faction: Watch}}
  npcs: {g1: {template: guard, name: Hal, ties: {ann: {closeness: 0.4}}}}
  players: {ann: {name: Ann}}
lore: {gate: {text: The gate shuts at dusk.}}
steps: [{event: {kind: rescue, actor: ann, target: g1}}]
"""
    assert "not played" in importing("cast", "s.yaml", scenario).stdout
    world = in_world(lambda game: game.get(""))
    assert (world["language"], world["rules"]) == ("zh", {"memory_mode": "verbatim"})
    assert (listed("/npcs")["g1"]["faction"], list(listed("/templates")), list(listed("/lore"))) == (
        "Watch",
        ["guard"],
        ["gate"],
    )
    assert not listed("/npcs/g1/memories")
    again = importing("cast", "s.yaml").stdout
    assert again.count("1 there already.") == 5
    assert "created" not in again


@pytest.mark.parametrize(
    ("sort", "name", "content", "message"),
    [
        ("card", "a.png", picture(), "holds no card"),
        ("card", "a.png", picture(chara=V2)[:200], "cannot be read as a card"),
        ("card", "a.png", "not a picture", "cannot be read as a card"),
        ("card", "a.charx", archive("other.json", V2), "no card.json"),
        ("card", "a.json", {"description": "Nobody."}, "no `name`"),
        ("card", "a.json", {"name": "Wren", "description": ["a"]}, "description: This should be text"),
        ("card", "a.json", [FIELDS], "import cast"),
        ("card", "missing.png", None, "No such file"),
        ("cast", "a.json", V2, "import card"),
        ("cast", "a.csv", "Bram,The smith.", "needs a column Name"),
        ("cast", "a.csv", "Name,Honesty\nBram,0,9", "line 2: A cell has no heading"),
        ("cast", "a.csv", "Name,Honesty\nBram,7", "line 2: intent.honesty: This should be less"),
        ("cast", "a.csv", 'Name,Persona\nBram,"The smith\nMira,The baker', "line 2: This is not a table"),
        ("cast", "a.csv", "Name,Persona\nGuard,Tall\nguard,Short", "line 3: 'guard' is also at line 2"),
        ("cast", "a.csv", "Name,Persona\n,Nobody", "line 2: name: This is required"),
        ("cast", "a.xlsx", "", "as CSV"),
        ("cast", "a.yaml", "cast:\n  npcs:\n    bram: {name: Bram, ties: {bran: {}}}", "a.yaml:3:"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_file_names_the_cause_and_imports_nothing(importing, sort, name, content, message):
    result = importing(sort, name, content)
    assert (result.exit_code, message in result.stderr) == (2, True), result.output
    assert not Path("data").exists()


def test_ids_and_ties_find_their_people_in_any_letter_case(importing):
    importing("cast", "first.csv", "Id,Name,Persona\nbram,Bram,The smith.\n")
    assert "1 created" not in importing("cast", "again.csv", "Id,Name,Persona\nBRAM,Bram,The smith.\n").stdout
    odo = {"name": "Odo", "ties": {"BRAM": {"closeness": 0.9}}}
    assert importing("cast", "odo.json", [odo]).exit_code == 0
    assert (
        "1 created"
        not in importing("cast", "odo.json", [odo | {"ties": {"bram": {"closeness": 0.9}}}]).stdout
    )
    typo = importing("cast", "pip.json", [{"name": "Pip", "ties": {"brm": {}}}])
    assert (typo.exit_code, "Did you mean 'bram'" in typo.stderr) == (2, True)


def test_rules_and_comments_are_nobody_and_a_split_number_is_refused(importing):
    table = "```\n| Name | Persona |\n|---|---|\n# the forge\n| Bram | Smith |\n```\n"
    assert "1 created (Bram)" in importing("cast", "cast.md", table).stdout
    assert "could be one number" in importing("cast", "cast.csv", "Name,Honesty,Faction\nOdo,0,9\n").stderr


def test_decorators_and_secondary_keys_say_when_lore_applies(importing):
    def entry(key, content, **fields):
        return {"keys": key, "content": content} | fields

    def selective(key, logic):
        fields = {
            "selective": True,
            "secondary_keys": ["north", "night"],
            "extensions": {"selectiveLogic": logic},
        }
        return entry(key, f"Of the {key}.", **fields)

    entries = [
        entry("ghost", "@@dont_activate\r\nOf the ghost."),
        entry("ghost", "Of no chance.", extensions={"probability": 0}),
        entry("", "@@dont_activate\n@@activate\n@@depth 4\n\nIt is always autumn."),
        entry("wreck", "@@exclude_keys rum\n@@exclude_keys gold,Smith\\, John\nOf the wreck."),
        entry("bell", "\n@@risu_only 4\n@@@additional_keys fog\n@@activate_only_after 9\nOf the bell."),
        entry("Crane\\, Ida, /a{1,2}/, keeper", "Of Ida.", secondary_keys=["unused"], case_sensitive=True),
        *map(selective, ("reef", "cave", "seal", "tide"), range(4)),
    ]
    said = importing("card", "c.json", FIELDS | {"character_book": {"entries": entries}}).stdout
    assert (
        "@@activate_only_after" in said
        and "@@depth" not in said
        and "patterns or past a limit, left out: 1" in said
    )
    assert "heed letter case in the file, and will not here: 1" in said
    assert listed("/npcs")["Wren"]["persona"].endswith("\n\nIt is always autumn.")
    assert ["Crane, Ida", "keeper"] in [each["keys"] for each in listed("/lore").values()]
    all_four = "reef cave seal tide"
    expected = {
        "ghost wreck bell keeper": {"wreck", "Ida"},
        "wreck gold bell fog": {"bell"},
        "wreck of John": {"wreck"},
        all_four: {"cave", "seal"},
        f"{all_four} north": {"reef", "cave"},
        f"{all_four} north night": {"reef", "tide"},
    }

    async def found(game):
        hits = {query: await game.recall("Wren", query) for query in expected}
        return {query: {each["text"].split()[-1][:-1] for each in some} for query, some in hits.items()}

    assert in_world(found) == expected
    assert "Lore in w: 7 there already" in importing("card", "c.json").stdout


def test_a_card_gives_a_biography_and_its_note(importing):
    fields = {
        "description": "{{char}} was born in Saltmarsh. She keeps the lighthouse.",
        "extensions": {"depth_prompt": {"prompt": "{{char}} never lies.", "depth": 4}},
    }
    assert "depth_prompt" in importing("card", "c.json", FIELDS | fields).stdout
    wren = listed("/npcs")["Wren"]
    assert wren["biography"] == ["I was born in Saltmarsh.", "I keep the lighthouse."]
    assert wren["voice"]["style"] == "Wren never lies." and "lies" not in wren["persona"]
    assert words(in_world(lambda game: game.talk("Wren", "Where were you born?"))).count("Saltmarsh") == 1


def test_a_card_behind_a_jpeg_or_in_a_very_large_chunk_is_read(importing):
    Image.new("RGB", (2, 2)).save(jpeg := io.BytesIO(), "JPEG")
    assert (
        "1 created (Wren)" in importing("card", "c.jpeg", jpeg.getvalue() + archive("card.json", V2)).stdout
    )
    assert "holds a card" in importing("card", "plain.jpg", jpeg.getvalue()).stderr
    info, large = PngImagePlugin.PngInfo(), {"name": "Ida", "creator_notes": "x" * 2**21}
    info.add_text("chara", base64.b64encode(json.dumps(large).encode()).decode(), zip=True)
    info.add_text("chara-ext-asset_:0", "x" * 65 * 2**20, zip=True)
    Image.new("RGB", (2, 2)).save("large.png", pnginfo=info)
    assert "1 created (Ida)" in importing("card", "large.png").stdout


@pytest.mark.parametrize(
    ("description", "biography"),
    [
        ("Her brother Bram is a smith. He lost an eye in the war.", ["My brother Bram is a smith."]),
        ("她的哥哥叫阿明，他是铁匠。他很高。她出生在苏州。", ["我的哥哥叫阿明。", "我出生在苏州。"]),
        ('[character("Wren"){Age("19") Likes("figs" + "fog")}]', ["My age is 19.", "I like figs and fog."]),
        ("**Wren** keeps\xa0the\xa0lighthouse.", ["I keep the lighthouse."]),
    ],
    ids=range(4),
)
def test_a_biography_holds_nothing_that_is_anothers_and_no_markup(importing, description, biography):
    importing("card", "c.json", {"name": "Wren", "description": description})
    assert listed("/npcs")["Wren"]["biography"] == biography
