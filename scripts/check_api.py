"""Checks that the header and the libraries still hold all of the recorded API, and nothing more.

The API is a list of facts, one to a line. A fact may be added, but never changed or removed.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CLANG = "clang-14"  # Versions spell types differently, so it is fixed.
GROWING_STRUCTS = {"oriel_row"}  # These may gain fields at their end, so their size is no fact.
UNRECORDED_MACROS = {"ORIEL_H", "ORIEL_API", "ORIEL_VERSION"}
PREAMBLE = "# The API of liboriel, with 64-bit layouts. Only scripts/record-api adds to it.\n"

Node = dict[str, Any]  # Of Clang's syntax tree.
Fact = tuple[str, ...]  # A printf format, and a C expression for each of its numbers.


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, encoding="utf-8")


def children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child["kind"] == kind]


def fields(record: Node) -> Iterator[Node]:
    """Those of an anonymous union count as the struct's own."""
    for child in record.get("inner", []):
        if child["kind"] == "RecordDecl":
            yield from fields(child)
        elif child["kind"] == "FieldDecl" and "name" in child:
            yield child


def struct_facts(record: Node) -> Iterator[Fact]:
    name, members = record["name"], list(fields(record))
    c_type = f"{record['tagUsed']} {name}"
    if members and name not in GROWING_STRUCTS:
        yield f"{c_type}: {len(members)} fields in %lld bytes", f"sizeof({c_type})"
    for member in members:
        offset = f"offsetof({c_type}, {member['name']})"
        yield f"field {name}.{member['name']}: {member['type']['qualType']} at %lld", offset


def declaration_facts(node: Node) -> Iterator[Fact]:
    name = node.get("name", "")
    for member in children(node, "EnumConstantDecl"):
        if member["name"].startswith("ORIEL_"):
            yield f"enum {name}.{member['name']}: %lld", member["name"]
    if not name.startswith("oriel_"):
        return
    if node["kind"] == "RecordDecl":
        yield from struct_facts(node)
    elif node["kind"] == "TypedefDecl":
        yield (f"typedef {name}: {node['type']['qualType']}",)
    elif node["kind"] == "FunctionDecl":
        kind = "inline" if node.get("inline") else "function"
        yield (f"{kind} {name}: {node['type']['qualType']}",)


def evaluate(facts: list[Fact], header: Path) -> list[str]:
    """Has a C program fill in the numbers."""
    lines = ["#include <stddef.h>", "#include <stdio.h>", "int main(void) {"]
    for text, *numbers in facts:
        arguments = "".join(f", (long long){number}" for number in numbers)
        lines.append(f'printf("{text}\\n"{arguments});')
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "facts.c"), Path(folder, "facts")
        source.write_text("\n".join([*lines, "}"]), encoding="utf-8")
        output_of(CLANG, "-include", header, source, "-o", program)
        return output_of(program).splitlines()


def header_facts(header: Path) -> Iterator[str]:
    tree = json.loads(output_of(CLANG, "-xc", "-fsyntax-only", "-Xclang", "-ast-dump=json", header))
    yield from evaluate([f for node in tree["inner"] for f in declaration_facts(node)], header)
    macros = output_of(CLANG, "-xc", "-E", "-dM", header)
    for name, body in re.findall(r"^#define (ORIEL_\w+) ?(.*)", macros, re.MULTILINE):
        if name not in UNRECORDED_MACROS:
            yield f"macro {name}: {body}"


def soname_facts(library: Path) -> list[str]:
    names = re.findall(r"SONAME +(\S+)", output_of("objdump", "--private-headers", library))
    return [f"soname {name}" for name in names]


def export_problems(library: Path, functions: set[str]) -> Iterator[str]:
    table = "--extern-only" if library.suffix == ".a" else "--dynamic"
    listing = output_of("nm", table, "--defined-only", library)
    exported = set(re.findall(r"^\w+ \w (\S+)$", listing, re.MULTILINE))
    for name in sorted(functions - exported):
        yield f"{library.name} does not export {name}"
    for name in sorted(exported - functions):
        flaw = "is not in the header" if name.startswith("oriel_") else "lacks the prefix oriel_"
        yield f"{library.name} exports {name}, which {flaw}"


def breaches(recorded: set[str], facts: set[str], libraries: list[Path]) -> Iterator[str]:
    """What recording cannot put right."""
    for fact in sorted(recorded - facts):
        yield f"gone or changed: {fact}"
    functions = {found[1] for fact in facts if (found := re.match(r"function (\w+)", fact))}
    for library in libraries:
        yield from export_problems(library, functions)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--add", action="store_true", help="record the facts that are new")
    parser.add_argument("record", type=Path)
    parser.add_argument("header", type=Path)
    parser.add_argument("libdir", type=Path, help="the folder of liboriel.so and liboriel.a")
    return parser.parse_args()


def main() -> int:
    given = parse_arguments()
    shared, static = given.libdir / "liboriel.so", given.libdir / "liboriel.a"
    lines = given.record.read_text(encoding="utf-8").splitlines()
    recorded = {line for line in lines if not line.startswith("#")}
    facts = {*header_facts(given.header), *soname_facts(shared)}

    problems = list(breaches(recorded, facts, [shared, static]))
    if not given.add:
        problems += [
            f"not recorded (see scripts/record-api): {f}" for f in sorted(facts - recorded)
        ]
    elif not problems:
        given.record.write_text(PREAMBLE + "\n".join(sorted(facts)) + "\n", encoding="utf-8")
    for problem in problems:
        print(problem)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
