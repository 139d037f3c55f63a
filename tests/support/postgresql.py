"""A PostgreSQL server of the tests' own, on a socket in a temporary folder."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

import psycopg

INITDB = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
# PostgreSQL refuses to run as root.
OWNER = "postgres" if os.geteuid() == 0 else None


class Postgres:
    def __init__(self, folder):
        self.folder = folder
        self.databases = set()

    @classmethod
    @contextmanager
    def running(cls):
        with tempfile.TemporaryDirectory() as folder:
            if OWNER:
                shutil.chown(folder, OWNER)
            server = cls(folder)
            # English sorts "ann" before "Bram", so a column that lacks the collation "C" shows.
            order = "--locale-provider=icu", "--icu-locale=en", "--locale=C.UTF-8"
            server.run(
                "initdb", "--no-sync", "--auth=trust", "--username=townsfolk", "--encoding=UTF8", *order
            )
            server.control("start")
            try:
                yield server
            finally:
                server.control("stop")

    def run(self, program, *arguments):
        command = [Path(INITDB).with_name(program), "--pgdata", f"{self.folder}/data", *arguments]
        subprocess.run(command, user=OWNER, cwd=self.folder, check=True, capture_output=True)

    def control(self, action):
        """A stop is as abrupt as a crash."""
        options = f"-c listen_addresses= -c unix_socket_directories={self.folder}"
        self.run("pg_ctl", action, "--mode=immediate", "--options", options, "--log", f"{self.folder}/log")

    def url_of(self, database):
        return f"postgresql://townsfolk@/{database}?host={self.folder}"

    def url_for(self, folder):
        """A database that stands in for this folder's store."""
        name = f"test_{sha256(str(folder).encode()).hexdigest()[:16]}"
        if name not in self.databases:
            sql(self.url_of("postgres"), f"CREATE DATABASE {name}")
            self.databases.add(name)
        return self.url_of(name)

    def drop_databases(self):
        while self.databases:
            sql(self.url_of("postgres"), f"DROP DATABASE {self.databases.pop()} WITH (FORCE)")


def sql(url, statement, *values):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement.replace("?", "%s"), values or None)
        return cursor.fetchall() if cursor.description else []
