import json
from pathlib import Path

import pytest
import trio
from typer.testing import CliRunner

from support.embedders import WordsEmbedder
from support.game import Game
from townsfolk.tools.cli import app
from townsfolk.tools.importers.ties.edge_table import TableOptions
from townsfolk.tools.importers.ties.ties_file import Options, read_society
from townsfolk.world.api.errors import Invalid
from townsfolk.world.town import town

PUBLISHED = Path(__file__).parents[3] / "shared/data/cast/asoiaf-all-edges.csv"
TWO_TIES = {("Bram", "Mira"): 0.9, ("Mira", "Bram"): 0.9, ("Mira", "老铁"): 0.25, ("老铁", "Mira"): 0.25}
GRAPHML = """<?xml version="1.0" encoding="UTF-8"?><graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="w" for="edge" attr.name="weight" attr.type="double"><default>0.25</default></key>
<graph edgedefault="undirected"><node id="Bram"/><node id="Mira"/><node id="老铁"/>
<edge source="Bram" target="Mira"><data key="w">0.9</data></edge>
<edge source="Mira" target="老铁"/></graph></graphml>"""


@pytest.fixture
def read(tmp_path):
    def ties_in(text, **options):
        (tmp_path / "ties").write_bytes(text.encode() if isinstance(text, str) else text)
        society = read_society(tmp_path / "ties", Options(**options))
        return {(who, to): tie.closeness for who, held in society.ties.items() for to, tie in held.items()}

    return ties_in


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.setattr(town, "SentenceEmbedder", lambda *_: WordsEmbedder())

    def run(content, *flags, world="w"):
        (tmp_path / "ties.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        where = ["--world", world, "--data", str(tmp_path / "data")]
        return CliRunner().invoke(app, ["import", "ties", str(tmp_path / "ties.csv"), *where, *flags])

    return run


def in_world(tmp_path, work):
    async def opened():
        async with Game.open(tmp_path / "data", WordsEmbedder()) as game:
            return await work(game)

    return trio.run(opened)


@pytest.mark.parametrize(
    "text",
    [
        "Source,Target,Type,Id,Label,timeset,Weight\rBram,Mira,Undirected,0,,,0.9\rMira,老铁,Undirected,1,,,0.25",
        "\ufeffTies;;\r\n FROM ; to ;Weight (0-1)\r\nBram;Mira;0,9\r\n\r\nMIRA;老铁;0,25\r\n",
        "sep=;\nBram;Mira;0,9\nMira;老铁;0,25\n",
        "Bram\tMira\t90%\nMira\t老铁\t25%",
        "# an edge list\nBram Mira 0.9\nMira  老铁 .25\n",
        "Who,Knows,How well\nBram,Mira,0.9\nMira,老铁,0.25\n",
        ",weight,target,source\n0,0.9,Mira,Bram\n1,0.25,老铁,Mira\n",
        "人物1，人物2，亲密度\nBram，Mira，0.9\nMira，老铁，0.25\n",
        'Bram,Mira,Undirected,0,"0,9"\nMira,老铁,Undirected,1,"0,25"\nBram,Bram,Undirected,2,1\n',
        json.dumps(
            {
                "nodes": [{"name": "Bram"}, {"name": "Mira"}, {"name": "老铁"}],
                "links": [
                    {"source": 0, "target": 1, "value": 0.9},
                    {"source": 1, "target": 2, "value": 0.25},
                ],
            }
        ),
        GRAPHML,
        "Name,Friend,Closeness\nBram,Mira,90\nMira,老铁,25\n",
        "Bram Mira {'weight': 0.9}\nMira 老铁 {'weight': 0.25}\n",
    ],
)
def test_files_as_people_keep_them_give_the_same_ties(read, text):
    assert read(text) == TWO_TIES


@pytest.mark.parametrize(
    ("weights", "options", "closeness"),
    [
        (["2", "20", "200"], {}, [0.1, 0.525, 0.95]),
        (["1", "3", "5"], {}, [0.2, 0.6, 1]),
        (["8", "9", "10"], {}, [0.8, 0.9, 1]),
        (["70", "80", "90"], {}, [0.879, 0.917, 0.95]),
        (["ex-friend", "not a friend", "former enemy"], {}, [0.2, 0.2, 0]),
        (["10", "20", "30"], {"scale": "linear"}, [0.1, 0.2, 0.3]),
        (["1.0", "1.0", "1.0"], {}, [0.5, 0.5, 0.5]),
        (["1", "1", "1"], {"scale": "as-is"}, [1, 1, 1]),
        (["-0.5", "0", "0.5"], {}, [0, 0, 0.5]),
        (["Best friend", "old rival", "pen pal"], {}, [0.9, 0.1, 0.5]),
        (["20", "200", '"2,000"'], {"table": TableOptions(decimal="point")}, [0.1, 0.525, 0.95]),
    ],
)
def test_weights_and_labels_become_closeness(read, weights, options, closeness):
    ties = read("".join(f"a,{to},{weight}\n" for to, weight in zip("bcd", weights, strict=True)), **options)
    assert [ties["a", to] for to in "bcd"] == closeness


def test_direction_comes_from_the_flag_the_file_or_the_reverse_row(read):
    assert read("a,b,0.9\nb,a,0.2\n") == {("a", "b"): 0.9, ("b", "a"): 0.2}
    assert read("a,b,0.9\n", directed=True) == {("a", "b"): 0.9}
    assert set(read("source,target,type\na,b,Directed\nb,c,Undirected")) == {
        ("a", "b"),
        ("b", "c"),
        ("c", "b"),
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no ties"),
        ("Source,Target\n", "no ties"),
        (
            "source,target,weight\na,b,1\nc,,2\nd,e,lots\n",
            r"line 3: A tie needs two people[\s\S]*line 4: 'lots'",
        ),
        ('source,target,weight\na,b,"1,234"\nb,c,7', "line 2: '1,234' could be.*--decimal"),
        ("source,target,weight\na,b,0,9\n", "line 2: This row has more cells"),
        ("a,b,3,7\nb,c,5,9\n", "Choose with --weight"),
        (",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", "which two columns"),
        ('a,b,1\nc,"d,2\ne,f,3\n', "line 2: .*line break"),
        ('{"nodes": []}', "no list of `edges`"),
        ('{"edges": [{"source": "a"}]}', "edge 1"),
        ('{"nodes": ["a", "bram"], "edges": [{"source": "a", "target": "brm"}]}', "Did you mean 'bram'"),
        ("a,b,#DIV/0!\nb,c,2\nc,a,3\n", "line 1: '#DIV/0!' is not a number"),
        ("source,target,type\na,b,Directed\nb,c,Directd\n", "line 3: 'Directd' is no direction"),
        ("Bram,Mira,Odo,Pip\nMira,Odo\n", "several people"),
        ("<graphml><graph>", "GraphML"),
        ("甲,乙\n".encode("gbk"), "not UTF-8"),
    ],
)
def test_what_is_unclear_is_refused_with_its_place(read, text, message):
    with pytest.raises(Invalid, match=message):
        read(text)


def test_it_creates_missing_npcs_keeps_the_others_and_says_what_it_did(command, tmp_path):
    in_world(tmp_path, lambda game: game.found_village())
    rows = "Source,Target,Weight,Label\nBram,Mira,3,\nBRAM,Old Tom,300,uncle\nOdo,Ann,30,friend\n"
    printed = command(rows).stdout
    for part in (
        "logarithmic scale: 3 → 0.10, 30 → 0.53, 300 → 0.95",
        "1 created, 3 there",
        "3 added, 2 there",
    ):
        assert part in printed
    assert "0 added, 5 there" in command(rows).stdout
    npcs = {npc["id"]: npc for npc in in_world(tmp_path, lambda game: game.everything("/npcs"))}
    assert (npcs["bram"]["intent"]["fears"], npcs["bram"]["ties"]["mira"]["closeness"]) == (["fire"], 0.9)
    assert (npcs["bram"]["ties"]["Old Tom"]["label"], npcs["Old Tom"]["ties"]["bram"]["label"]) == (
        "uncle",
        None,
    )
    assert list(npcs["odo"]["ties"]) == ["ann"]
    assert "2 changed" in command(rows, "--replace").stdout


def test_a_bad_file_imports_nothing(command, tmp_path):
    result = command("a,b,1\nc,,2\n")
    assert (result.exit_code, (tmp_path / "data").exists()) == (2, False)


def test_gephis_nodes_give_the_names(command, tmp_path):
    (tmp_path / "nodes.csv").write_text("Id,Label,timeset\n0,Bram,\n1,Mira,\n")
    command("Source,Target,Type\n0,1,Directed\n", "--nodes", str(tmp_path / "nodes.csv"))
    assert in_world(tmp_path, lambda game: game.get("/npcs/Bram"))["ties"] == {
        "Mira": {"closeness": 0.5, "label": None}
    }


@pytest.mark.parametrize("format", ["json", "graphml"])
def test_a_worlds_graph_imports_as_it_was(command, tmp_path, format):
    async def exported(game):
        await game.found_village()
        return (await game.http.get(f"{game.base}/graph?format={format}")).content, await game.get("/graph")

    content, graph = in_world(tmp_path, exported)
    command(content, world="copy")
    assert in_world(tmp_path, lambda game: game.other_world("copy").get("/graph")) == graph


@pytest.mark.skipif(not PUBLISHED.exists(), reason="the public data is not beside the checkout")
def test_a_published_cast_is_read_whole():
    society = read_society(PUBLISHED, Options())
    assert (len(society.people), sum(map(len, society.ties.values()))) == (796, 2 * 2823)


def test_the_benchmarks_run_on_any_cast(command, tmp_path):
    (tmp_path / "ring.csv").write_text("".join(f"n{n},n{(n + 1) % 9},0.{n + 1}\n" for n in range(9)))
    ring, plot = str(tmp_path / "ring.csv"), tmp_path / "plot.svg"
    spread = CliRunner().invoke(app, ["bench", "rumours", ring, "--count", "6", "--plot", str(plot)])
    assert "0.8–1" in spread.stdout and "Chance of hearing" in plot.read_text()
    cost = CliRunner().invoke(app, ["bench", "society", ring, "--days", "2", "--deeds", "5", "--copies", "2"])
    assert cost.stdout.split()[-7:-3] == ["18", "36", "10", "20"]


def test_without_a_header_the_first_two_are_the_people(command):
    said = command("Bram,Mira,sister,smiths,innkeepers\nMira,Odo,friend,innkeepers,\n").stdout
    assert "3 created" in said and "label in column 3" in said and "Not used: column 4, column 5" in said
    unclear = "ann,cy,eli,fay\ncy,dee,eli,gus\n"
    assert "--people 1,2" in command(unclear).stderr
    assert "3 created" in command(unclear, "--people", "1,2").stdout
    assert "weight in" not in command("1,Bram,Mira,sister\n2,Odo,Mira,friend\n", "--people", "2,3").stdout
    assert "--people" in command(unclear, "--people", "1,9").stderr
