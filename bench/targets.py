"""The project's targets, held against what was measured. One that was not is left out."""

from collections.abc import Iterator
from dataclasses import dataclass

from results import Results

# Oriel's records per CPU second, as a multiple of those of the peer's best set-up.
LEADS = (
    ("tumbling", "DuckDB", 3),
    ("tumbling", "Flink", 15),
    ("tumbling", "simdjson", 1),
    ("shuffled", "DuckDB", 2),
    ("csv", "DuckDB", 2),
    ("million-keys", "DuckDB", 2),
    ("hopping", "Flink", 10),
    ("session", "Flink", 10),
    ("join", "Flink", 10),
    ("kafka-tumbling", "Kafka Streams", 5),
    ("kafka-join", "Kafka Streams", 5),
    ("kafka-hopping", "Kafka Streams", 50),
    ("kafka-session", "Kafka Streams", 50),
    ("kafka-sliding", "Kafka Streams", 200),
)
WIDE_AND_NARROW = (("hopping-3600", "hopping-30"), ("sliding-hour", "sliding"))
MOST_COST_OF_WIDTH = 2
LEAST_SPEED_UP_OF_TWO_THREADS = 1.8
LIGHTER_THAN = (("tumbling", "Flink"), ("kafka-tumbling", "Kafka Streams"))
MOST_SHARE_OF_MEMORY = 0.1
MOST_FIRST_ROW_MS = 30
LEAST_SPEED_UP_OF_PUSHING = 3
MOST_COST_OF_DURABILITY = 1.15
MOST_GROWTH = 1.1

NAMED = {
    *(workload for workload, _, _ in LEADS),
    *(workload for pair in WIDE_AND_NARROW for workload in pair),
}


@dataclass(frozen=True)
class Verdict:
    what: str
    figure: float
    goal: str
    is_met: bool


def at_least(what: str, figure: float, limit: float) -> Verdict:
    return Verdict(what, figure, f">= {limit}", figure >= limit)


def at_most(what: str, figure: float, limit: float) -> Verdict:
    return Verdict(what, figure, f"<= {limit}", figure <= limit)


def against_peers(results: Results) -> Iterator[Verdict]:
    for workload, family, least in LEADS:
        runs = results.of(workload, family)
        if leads := [(lead, run.engine) for run in runs if (lead := results.lead_over(run))]:
            lead, engine = min(leads)
            yield at_least(f"{workload}: lead over {engine}", lead, least)
    for workload, family in LIGHTER_THAN:
        if (oriel := results.oriel(workload)) and (runs := results.of(workload, family)):
            megabytes, engine = min((run.cost.peak_megabytes, run.engine) for run in runs)
            share = oriel.cost.peak_megabytes / megabytes
            yield at_most(f"{workload}: peak memory / {engine}'s", share, MOST_SHARE_OF_MEMORY)


def against_itself(results: Results) -> Iterator[Verdict]:
    for names in WIDE_AND_NARROW:
        if len(runs := [run for name in names if (run := results.oriel(name))]) == 2:
            wide, narrow = (run.cost.cpu_seconds / (run.records + run.rows) for run in runs)
            what = f"{names[0]}: cost per row in and out / {names[1]}'s"
            yield at_most(what, wide / narrow, MOST_COST_OF_WIDTH)
    for run in results.races:
        if run.answer != "agrees" or not (oriel := results.oriel(run.workload, run.records)):
            continue
        if run.family == "Two threads":
            speed_up = oriel.cost.wall_seconds / run.cost.wall_seconds
            what = f"{run.workload}: speed-up on 2 threads"
            yield at_least(what, speed_up, LEAST_SPEED_UP_OF_TWO_THREADS)
        elif run.family == "Pushed":
            what = f"{run.workload}: rate of {run.engine} / the file's"
            yield at_least(what, run.rate / oriel.rate, LEAST_SPEED_UP_OF_PUSHING)
        elif run.family == "Durable":
            what = f"{run.workload}: CPU time with --data-dir / without"
            yield at_most(what, oriel.rate / run.rate, MOST_COST_OF_DURABILITY)


def of_footprint(results: Results) -> Iterator[Verdict]:
    if results.first_row_ms:
        yield at_most("from start to first row, ms", results.first_row_ms, MOST_FIRST_ROW_MS)
    for workload, peaks in results.growth.items():
        (few, small), (many, large) = peaks.items()
        what = f"{workload}: peak memory at {many:,} records / at {few:,}"
        yield at_most(what, large / small, MOST_GROWTH)


def verdicts(results: Results) -> list[Verdict]:
    return [*against_peers(results), *against_itself(results), *of_footprint(results)]
