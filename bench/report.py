"""Prints what was measured, and holds it against the project's targets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from measure import Cost
from workload import TUMBLING, Query

MOST_COST_AGAINST_DUCKDB = 0.5
LEAST_SPEED_UP_OF_TWO_THREADS = 1.5
LEAST_SPEED_UP_OF_PUSHING = 3
MOST_COST_OF_DURABILITY = 1.15
SCALE = 10  # Memory must be the same at this many times the input,
MOST_GROWTH = 1.1  # which means no more than this many times as much.

Row = Sequence[str]


@dataclass(frozen=True)
class Timings:
    records: int
    oriel: dict[Query, Cost]  # On one thread.
    durable: dict[Query, Cost]  # The same with --data-dir.
    two_threads: Cost  # This and the next are of the tumbling query.
    duckdb: Cost
    pushed_seconds: dict[str, float]  # Of CPU, for each form in which the library takes orders.

    def against_tumbling(self, cost: Cost) -> float:
        return cost.cpu_seconds / self.oriel[TUMBLING].cpu_seconds

    def cost_of_durability(self, query: Query) -> float:
        return self.durable[query].cpu_seconds / self.oriel[query].cpu_seconds


@dataclass(frozen=True)
class Growth:
    """Peak memory with the input from a pipe."""

    megabytes: float
    scaled_megabytes: float


def print_table(header: Row, rows: Sequence[Row]) -> None:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    print()
    for first, *others in (header, ["-" * width for width in widths], *rows):
        cells = [cell.rjust(width) for cell, width in zip(others, widths[1:], strict=True)]
        print("  ".join([first.ljust(widths[0]), *cells]), flush=True)


def print_timings(timings: Timings) -> None:
    costs = {query.name: cost for query, cost in timings.oriel.items()}
    costs["tumbling, 2 threads"] = timings.two_threads
    costs["tumbling, DuckDB"] = timings.duckdb
    print_table(
        ["Query", "CPU s", "Wall s", "M records/CPU s", "CPU / tumbling", "Peak MB"],
        [
            [
                name,
                f"{cost.cpu_seconds:.3f}",
                f"{cost.wall_seconds:.3f}",
                f"{timings.records / cost.cpu_seconds / 1e6:.2f}",
                f"{timings.against_tumbling(cost):.2f}",
                f"{cost.peak_megabytes:.1f}",
            ]
            for name, cost in costs.items()
        ],
    )


def print_pushed(timings: Timings) -> None:
    print_table(
        ["Tumbling count of pushed", "CPU s", "M records/CPU s"],
        [
            [form, f"{seconds:.3f}", f"{timings.records / seconds / 1e6:.2f}"]
            for form, seconds in timings.pushed_seconds.items()
        ],
    )


def print_durability(timings: Timings) -> None:
    print_table(
        ["With --data-dir", "CPU s", "Wall s", "CPU / without", "Wall / without", "Peak MB"],
        [
            [
                query.name,
                f"{cost.cpu_seconds:.3f}",
                f"{cost.wall_seconds:.3f}",
                f"{timings.cost_of_durability(query):.2f}",
                f"{cost.wall_seconds / timings.oriel[query].wall_seconds:.2f}",
                f"{cost.peak_megabytes:.1f}",
            ]
            for query, cost in timings.durable.items()
        ],
    )


def print_growth(growths: dict[Query, Growth], records: int) -> None:
    print_table(
        ["Peak MB, from a pipe", f"{records:,} records", f"{records * SCALE:,} records"],
        [
            [query.name, f"{growth.megabytes:.1f}", f"{growth.scaled_megabytes:.1f}"]
            for query, growth in growths.items()
        ],
    )


def target(what: str, figure: float, goal: str, is_met: bool) -> Row:
    return [what, f"{figure:.2f}", goal, "met" if is_met else "MISSED"]


def at_most(what: str, figure: float, limit: float) -> Row:
    return target(what, figure, f"<= {limit}", figure <= limit)


def speed_targets(timings: Timings) -> Iterator[Row]:
    against_duckdb = 1 / timings.against_tumbling(timings.duckdb)
    yield at_most("tumbling: CPU time / DuckDB's", against_duckdb, MOST_COST_AGAINST_DUCKDB)
    for query, cost in timings.oriel.items():
        if query.most_cost:
            ratio = timings.against_tumbling(cost)
            yield at_most(f"{query.name}: CPU time / tumbling's", ratio, query.most_cost)
    speed_up = timings.oriel[TUMBLING].wall_seconds / timings.two_threads.wall_seconds
    least = LEAST_SPEED_UP_OF_TWO_THREADS
    yield target("tumbling: speed-up on 2 threads", speed_up, f">= {least}", speed_up >= least)
    for form, seconds in timings.pushed_seconds.items():
        lead, goal = timings.oriel[TUMBLING].cpu_seconds / seconds, LEAST_SPEED_UP_OF_PUSHING
        yield target(f"pushed {form}: rate / tumbling's", lead, f">= {goal}", lead >= goal)
    for query in timings.durable:
        what = f"{query.name}: CPU time with --data-dir / without"
        yield at_most(what, timings.cost_of_durability(query), MOST_COST_OF_DURABILITY)


def memory_targets(timings: Timings, growths: dict[Query, Growth]) -> Iterator[Row]:
    for query, cost in timings.oriel.items():
        if limit := query.most_megabytes:
            peak = cost.peak_megabytes
            yield target(f"{query.name}: peak MB", peak, f"< {limit}", peak < limit)
    for query, growth in growths.items():
        ratio = growth.scaled_megabytes / growth.megabytes
        yield at_most(f"{query.name}: memory growth at {SCALE} times the input", ratio, MOST_GROWTH)


def print_targets(timings: Timings, growths: dict[Query, Growth]) -> None:
    rows = [*speed_targets(timings), *memory_targets(timings, growths)]
    print_table(["Target", "Measured", "Goal", "Verdict"], rows)
