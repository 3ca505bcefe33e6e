"""What the tests of `oriel trace` and `oriel lateness` share: disorderly input, and its queries."""

import json
import random
import unicodedata
from itertools import accumulate
from typing import NamedTuple

from harness import on_terminal, read, rows, write


class Event(NamedTuple):
    key: str
    time: int


def stream(name):
    return f"""CREATE STREAM {name} (k STRING, ts BIGINT, line INT)
      WITH (kafka_topic='{name}', value_format='JSON', timestamp='ts');\n"""


def grouped(window, emit="FINAL"):
    """For each window of the stream S, the lines that it holds."""
    return f"""{stream("s")}SELECT k, WINDOWSTART AS ws, WINDOWEND AS we, COLLECT_LIST(line) AS held
      FROM s WINDOW {window} GROUP BY k EMIT {emit};"""


def joined(within, kind="INNER"):
    return f"""{stream("l")}{stream("r")}SELECT l.k, l.line AS ll, r.line AS rl
      FROM l {kind} JOIN r WITHIN {within} ON l.k = r.k;"""


def write_events(name, events):
    """Writes NAME.jsonl, and gives the arguments that read it."""
    records = ({"k": key, "ts": time, "line": line} for line, (key, time) in enumerate(events, 1))
    write(f"{name}.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    return "-i", f"{name}.jsonl"


def at(*times, key="a"):
    return [Event(key, time) for time in times]


def disorderly(seed, count=150):
    """Close enough together for ties, and for records on the very bounds of windows."""
    chance = random.Random(seed)
    clock = accumulate(chance.choice((0, 1, 1, 2, 3, 9)) for _ in range(count))
    delays = (0, 0, 0, 1, 2, 5, 8, 13, 21, 40)
    return [Event(chance.choice("abc"), max(0, now - chance.choice(delays))) for now in clock]


def stream_times(events):
    return list(accumulate((event.time for event in events), max))


def run_query(oriel, sql, *inputs):
    """The rows of `oriel run`, and how many records it counted as late."""
    result = oriel("run", "-e", sql, *inputs, "--summary", "summary.json")
    return rows(result.stdout), json.loads(read("summary.json"))["records_late"]


def shown_on_terminal(command, columns):
    with on_terminal(command, columns=columns) as (running, screen):
        text = screen.rest()
        assert running.wait() == 0, text
    return text.replace("\r\n", "\n")


def columns_of(text):
    visible = (character for character in text if not unicodedata.combining(character))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in visible)
