"""A game's side of Townsfolk, with the Python client."""

import os

from townsfolk.tools.client import Client, EventSpec, NamedNpc, PlayerSpec, TieSpec, WorldSpec, new_id

url, key = os.environ.get("TOWNSFOLK_URL", "http://127.0.0.1:8750"), os.environ.get("TOWNSFOLK_API_KEY")

with Client(url, f"example-{new_id()}", key=key) as town:
    town.open(WorldSpec(seed=1))
    bram = NamedNpc(id="bram", name="Bram", ties={"mira": TieSpec(closeness=0.9)})
    town.put_npcs([bram, NamedNpc(id="mira", name="Mira")])
    town.put_player("ann", PlayerSpec(name="Ann"))
    town.save("morning")

    with town.batch() as tick:
        tick.add(EventSpec(id=new_id(), kind="steal", actor="ann", target="bram", object="a hammer"))
    town.advance("1d")
    for item in town.outputs():
        if item.type == "bond":
            print(f"{item.npc} now trusts {item.toward} at {item.trust:g}")

    town.load("morning")
    print(f"After the load, Mira trusts Ann at {town.bond('mira', 'ann').trust:g}")
