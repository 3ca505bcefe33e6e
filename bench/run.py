"""Measures Oriel on generated orders, with DuckDB as the yardstick.

Every run reads JSON Lines from a file and writes all its rows, as JSON Lines, to another. The exit
code is 1 if an answer is wrong. A missed target is only reported, since timings depend on what
else the machine is doing. The inputs stay in build/bench: about 260 bytes for each record.
"""

import argparse
import json
import os
import platform
import re
import statistics
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import duckdb

import report
from measure import PUSH_FORMS, Cost, median_cost, run_duckdb, run_durably, run_oriel, run_pushed
from reference import compare
from workload import QUERIES, TUMBLING, WORK, Query, input_files, input_pipes

TARGET_RECORDS = 10_000_000  # The size that the targets are set for.
CHECKED_RECORDS = 1_000_000  # Tumbling is checked on the whole input, the others on this prefix.


def positive(text: str) -> int:
    number = int(text)
    if number < 1:
        raise argparse.ArgumentTypeError(f"{text} is not positive")
    return number


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    names = [query.name for query in QUERIES]
    parser.add_argument(
        "--records",
        metavar="N",
        type=positive,
        default=TARGET_RECORDS,
        help="input records for each query (default: %(default)s)",
    )
    parser.add_argument(
        "--repetitions",
        metavar="N",
        type=positive,
        default=5,
        help="runs to take the median of (default: %(default)s)",
    )
    parser.add_argument(
        "--only",
        metavar="QUERY",
        nargs="+",
        choices=names,
        default=names,
        help="some of %(choices)s; tumbling is timed anyway, for the ratios",
    )
    parser.add_argument("--skip-check", action="store_true", help="do not check the answers")
    parser.add_argument(
        "--skip-growth",
        action="store_true",
        help=f"do not measure memory at {report.SCALE} times the input, which is the slow part",
    )
    return parser.parse_args()


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text(encoding="utf-8"))
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores"


def check_answers(queries: Sequence[Query], records: int, output: Path) -> bool:
    rows, all_agree = [], True
    for query in queries:
        checked = records if query is TUMBLING else min(records, CHECKED_RECORDS)
        inputs = input_files(query, checked)
        run_oriel(query, inputs, output)
        result = compare(query.duckdb_script, inputs, output)
        counts = (checked, result.actual_rows, result.expected_rows, result.matched_rows)
        verdict = "agree" if result.agrees else "DIFFER"
        rows.append([query.name, *(f"{count:,}" for count in counts), verdict])
        all_agree &= result.agrees
    report.print_table(["Answers", "Records", "Rows", "DuckDB's", "The same", "Verdict"], rows)
    return all_agree


def read_counts(path: Path) -> list[tuple[str, int, int]]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [(row["ORDER_ZIPCODE"], row["WINDOWSTART"], row["ORDER_COUNT"]) for row in rows]


def check_pushed_answers(records: int, output: Path) -> bool:
    inputs = input_files(TUMBLING, records)
    run_oriel(TUMBLING, inputs, output)
    expected = read_counts(output)
    agreements = {}
    for form in PUSH_FORMS:
        run_pushed(form, inputs, output)
        agreements[form] = read_counts(output) == expected
    rows = [[form, "agree" if agrees else "DIFFER"] for form, agrees in agreements.items()]
    report.print_table(["Counts of pushed", "With tumbling's"], rows)
    return all(agreements.values())


def time_queries(
    queries: Sequence[Query], records: int, repetitions: int, output: Path
) -> report.Timings:
    """The runs take turns, so that a slow spell of the machine falls on all of them alike."""
    inputs = {query: input_files(query, records) for query in (TUMBLING, *queries)}
    oriel: dict[Query, list[Cost]] = {query: [] for query in inputs}
    durable: dict[Query, list[Cost]] = {query: [] for query in inputs}
    pushed: dict[str, list[float]] = {form: [] for form in PUSH_FORMS}
    two_threads, yardstick = [], []

    def tidied(cost: Cost) -> Cost:
        output.unlink()  # Every run begins with the last one's output gone.
        return cost

    for _ in range(repetitions):
        yardstick.append(tidied(run_duckdb(TUMBLING, inputs[TUMBLING], output)))
        two_threads.append(tidied(run_oriel(TUMBLING, inputs[TUMBLING], output, threads=2)))
        for form, seconds in pushed.items():
            seconds.append(run_pushed(form, inputs[TUMBLING], output))
        for query, costs in oriel.items():
            costs.append(tidied(run_oriel(query, inputs[query], output)))
            durable[query].append(run_durably(query, inputs[query], output))
    return report.Timings(
        records,
        {query: median_cost(costs) for query, costs in oriel.items()},
        {query: median_cost(costs) for query, costs in durable.items()},
        median_cost(two_threads),
        median_cost(yardstick),
        {form: statistics.median(seconds) for form, seconds in pushed.items()},
    )


def piped_peak_megabytes(query: Query, records: int) -> float:
    with input_pipes(query, records) as (inputs, descriptors):
        return run_oriel(query, inputs, Path(os.devnull), descriptors=descriptors).peak_megabytes


def measure_growth(query: Query, records: int) -> report.Growth:
    return report.Growth(
        piped_peak_megabytes(query, records), piped_peak_megabytes(query, records * report.SCALE)
    )


def main() -> int:
    args = parse_arguments()
    queries = [query for query in QUERIES if query.name in args.only]
    print(f"{describe_machine()}; DuckDB {duckdb.__version__}")
    print(f"{args.records:,} records, one thread, median of {args.repetitions}", flush=True)

    WORK.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=WORK) as scratch:
        output = Path(scratch, "output.jsonl")
        all_agree = args.skip_check or check_answers(queries, args.records, output)
        all_agree &= args.skip_check or check_pushed_answers(args.records, output)
        timings = time_queries(queries, args.records, args.repetitions, output)
    report.print_timings(timings)
    report.print_pushed(timings)
    report.print_durability(timings)

    growths = {}
    if not args.skip_growth and (windowed := [query for query in queries if query.is_windowed]):
        growths = {query: measure_growth(query, args.records) for query in windowed}
        report.print_growth(growths, args.records)

    report.print_targets(timings, growths)
    if args.records != TARGET_RECORDS:
        print(f"\nThe targets are set for {TARGET_RECORDS:,} records.")
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
