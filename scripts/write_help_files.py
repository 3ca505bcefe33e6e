"""Writes the man page and the shell completions in packaging/, from what `--help` prints."""

import argparse
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PACKAGING = Path(__file__).resolve().parents[1] / "packaging"
NOTICE = "Written by scripts/write_help_files.py from the program's --help. Do not edit."

COMMAND = re.compile(r"^  oriel ([a-z]+) ", re.MULTILINE)
OPTION = re.compile(
    r" +(?:(?P<short>-\w), )?(?P<long>--\w[\w-]*)(?: (?P<value>\S+))? +(?P<text>.+)"
)
CONTINUED_LINE = re.compile(r"\n {20,}")
HEADING = re.compile(r"[A-Z][\w ]{,20}:")
LEADING_CHOICES = re.compile(r"(?:\w+, )+\w+ or \w+(?=,)")  # As in "table, json or csv, for ...".


@dataclass(frozen=True)
class Option:
    names: tuple[str, ...]
    value: str  # Such as FILE; empty for a switch.
    text: str

    @property
    def summary(self) -> str:
        return first_clause(self.text)

    @property
    def choices(self) -> list[str]:
        if "|" in self.value:
            return self.value.split("|")
        listed = LEADING_CHOICES.match(self.text)
        return re.split(", | or ", listed[0]) if listed else []

    @property
    def takes_path(self) -> bool:
        return self.value.endswith(("FILE", "DIR"))


@dataclass(frozen=True)
class Command:
    name: str
    help: str

    @property
    def options(self) -> list[Option]:
        return [option for line in joined_lines(self.help) if (option := parse_option(line))]


def first_clause(text: str) -> str:
    return re.split(r"[.:](?: |$)", text)[0]


def joined_lines(text: str) -> list[str]:
    """The lines of a help text, with each option on one."""
    return CONTINUED_LINE.sub(" ", text).splitlines()


def parse_option(line: str) -> Option | None:
    if not (found := OPTION.fullmatch(line)):
        return None
    names = tuple(name for name in (found["short"], found["long"]) if name)
    return Option(names, found["value"] or "", found["text"])


def roff(text: str) -> str:
    """Keeps punctuation as it is typed, so that it can be copied into a shell."""
    escapes = {"\\": r"\e", "-": r"\-", "'": r"\(aq", "`": r"\(ga"}
    escaped = "".join(escapes.get(character, character) for character in text)
    return r"\&" + escaped if text.startswith(".") else escaped


def man_line(line: str) -> str:
    if option := parse_option(line):
        names = ", ".join(rf"\fB{roff(name)}\fR" for name in option.names)
        value = rf" \fI{roff(option.value)}\fR" if option.value else ""
        return f".TP\n{names}{value}\n{roff(option.text)}"
    if HEADING.fullmatch(line):
        return f".SS {line.removesuffix(':')}"
    if line.startswith((" ", "Usage: ")) or line == "END":
        return f".EX\n{roff(line)}\n.EE"
    return roff(line) if line else ".PP"


def man_section(title: str, text: str) -> str:
    body = "\n".join(map(man_line, joined_lines(text)))
    body = body.replace(".EE\n.EX\n", "").replace(".PP\n.SS", ".SS").replace(".PP\n.TP", ".TP")
    return f".SH {title}\n{body}"


def man_page(overview: str, commands: list[Command]) -> Iterator[str]:
    yield f'.\\" {NOTICE}'
    yield ".nr HY 0\n.TH ORIEL 1\n.ad l"  # No hyphenation, and a ragged margin.
    yield ".SH NAME\noriel \\- event-time windowed stream processing"
    yield man_section("DESCRIPTION", overview)
    for command in commands:
        yield man_section(f"ORIEL {command.name.upper()}", command.help)


def bash_cases(command: Command) -> Iterator[str]:
    """An option that takes a path has no case, and so gets bash's own completion of files."""
    for option in command.options:
        pattern = " | ".join(f"{command.name}:{name}:*" for name in option.names)
        if option.choices:
            yield f'    {pattern}) words="{" ".join(option.choices)}" ;;'
        elif option.value and not option.takes_path:
            yield f"    {pattern}) ;;"
    names = " ".join(name for option in command.options for name in option.names)
    yield f'    {command.name}:*:-*) words="{names}" ;;'


def bash_completion(commands: list[Command]) -> Iterator[str]:
    yield f"# {NOTICE}\n# shellcheck shell=bash\n"
    yield "_oriel() {\n    local current=$2 previous=$3 command='' words=''"
    yield "    ((COMP_CWORD == 1)) || command=${COMP_WORDS[1]}"
    yield "    case $command:$previous:$current in"
    yield f'    :*) words="{" ".join(command.name for command in commands)} --help --version" ;;'
    for command in commands:
        yield from bash_cases(command)
    yield "    *) compopt -o default ;;\n    esac"
    yield '    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")\n}\n'
    yield "complete -F _oriel oriel"


def quoted(text: str) -> str:
    """For zsh and fish alike."""
    return "'" + text.replace("'", r"'\''") + "'"


def zsh_action(option: Option) -> str:
    if option.choices:
        return f"({' '.join(option.choices)})"
    if option.value.startswith("[NAME=]"):
        return '{compset -P "*="; _files}'
    return "_files" if option.takes_path else " "


def zsh_specification(name: str, option: Option) -> str:
    summary = re.sub(r"[\[\]]", r"\\\g<0>", option.summary)
    label = option.value.replace(":", r"\:")
    value = f":{label}:{zsh_action(option)}" if option.value else ""
    return quoted(f"*{name}[{summary}]{value}")


def zsh_completion(commands: list[Command]) -> Iterator[str]:
    yield f"#compdef oriel\n# {NOTICE}\n"
    yield "if ((CURRENT == 2)); then"
    yield f"    compadd -- {' '.join(command.name for command in commands)} --help --version"
    yield "    return\nfi\n\nshift words\n((CURRENT--))\ncase $words[1] in"
    for command in commands:
        yield f"{command.name})\n    _arguments \\"
        for option in command.options:
            yield from (f"        {zsh_specification(name, option)} \\" for name in option.names)
        yield "        '*:file:_files'\n    ;;"
    yield "esac"


def fish_flags(option: Option) -> Iterator[str]:
    for name in option.names:
        yield f"-l {name[2:]}" if name.startswith("--") else f"-s {name[1:]}"
    if option.value:
        yield "-r" if option.takes_path else "-x"
    if option.choices:
        yield f"-a {quoted(' '.join(option.choices))}"
    yield f"-d {quoted(option.summary)}"


def fish_completion(commands: list[Command]) -> Iterator[str]:
    yield f"# {NOTICE}\n"
    names = quoted(" ".join(command.name for command in commands))
    yield f"complete -c oriel -n __fish_use_subcommand -f -a {names}"
    yield "complete -c oriel -n __fish_use_subcommand -l help -l version"
    for command in commands:
        condition = quoted(f"__fish_seen_subcommand_from {command.name}")
        yield ""
        for option in command.options:
            yield f"complete -c oriel -n {condition} {' '.join(fish_flags(option))}"


def help_of(*command: str) -> str:
    return subprocess.check_output([*command, "--help"], encoding="utf-8")


def current_files(program: str) -> dict[Path, str]:
    overview = help_of(program)
    names = dict.fromkeys(COMMAND.findall(overview))
    commands = [Command(name, help_of(program, name)) for name in names]
    files = {
        "oriel.1": man_page(overview, commands),
        "oriel.bash": bash_completion(commands),
        "oriel.zsh": zsh_completion(commands),
        "oriel.fish": fish_completion(commands),
    }
    return {PACKAGING / name: "\n".join(lines) + "\n" for name, lines in files.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of oriel")
    for path, text in current_files(parser.parse_args().program).items():
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
