"""Prints docs/functions.md, from what the program says about its own functions.

python3 scripts/write_function_page.py build/release/oriel > docs/functions.md
"""

import argparse
import json
import re
import subprocess
from collections.abc import Iterator

INTRODUCTION = """\
# Functions

<!-- Written by scripts/write_function_page.py from the tables in src/func. Edit those. -->

Oriel has {count} functions. `SHOW FUNCTIONS` lists them, and `DESCRIBE FUNCTION name` prints an
entry of this page. [sql.md](sql.md) covers operators and casts.

Unless its entry says otherwise, a scalar function gives NULL for a NULL argument, and an aggregate
skips NULL. Positions count from 1, and the length of a string is in UTF-16 units.

| In a signature | Meaning |
|---|---|
| `[length INT]` | May be left out |
| `items STRING...` | None or more |
| `INT\\|BIGINT` | Either type |
| `T`, or another letter | Any type, but the same one wherever that letter stands |
| `T: STRING\\|BYTES` | The same, limited to those types |
| `ORDERED` | Any scalar type but BOOLEAN |
| `ANY` | Any type |
| `const INT` | A literal |
| `UNIT` | A bare `MILLISECONDS`, `SECONDS`, `MINUTES`, `HOURS` or `DAYS` |
| `(T) => U` | A lambda, such as `x => x + 1` |
| `-> ?` | The result's type follows from the arguments |
"""


def run(program: str, sql: str) -> str:
    command = [program, "run", "--format", "json", "-e", sql]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def names_by_family(program: str) -> dict[str, list[str]]:
    families: dict[str, list[str]] = {}
    for line in run(program, "SHOW FUNCTIONS").splitlines():
        row = json.loads(line)
        family = row["FAMILY"] + (" (aggregates)" if row["KIND"] == "aggregate" else "")
        families.setdefault(family, []).append(row["NAME"])
    return families


def escape(prose: str) -> str:
    return re.sub(r"[\\`*_$<|\[]", r"\\\g<0>", prose)


def entry(program: str, name: str) -> Iterator[str]:
    """A title is followed by paragraphs, each a signature and its description."""
    yield f"### {name}\n"
    _title, *paragraphs = run(program, f"DESCRIBE FUNCTION `{name}`").strip().split("\n\n")
    for paragraph in paragraphs:
        signature, *description = (line.strip() for line in paragraph.splitlines())
        yield f"    {signature}\n"
        yield escape("\n".join(description)) + "\n"


def page(program: str) -> Iterator[str]:
    families = names_by_family(program)
    yield INTRODUCTION.format(count=sum(map(len, families.values())))
    yield "| Family | Functions |\n|---|---|"
    for family, names in families.items():
        links = ", ".join(f"[{name}](#{name.lower()})" for name in names)
        yield f"| {family} | {links} |"
    yield ""
    for family, names in families.items():
        yield f"## {family}\n"
        for name in names:
            yield from entry(program, name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of oriel")
    print("\n".join(page(parser.parse_args().program)), end="")


if __name__ == "__main__":
    main()
