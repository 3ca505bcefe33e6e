"""The benchmark queries, and the generated orders that they read."""

import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
BUILD = BENCH.parent / "build"
GENERATOR = BUILD / "release/bench/orders"
WORK = BUILD / "bench"  # Inputs stay here from run to run.
KEY_COUNT = 1000

Inputs = dict[str, Path]  # The file for each topic.


@dataclass(frozen=True)
class Query:
    name: str
    topics: tuple[str, ...] = ("orders",)  # The records are shared evenly among them.
    most_cost: float | None = None  # The target for CPU time, as a multiple of tumbling's.
    is_windowed: bool = True  # Such a query's memory must not grow with its input.
    most_megabytes: int | None = None

    @property
    def oriel_script(self) -> Path:
        return BENCH / "queries" / f"{self.name}.sql"

    @property
    def duckdb_script(self) -> Path:
        return BENCH / "duckdb_queries" / f"{self.name}.sql"


TUMBLING = Query("tumbling", most_megabytes=64)
QUERIES = (
    TUMBLING,
    Query("hopping", most_cost=1.5, most_megabytes=64),
    Query("session", most_cost=2.5, most_megabytes=64),
    Query("sliding", most_cost=8, most_megabytes=64),
    Query("join", topics=("orders", "payments"), most_cost=4),
    Query("filter", most_cost=2, is_windowed=False),
)


def generator_arguments(query: Query, records: int) -> Iterator[tuple[str, list[str]]]:
    """Each topic, with the count, keys and seed that make its records."""
    for seed, topic in enumerate(query.topics, start=1):
        yield topic, [str(records // len(query.topics)), str(KEY_COUNT), str(seed)]


def input_files(query: Query, records: int) -> Inputs:
    """Files that hold `records` records in all. Only those that are missing are made."""
    inputs = {}
    for topic, arguments in generator_arguments(query, records):
        path = inputs[topic] = WORK / f"orders-{'-'.join(arguments)}.jsonl"
        if path.exists():
            continue
        partial = path.with_suffix(".partial")  # An interrupted run must not leave a short file.
        with partial.open("wb") as file:
            subprocess.run([GENERATOR, *arguments], stdout=file, check=True)
        partial.rename(path)
    return inputs


@contextmanager
def input_pipes(query: Query, records: int) -> Iterator[tuple[Inputs, list[int]]]:
    """The same records straight from the generator: paths, and the descriptors behind them."""
    with ExitStack() as stack:
        descriptors = {}
        for topic, arguments in generator_arguments(query, records):
            generator = subprocess.Popen([GENERATOR, *arguments], stdout=subprocess.PIPE)
            stack.enter_context(generator)
            assert generator.stdout
            descriptors[topic] = generator.stdout.fileno()
        paths = {topic: Path(f"/dev/fd/{number}") for topic, number in descriptors.items()}
        yield paths, list(descriptors.values())
