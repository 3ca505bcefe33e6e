"""Runs each kind of window, and the join, on hard inputs of two sizes: N records, and ten times N.

The grace period keeps every window open to the end, so the state grows with the input. The exit
code is 1 if CPU time or memory, less that of a run with no records, grows much faster.
"""

import argparse
import base64
import ctypes
import random
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import report
from data import WORK
from measure import ORIEL, Cost, measure
from run import describe_machine, positive

FACTOR = 10
# A square would grow a hundredfold. Time gets more room than memory, for the caches' sake.
MOST_TIME_GROWTH = 30
MOST_MEMORY_GROWTH = 15
LEAST_SECONDS, LEAST_MEGABYTES = 0.01, 5  # Less cannot be told from noise.
STEP_MS = 10  # From one record to the next.
WORD = (1 << 64) - 1

SOURCES = "".join(
    f"CREATE STREAM {name} (k BYTES, v BIGINT, ts BIGINT)"
    f" WITH (kafka_topic='{name}', value_format='JSON', timestamp='ts');"
    for name in ("a", "b")
)
GRACE = "GRACE PERIOD 100 DAYS"


def windowed(window: str, emit: str) -> str:
    return f"SELECT k, MAX(v) FROM a WINDOW {window}, {GRACE}) GROUP BY k EMIT {emit};"


# {half} is half of the input's span of time.
HOPPING = "HOPPING (SIZE 40 MILLISECONDS, ADVANCE BY 20 MILLISECONDS"
QUERIES = {
    "Tumbling": windowed("TUMBLING (SIZE 20 MILLISECONDS", "FINAL"),
    "Hopping, changes": windowed(HOPPING, "CHANGES"),
    "Hopping, final": windowed(HOPPING, "FINAL"),
    "Sliding, changes": windowed("SLIDING (SIZE 20 MILLISECONDS", "CHANGES"),
    "Sliding, final": windowed("SLIDING (SIZE {half}", "FINAL"),
    "Session": windowed("SESSION (5 MILLISECONDS", "FINAL"),
    "COUNT(DISTINCT)": "SELECT LEN(k), COUNT(DISTINCT v) FROM a GROUP BY LEN(k);",
    "Join": f"SELECT a.k, b.v FROM a LEFT JOIN b WITHIN 10 MILLISECONDS {GRACE} ON a.k = b.k;",
}

Record = tuple[int, int, int]  # A key, a value, and its place in time.


def rotate(word: int, bits: int) -> int:
    return (word << bits % 64 | word >> -bits % 64) & WORD


def word_with_hash(wanted: int) -> int:
    """Runs XXH3 of eight bytes backwards, as anyone could who knew its seed to be 0."""
    inverse = 0x2AB9C720D1024AD
    word = (wanted ^ wanted >> 28 ^ wanted >> 56) * inverse & WORD
    word = (word ^ (word >> 35) + 8) * inverse & WORD
    for power in (1, 2, 4, 8, 16, 32):
        word ^= rotate(word, 49 * power) ^ rotate(word, 24 * power)
    return rotate(word ^ 0xC73AB174C5ECD5A2, 32)


def colliding(count: int) -> Iterable[Record]:
    """The hashes of the keys, and of the values, would agree in the 32 bits that tables use."""
    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    for place in range(count):
        word = word_with_hash(place << 32)
        if place < 100 and xxh3(word.to_bytes(8, "little"), ctypes.c_size_t(8)) != 0:
            raise RuntimeError("the keys do not collide")
        yield word, ctypes.c_int64(word).value, place


def one_key(places: Iterable[int]) -> Iterable[Record]:
    return ((0, place, place) for place in places)


def rising_then_falling(count: int) -> list[int]:
    """The turn comes after a power of two, where a container is likely to be just full."""
    turn = min(count, 1024)
    return [*range(turn), *reversed(range(turn, count))]


INPUTS: dict[str, Callable[[int], Iterable[Record]]] = {
    "One key": lambda count: one_key(range(count)),
    "All distinct": lambda count: ((place, place, place) for place in range(count)),
    "Colliding": colliding,
    "Reversed": lambda count: one_key(reversed(range(count))),
    "Rising, then reversed": lambda count: one_key(rising_then_falling(count)),
    "Shuffled": lambda count: one_key(random.Random(1).sample(range(count), count)),
}


def write_input(path: Path, records: Iterable[Record]) -> None:
    with path.open("w", encoding="utf-8") as file:
        for key, value, place in records:
            text = base64.b64encode(key.to_bytes(8, "little")).decode()
            file.write(f'{{"k":"{text}","v":{value},"ts":{place * STEP_MS}}}\n')


def least_cost(query: str, path: Path, count: int, repetitions: int) -> Cost:
    sql = SOURCES + query.format(half=f"{1 + count * STEP_MS // 2} MILLISECONDS")
    inputs = [f"-ia={path}", f"-ib={path}"] if "JOIN" in query else [f"-ia={path}"]
    command = [str(ORIEL), "run", "-e", sql, *inputs, "--threads=1"]
    return min((measure(command) for _ in range(repetitions)), key=lambda cost: cost.cpu_seconds)


def growth(figures: Sequence[float], least: float) -> float:
    empty, small, large = figures
    return (large - empty) / max(small - empty, least)


def measure_input(title: str, folder: Path, count: int, repetitions: int) -> bool:
    paths = {size: folder / f"{size}.jsonl" for size in (0, count, count * FACTOR)}
    for size, path in paths.items():
        write_input(path, INPUTS[title](size))
    rows, all_hold = [], True
    for name, query in QUERIES.items():
        costs = [least_cost(query, path, size, repetitions) for size, path in paths.items()]
        time_growth = growth([cost.cpu_seconds for cost in costs], LEAST_SECONDS)
        memory_growth = growth([cost.peak_megabytes for cost in costs], LEAST_MEGABYTES)
        large = costs[-1]
        holds = time_growth <= MOST_TIME_GROWTH and memory_growth <= MOST_MEMORY_GROWTH
        all_hold &= holds
        figures = [f"{large.cpu_seconds:.2f}", f"{time_growth:.1f}"]
        figures += [f"{large.peak_megabytes:.0f}", f"{memory_growth:.1f}"]
        rows.append([name, *figures, "in step" if holds else "TOO FAST"])
    report.print_table([title, "CPU s", "Growth", "Peak MB", "Growth", "Verdict"], rows)
    return all_hold


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench --scaling", description=__doc__)
    parser.add_argument("--records", type=positive, default=100_000, help="N")
    parser.add_argument("--repetitions", type=positive, default=1, help="to take the least of")
    parser.add_argument("--input", choices=INPUTS, action="append", help="all by default")
    args = parser.parse_args()
    print(f"{describe_machine()}; from {args.records:,} records to {args.records * FACTOR:,}")
    WORK.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=WORK) as scratch:
        verdicts = [
            measure_input(title, Path(scratch), args.records, args.repetitions)
            for title in args.input or INPUTS
        ]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
