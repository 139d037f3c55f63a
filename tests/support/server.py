"""A real server in a process of its own."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx

COMMAND = str(Path(sys.executable).with_name("townsfolk"))


@contextmanager
def serving(folder, **environment):
    command = [COMMAND, "serve", "--port", "0", "--data", str(folder)]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        try:
            url = next(
                found[0] for line in process.stderr if (found := re.search(r"http://127[\d.:]+", line))
            )
            with httpx.Client(base_url=url, timeout=300) as http:
                yield process, http
        finally:
            process.kill()
