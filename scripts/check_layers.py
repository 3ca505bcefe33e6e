"""Checks that each folder of src/ includes only itself and the folders below it."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

# From the lowest to the highest.
LAYERS = (
    "base",
    "data",
    "sql",
    "func",
    "format",
    "plan",
    "state",
    "exec",
    "io",
    "runtime",
    "api",
    "server",
    "cli",
)
SOURCE_SUFFIXES = {".c", ".cc", ".h"}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def violations(path: Path, layer: str) -> Iterator[str]:
    """What is wrong with one file, which lies in the folder `layer`."""
    if layer not in LAYERS:
        yield f"{path}: not in any of the layers that {Path(__file__).name} lists"
        return
    higher = LAYERS[LAYERS.index(layer) + 1 :]
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
        if not (include := INCLUDE.match(line)):
            continue
        parts = PurePosixPath(include[1]).parts
        if ".." in parts:
            yield f"{path}:{number}: name {include[1]} by its path from src/"
        elif parts[0] in higher:
            yield f"{path}:{number}: {layer}/ may not include {include[1]}, which is above it"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("src", type=Path, help="the folder that holds the layers")
    src: Path = parser.parse_args().src

    files = sorted(path for path in src.rglob("*") if path.suffix in SOURCE_SUFFIXES)
    if not files:
        parser.error(f"no source files in {src}")
    problems = [text for path in files for text in violations(path, path.relative_to(src).parts[0])]
    for problem in problems:
        print(problem)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
