"""A real server in a process of its own."""

import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import httpx

COMMAND = str(Path(sys.executable).with_name("townsfolk"))
STAND_IN = [sys.executable, "-m", "support.stand_in_server"]


@contextmanager
def serving(folder, *, real_models=False, port=0, **environment):
    """The process's `log` is a list of its lines so far. With no folder, the environment names the store."""
    command = [*([COMMAND, "serve"] if real_models else STAND_IN), "--port", str(port)]
    command += ["--data", str(folder)] if folder else []
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])} | environment
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        process.log = []
        reader = threading.Thread(target=lambda: [process.log.append(line) for line in process.stderr])
        try:
            while not (found := re.search(r"http://127[\d.:]+", "".join(process.log))):
                process.log.append(process.stderr.readline())
                assert process.log[-1], "".join(process.log)
            reader.start()
            with httpx.Client(base_url=found[0], timeout=300) as http:
                yield process, http
        finally:
            process.kill()
            if reader.is_alive():
                reader.join()
