"""Society as a whole: what holds on any graph, and the routes that show it."""

import random
from itertools import pairwise

import networkx as nx

from support.game import START, words

PLAYERS = ["ann", "cy", "dee"]
KINDS = ["steal", "attack", "rescue", "betray", "help", "threaten", "greet"]
GRAVE_TALK = {"acts": ["confidence"], "gravity": 0.9}


def random_cast(dice):
    graph = nx.gnp_random_graph(dice.randint(8, 14), dice.uniform(0.2, 0.45), dice.randrange(10**6), True)
    return [
        {
            "id": f"n{node}",
            "name": f"N{node}",
            "intent": {
                "honesty": dice.choice([0, 0.2, 0.8, 1]),
                "wants": [
                    dice.choice([f"ruin N{other}" for other in graph[node]] + ["protect ann", "win fame"])
                ],
            },
            "traits": {"talkativeness": dice.choice([0, 0.5, 1, 1]), "discretion": dice.choice([0, 0.5])},
            "ties": {f"n{other}": {"closeness": dice.choice([0, 0.5, 0.8, 1])} for other in graph[node]},
            "schedule": [{"start": "18:00", "end": "22:00", "place": "inn"}] * (dice.random() < 0.3),
        }
        for node in graph
    ]


def random_events(dice, npcs):
    for number in range(24):
        target, actor, *witnesses = dice.sample(npcs, dice.randint(2, 4))
        event = {"id": f"e{number}", "actor": dice.choice(PLAYERS), "target": target, "witnesses": witnesses}
        event["privacy"] = dice.choice(["open", "open", "open", "confided", "sealed"])
        if number % 4 == 0:
            yield event | {"kind": "say", "text": f"I hid the zq{event['actor']}word.", "reading": GRAVE_TALK}
        else:
            yield event | {"kind": dice.choice(KINDS)} | ({"actor": actor} if dice.random() < 0.3 else {})


async def test_what_holds_of_hearsay_on_random_graphs(game):
    seen = {"hops": 0, "swaps": 0, "speech": 0, "caught": 0}
    for seed in range(8):
        dice, world = random.Random(seed), game.other_world(f"random-{seed}")
        cast = {npc["id"]: npc for npc in random_cast(dice)}
        events = list(random_events(dice, list(cast)))
        await world.put("", seed=seed, start=START)
        await world.post("/npcs", npcs=list(cast.values()))
        for start in range(0, len(events), 6):
            await world.send(*events[start : start + 6])
            await world.advance("1d")
        await world.advance("20d")
        ties = {(edge["source"], edge["target"]) for edge in (await world.get("/graph"))["edges"]}
        for event in events:
            trace = await world.get(f"/events/{event['id']}/trace")
            check_trace(event, trace, cast, ties, seen)
        for npc in cast:
            await check_discretion(world, npc, seen)
    assert all(count >= 5 for count in seen.values()), seen


def check_trace(event, trace, cast, ties, seen):
    present = {event["actor"], event["target"], *event["witnesses"]} & cast.keys()
    lies = {lie["npc"]: lie for lie in trace["lies"]}
    knowers = {each["npc"]: each for each in trace["items"]}
    assert {npc for npc, each in knowers.items() if each["how"] != "heard"} == present
    assert all(cast[liar]["intent"]["honesty"] < 0.5 for liar in lies)
    seen["caught"] += sum(bool(lie["caught_by"]) for lie in lies.values())
    for npc, knower in knowers.items():
        chain, version = knower["chain"], knower["version"]
        assert (knower["how"] == "heard") == bool(chain)
        assert [*chain, npc][0] in present
        assert set(pairwise([*chain, npc])) <= ties
        assert all(cast[teller]["traits"]["talkativeness"] and teller in knowers for teller in chain)
        assert not (chain and event["privacy"] == "sealed")
        assert event["privacy"] == "open" or not any(cast[teller]["traits"]["discretion"] for teller in chain)
        assert version["whom"] == event["target"]
        assert version["who"] in (
            event["actor"],
            *(lies[each]["version"]["who"] for each in chain if each in lies),
        )
        seen["hops"] += len(chain) > 1
        seen["swaps"] += version["who"] != event["actor"]


async def check_discretion(world, npc, seen):
    everything = await world.recall(npc, "hid the word", mode="verbatim", k=100)
    seen["speech"] += sum(hit["source"]["how"] == "heard" and hit["kind"] == "say" for hit in everything)
    if any("zq" in hit["text"] for hit in everything):
        question = "What have you heard? Who hid the zqannword or the zqcyword?"
        told = [
            await world.recall(npc, question, player="dee", mode="verbatim", k=100),
            words(await world.talk(npc, question, player="dee")),
        ]
        assert "zqannword" not in str(told) and "zqcyword" not in str(told)
        assert "I hid the zqann" not in str(await world.brief(npc, "Who hid it?", player="dee"))


async def test_a_trace_is_paged_in_the_order_of_learning_and_outlasts_folding(game):
    await game.event("help", "ann", "bram", id="e1", witnesses=["odo"], intensity=0.8)
    await game.advance("1d")
    first = await game.get("/events/e1/trace", limit=2)
    (last,) = (await game.get("/events/e1/trace", after=first["next"]))["items"]
    assert [(each["npc"], each["how"]) for each in first["items"]] == [
        ("bram", "lived"),
        ("odo", "witnessed"),
    ]
    assert (last["npc"], last["teller"], last["confidence"]) == ("mira", "bram", 0.765)
    assert last["version"] == {"text": "Ann helped Bram.", "who": "ann", "whom": "bram", "intensity": 0.8}
    assert first["items"][0]["since"] < last["since"] < "2026-03-03"
    await game.advance("40d")
    assert (await game.knowers("e1"))["mira"] == last | {"memory": None}
    assert "no event 'e2'" in (await game.refused("GET", "/events/e2/trace", status=404))[""]


async def test_the_graph_is_the_same_as_json_and_as_graphml(game):
    name = '<老铁 & "Sons">'
    await game.put("/npcs/odo", name=name, faction="guild", ties={"ann": {}, "later": {"closeness": 0.2}})
    as_json = nx.node_link_graph(await game.get("/graph"), edges="edges")
    as_xml = nx.parse_graphml((await game.http.get(f"{game.base}/graph?format=graphml")).text)
    for graph in (as_json, as_xml):
        assert set(graph.edges) == {("bram", "mira"), ("mira", "bram"), ("odo", "ann"), ("odo", "later")}
        assert (graph.nodes["odo"]["name"], graph.nodes["ann"]["type"]) == (name, "player")
        edge = graph.edges["bram", "mira"]
        assert (edge["closeness"], edge["label"], edge["trust"]) == (0.9, "sister", 75)


async def test_ties_are_added_in_bulk_all_or_none_and_set_one_by_one(game):
    ties = [{"npc": "bram", "to": "mira", "closeness": 0.1}, {"npc": "odo", "to": "bram", "closeness": 0.4}]
    faults = await game.refused("POST", "/ties", {"ties": [*ties, {"npc": "brm", "to": "odo"}, ties[0]]})
    assert "'bram'" in faults["ties[2].npc"] and "twice" in faults["ties[3].to"]
    assert await game.post("/ties", ties=ties) == {"added": 1, "changed": 0, "kept": 1}
    assert await game.post("/ties", ties=ties, replace=True) == {"added": 0, "changed": 1, "kept": 1}
    await game.put("/npcs/bram/ties/mira", closeness=0, label="estranged")
    bram = await game.get("/npcs/bram")
    assert (bram["ties"], bram["intent"]["fears"]) == (
        {"mira": {"closeness": 0, "label": "estranged"}},
        ["fire"],
    )
    assert "itself" in (await game.refused("PUT", "/npcs/bram/ties/bram", {}))["to"]
