"""What earlier versions stored: fixtures/README.md."""

import gzip
from pathlib import Path

FIXTURES = Path(__file__).parents[1] / "fixtures"


def lasting(state):
    """What must never change. Wording, and what is worked out from the rules, may."""
    kept = ("id", "tier", "kind", "who", "whom", "at", "event", "source", "importance", "status", "locked")
    return {
        npc: {
            "ties": life["npc"]["ties"],
            "memories": [{name: memory[name] for name in kept} for memory in life["memories"]],
            "promises": [(each["id"], each["status"], each["due"]) for each in life["promises"]],
            "bonds": {
                who: (bond["trust"], bond["affection"], len(bond["reasons"]))
                for who, bond in life["bonds"].items()
            },
        }
        for npc, life in state.items()
        if npc != "now"
    }


def unpacked(name):
    return gzip.decompress((FIXTURES / name).read_bytes())
