"""Data and tools for the tests of --data-dir: a script with every kind of state, and input for it.

Run as a program, with the path of oriel and a directory that holds script.sql, this makes a fixture
there. See tests/fixtures/README.md.
"""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
EXTENSIONS = ("jsonl", "csv", "txt", "records", "jsonl.gz", "csv.zst")
TOPICS = ("taps", "doors", "gates", "zones")


def events(seed, count, gate_count, start_ms=0):
    """The lines of each topic. A little out of order, and all at or after `start_ms`."""
    draw = random.Random(seed)
    lines = {topic: [] for topic in TOPICS}
    for number in range(count):
        gate, zone = f"g{draw.randrange(gate_count)}", draw.randrange(1 + gate_count // 2)
        topic, row = draw.choices(
            [
                ("taps", {"gate": gate, "fare": draw.randrange(100)}),
                ("doors", {"door": gate}),
                ("gates", {"name": gate, "zone": zone}),
                ("zones", {"id": zone, "rate": draw.randrange(10)}),
            ],
            weights=[6, 2, 1, 1],
        )[0]
        row["ts"] = start_ms + max(0, number * 2000 // gate_count - draw.randrange(1500))
        lines[topic].append(json.dumps(row) + "\n")
    return {topic: "".join(text) for topic, text in lines.items()}


def sinks(script):
    return re.findall(r"CREATE \w+ (\w+) AS", Path(script).read_text(encoding="utf-8"))


def arguments(script, folder):
    """Of a run that writes every query of the script to `folder`, in formats that take turns."""
    Path(folder).mkdir(exist_ok=True)
    result = ["run", str(script)]
    for topic in TOPICS:
        result += ["-i", f"{topic}.jsonl"]
    for number, name in enumerate(sinks(script)):
        result += ["-o", f"{name}={folder}/{name}.{EXTENSIONS[number % len(EXTENSIONS)]}"]
    return result


def contents(folder):
    """Every file under a folder, by its path there."""
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def assert_same_files(folder, expected_folder):
    actual, expected = contents(folder), contents(expected_folder)
    assert sorted(actual) == sorted(expected)
    assert [name for name in expected if actual[name] != expected[name]] == []


def make_fixture(program):
    """The two parts of the input do not overlap in time, so the stop changes no merge."""
    for suffix, part in ((".jsonl", events(1, 80, 4)), (".later", events(2, 80, 4, 39_600))):
        for topic, text in part.items():
            Path(topic + suffix).write_text(text, encoding="utf-8")
    command = [program, *arguments("script.sql", "out"), "--data-dir", "data", "--keep-open"]
    for _ in range(2):  # The second run turns the log into a table.
        subprocess.run(command, check=True)
    for diagnostics in Path("data/state").glob("LOG*"):
        diagnostics.unlink()


if __name__ == "__main__":
    oriel_path = Path(sys.argv[1]).resolve()
    os.chdir(sys.argv[2])
    make_fixture(oriel_path)
