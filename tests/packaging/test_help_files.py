"""The installed man page and completions, each read by the program that it is for."""

import re
import shlex
from pathlib import Path

import pytest
from building import run

import write_help_files

# Types a line and a tab into an interactive zsh, and prints the line as it then stands.
ZSH_TYPIST = r"""
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=($1 \$fpath); autoload compinit; compinit -u -D; oriel() { print got:\$@:; }"
zpty -w shell "$2"$'\t; exit'
zpty -r shell
"""

COMPLETIONS = [
    ("oriel la", "lateness"),
    ("oriel run --data", "--data-dir"),
    ("oriel test --res", "--restore-often"),
    ("oriel run --format c", "csv"),
    ("oriel lateness --format j", "json"),
]


def test_they_are_current(from_source: Path) -> None:
    for path, text in write_help_files.current_files(str(from_source / "bin/oriel")).items():
        assert path.read_text(encoding="utf-8") == text, "run scripts/write_help_files.py"


def test_the_man_page_shows_every_word_of_the_help(from_source: Path) -> None:
    page = from_source / "share/man/man1/oriel.1"
    assert run("groff", "-man", "-ww", "-z", "-Tutf8", page) == ""
    shown = run("groff", "-man", "-Tutf8", "-P-cbou", "-rLL=1000n", page)
    words = re.compile(r"[\w-]+")
    for command in ("", "run", "infer", "server", "shell", "test", "trace", "lateness"):
        help_text = run(from_source / "bin/oriel", *command.split(), "--help")
        assert set(words.findall(help_text)) <= set(words.findall(shown))


@pytest.mark.parametrize(("typed", "expected"), COMPLETIONS)
def test_bash(from_source: Path, typed: str, expected: str) -> None:
    *_, previous, current = words = typed.split()
    script = f"""
        source {shlex.quote(str(from_source))}/share/bash-completion/completions/oriel
        COMP_WORDS=({typed}) COMP_CWORD={len(words) - 1}
        _oriel oriel {current} {previous}
        echo "${{COMPREPLY[@]}}"
    """
    assert run("bash", "-c", script).split() == [expected]


@pytest.mark.parametrize(("typed", "expected"), COMPLETIONS)
def test_zsh(from_source: Path, typed: str, expected: str) -> None:
    functions = from_source / "share/zsh/site-functions"
    screen = run("zsh", "-f", "-c", ZSH_TYPIST, "zsh", functions, typed, env={"TERM": "dumb"})
    assert f"got:{' '.join([*typed.split()[1:-1], expected])}:" in screen


@pytest.mark.parametrize(("typed", "expected"), COMPLETIONS)
def test_fish(from_source: Path, tmp_path: Path, typed: str, expected: str) -> None:
    completions = from_source / "share/fish/vendor_completions.d/oriel.fish"
    script = "source $argv[1]; complete --do-complete $argv[2]"
    offered = run(
        "fish", "--no-config", "-c", script, completions, typed, env={"HOME": str(tmp_path)}
    )
    assert offered.split()[0] == expected
