"""`pip install`, done by uv, which takes a fraction of the time.

uv reads none of pip's settings, so they are passed on. If one has no counterpart, pip does the work itself.
"""

import ast
import os
import subprocess
import sys

PIP = [sys.executable, "-m", "pip"]
SAME_FLAG = {"index-url", "extra-index-url", "find-links", "constraint", "trusted-host"}
VARIABLES = {"cert": "SSL_CERT_FILE", "timeout": "UV_HTTP_TIMEOUT", "default-timeout": "UV_HTTP_TIMEOUT"}
HARMLESS = {"disable-pip-version-check", "no-cache-dir", "progress-bar", "root-user-action"}


def pip_settings() -> dict[str, str]:
    listed = subprocess.check_output([*PIP, "config", "list"], text=True)
    found = dict(line.split("=", 1) for line in listed.splitlines())
    # As in pip, a later section beats an earlier one.
    return {
        key.removeprefix(section): ast.literal_eval(value)
        for section in ("global.", "install.", ":env:.")
        for key, value in found.items()
        if key.startswith(section)
    }


def install(arguments: list[str]) -> int:
    settings = pip_settings()
    if settings.keys() - {*SAME_FLAG, *VARIABLES, *HARMLESS} or subprocess.call([*PIP, "install", "uv"]):
        return subprocess.call([*PIP, "install", *arguments])
    flags = [f"--{name}={each}" for name in sorted(SAME_FLAG) for each in settings.get(name, "").split()]
    # Python compiles the few modules that are used as it imports them, unless it may not keep the result.
    if sys.dont_write_bytecode:
        flags.append("--compile-bytecode")
    variables = {variable: settings[name] for name, variable in VARIABLES.items() if name in settings}
    # pip takes the best version that any index has, and this strategy is uv's name for that.
    command = ["uv", "pip", "install", "--no-config", "--index-strategy=unsafe-best-match"]
    return subprocess.call([sys.executable, "-m", *command, *flags, *arguments], env=os.environ | variables)


if __name__ == "__main__":
    sys.exit(install(sys.argv[1:]))
