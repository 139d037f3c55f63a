"""Schemathesis against a real server. `make fuzz` runs it for longer."""

import os
import subprocess
import sys
from pathlib import Path

from support.game import VILLAGE
from support.server import serving

WORLD = "/v1/worlds/w"
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# Ids that exist, or nearly every request would end in a 404.
CONFIG = """
hooks = "hooks.py"

[parameters]
"path.world" = "w"
"path.npc" = "bram"
"path.event" = "e1"
"path.slot" = "a"
"path.template" = "guard"
"path.player" = "cy"
"path.memory" = "{memory}"
"path.audit" = "{audit}"
"query.wait" = 0

# These would take away what the others need.
[[operations]]
include-operation-id = ["delete_world", "delete_npc", "recast_player"]
parameters = {{ "path.world" = "spare" }}
"""
HOOKS = """
import schemathesis

schemathesis.serializer.alias(["application/gzip", "application/x-ndjson"], "application/octet-stream")
"""


def test_no_request_gets_a_server_error_or_an_answer_outside_the_schema(tmp_path):
    with serving(tmp_path / "data") as (process, http):
        http.put(WORLD, json={"start": "2026-03-02T08:00:00"})
        http.post(f"{WORLD}/npcs", json={"npcs": VILLAGE})
        http.put("/v1/worlds/spare", json={})
        http.post("/v1/worlds/spare/npcs", json={"npcs": VILLAGE})
        http.put("/v1/worlds/spare/players/cy")
        http.put(f"{WORLD}/templates/guard", json={"name": "Guard"})
        deeds = [
            {"id": f"e{n}", "kind": "rescue", "actor": who, "target": "bram"}
            for n, who in enumerate(("cy", "ann"))
        ]
        http.post(f"{WORLD}/events", json={"events": deeds})
        http.post(
            f"{WORLD}/npcs/bram/talk", json={"id": "t", "player": "ann", "text": "I'll be back tomorrow."}
        )
        http.put(f"{WORLD}/saves/a")
        memory = http.get(f"{WORLD}/npcs/bram/memories").json()["items"][1]["id"]
        audit = http.post(f"{WORLD}/audits", json={}).json()["id"]
        (tmp_path / "schemathesis.toml").write_text(CONFIG.format(memory=memory, audit=audit))
        (tmp_path / "hooks.py").write_text(HOOKS)
        examples = os.environ.get("FUZZ_EXAMPLES")
        command = [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{http.base_url}/openapi.json"),
            *("--checks", CHECKS, "--seed", "1"),
            *("--max-examples", examples or "10", "--request-timeout", "120"),
            *("--phases", "coverage,fuzzing" if examples else "fuzzing", "--suppress-health-check", "all"),
            # A stream has no end.
            *("--exclude-operation-id", "stream_outputs"),
        ]
        result = subprocess.run(command, cwd=tmp_path, check=False)
    assert result.returncode == 0, [line for line in process.log if '"ERROR"' in line][:3]
