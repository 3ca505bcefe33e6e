"""Follows each page of the manual from top to bottom. CONTRIBUTING.md says how a block is run."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import DEADLINE_SECONDS, on_terminal, write
from manual import PAGES, ROOT, anchors_of, blocks_of, links_of

from local_server import Server

SERVER_ADDRESS = "localhost:8088"
SETUP_SENTENCE = "after this script"
COMMAND_OR_STATEMENT = re.compile(
    r"(?m)^(\$ |oriel |build/|scripts/|curl |cmake |cc |CREATE |SELECT |INSERT )"
)
DECLARED_STREAM = re.compile(r"CREATE STREAM (\w+) (?!AS\b)")
C_FRAME = """#include <oriel.h>
#include <stdio.h>
extern oriel_engine *engine;
extern oriel_builder *builder;
extern oriel_error err;
extern int64_t time_ms;
extern oriel_row_consumer on_row;
void example(void) {
%s}
"""


def without_timings(text):
    return re.sub(r"Done in [\d.]+ s", "Done", text)


def check_compiles(path, *flags):
    subprocess.run(
        ["cc", "-Werror", "-fsyntax-only", f"-I{ROOT}/include", *flags, path], check=True
    )


class Reader:
    """Somebody with a built checkout, who has run the blocks of one page so far."""

    def __init__(self, oriel, server):
        self.oriel = oriel
        self.server = server
        self.earlier_sql = ""
        self.has_setup = False
        self.printed = None  # By the block just before, if that was SQL.

    def follow(self, block):
        printed, self.printed = self.printed, None
        if "Given" in block.remarks:
            self.run_sql(block.remarks["Given"])
        if "Not run" in block.remarks:
            self.check_options(block.code)
        elif "Registered as" in block.remarks:
            self.check_schema(block.remarks["Registered as"], block.code)
        elif block.language == "text" and printed is not None and not block.lead:
            assert printed == block.code if self.has_setup else block.code in printed
        elif block.language == "text":
            assert not COMMAND_OR_STATEMENT.search(block.code), "give the block its language"
        elif block.language == "sql":
            self.run_sql(block.code)
            self.has_setup |= SETUP_SENTENCE in block.lead
        else:
            assert block.language in self.RUNNERS, "say why not: <!-- Not run: REASON -->"
            self.RUNNERS[block.language](self, block.code)

    def run_sql(self, sql):
        script = self.earlier_sql + sql
        if self.server:
            self.oriel("shell", self.server.url, "-e", sql)
        elif "ASSERT VALUES" in sql:
            assert self.oriel("test", "-", input=script).stdout.endswith(" passed, 0 failed\n")
        else:
            no_input = [f"-i{name}=/dev/null" for name in DECLARED_STREAM.findall(script)]
            self.printed = self.oriel("run", "--format", "table", *no_input, "-e", script).stdout
        if not self.has_setup:
            self.earlier_sql = script

    def bash(self, commands):
        """A refusal by the server is a failure too."""
        if self.server:
            commands = commands.replace(SERVER_ADDRESS, f"localhost:{self.server.port}")
        strict_curl = 'curl() { command curl --noproxy "*" --fail-with-body "$@"; }\n'
        return ["bash", "-euo", "pipefail", "-c", strict_curl + commands]

    def run_commands(self, commands):
        command = self.bash(commands)
        subprocess.run(command, stdin=subprocess.DEVNULL, timeout=DEADLINE_SECONDS, check=True)

    def run_on_terminal(self, session):
        """A command goes on over the lines that its double quotes span."""
        command, shown = re.fullmatch(r'\$ ((?:[^"\n]|"[^"]*")*)\n(.*)', session, re.S).groups()
        with on_terminal(self.bash(command), columns=100) as (running, screen):
            assert without_timings(screen.rest().replace("\r\n", "\n")) == without_timings(shown)
            assert running.wait() == 0

    def compile_c(self, statements):
        write("example.c", C_FRAME % statements)
        check_compiles("example.c")

    def apply_diff(self, diff):
        source = ROOT / re.match("--- a/(.*)", diff)[1]
        subprocess.run(["patch", "--output=patched.c", source], input=diff.encode(), check=True)
        check_compiles("patched.c", f"-I{ROOT}/src", "-Wall")

    def load_properties(self, properties):
        write("example.properties", properties)
        result = self.oriel("run", "--config", "example.properties", "-e", "SHOW PROPERTIES")
        assert result.stderr == ""

    def check_schema(self, subject, shown):
        reply = self.server.fetch("GET", f"/registry/subjects/{subject}/versions/latest")
        assert "".join(json.loads(reply)["schema"].split()) == "".join(shown.split())

    def check_options(self, commands):
        """With --help last, the program reads the rest of its arguments and does nothing."""
        for arguments in re.findall(r"(?m)^(?:\$ )?oriel ([^&\n]*)", commands):
            if "[OPTION]" not in commands:
                self.oriel(*shlex.split(arguments, comments=True), "--help")

    RUNNERS = {  # noqa: RUF012
        "sh": run_commands,
        "console": run_on_terminal,
        "c": compile_c,
        "diff": apply_diff,
        "properties": load_properties,
    }


def needs_server(block):
    asks_server = SERVER_ADDRESS in block.code or "ASSERT SCHEMA" in block.code
    return "Registered as" in block.remarks or (asks_server and "Not run" not in block.remarks)


@pytest.fixture
def checkout(program, monkeypatch):
    """The examples and the program, where a checkout has them, and the program on the PATH."""
    shutil.copytree(ROOT / "examples", "examples")
    folder = Path("build/release").resolve()
    folder.mkdir(parents=True)
    (folder / "oriel").symlink_to(program)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    monkeypatch.setenv("NO_COLOR", "1")


@pytest.fixture
def server(page, tmp_path):
    """None unless the page speaks to one."""
    if not any(map(needs_server, blocks_of(page))):
        yield None
        return
    started = Server(tmp_path / "server")
    yield started
    started.stop()


every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@every_page
@pytest.mark.usefixtures("checkout")
def test_the_examples_do_what_the_page_shows(page, oriel, server):
    reader = Reader(oriel, server)
    for block in blocks_of(page):
        print(f"Following {block.place}")
        reader.follow(block)


@every_page
def test_links_lead_somewhere(page):
    for path, anchor in links_of(page):
        assert path.exists()
        assert not anchor or anchor in anchors_of(path), f"{path.name}#{anchor}"


def test_the_readme_lists_every_page():
    listed = {path.resolve() for path, _ in links_of(ROOT / "README.md")}
    assert set(PAGES) - listed == {ROOT / "README.md"}


@pytest.mark.usefixtures("checkout")
@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.sql")), ids=lambda path: path.name)
def test_an_example_runs_as_its_comment_says(oriel, script):
    command = re.search(r"(?m)^--     oriel (.*)", script.read_text(encoding="utf-8"))[1]
    assert oriel(*shlex.split(command)).stdout
