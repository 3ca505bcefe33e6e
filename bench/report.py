"""Prints what was measured, and saves it."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import targets
from results import Result, Results

Row = Sequence[str]


def print_table(header: Row, rows: Sequence[Row]) -> None:
    if not rows:
        return
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    print()
    for first, *others in (header, ["-" * width for width in widths], *rows):
        cells = [cell.rjust(width) for cell, width in zip(others, widths[1:], strict=True)]
        print("  ".join([first.ljust(widths[0]), *cells]).rstrip(), flush=True)


def race_row(results: Results, run: Result) -> Row:
    lead = None if run.engine == "oriel" else results.lead_over(run)
    counts = (f"{count:,.0f}" for count in (run.records, run.rows, run.rate))
    cost = run.cost
    costs = (f"{cost.cpu_seconds:.3f}", f"{cost.wall_seconds:.3f}", f"{cost.peak_megabytes:.0f}")
    return [run.engine, *counts, *costs, f"{lead:.2f}" if lead else "", run.answer]


def print_race(results: Results, workload: str) -> None:
    titles = ["Records", "Rows", "Records/CPU s", "CPU s", "Wall s", "Peak MB", "Lead", "Answer"]
    rows = [race_row(results, run) for run in results.races if run.workload == workload]
    print_table([workload.ljust(18), *titles], rows)


def print_summary(results: Results) -> None:
    print_table(
        ["At a steady rate", "Median ms", "99% ms", "Recovery s"],
        [
            [run.engine, f"{run.median_ms:.0f}", f"{run.p99_ms:.0f}", f"{run.recovery_seconds:.1f}"]
            for run in results.live
        ],
    )
    print_table(
        ["From a pipe", "Records", "Peak MB"],
        [
            [workload, f"{records:,}", f"{megabytes:.1f}"]
            for workload, peaks in results.growth.items()
            for records, megabytes in peaks.items()
        ],
    )
    print_table(
        ["Target", "Measured", "Goal", "Verdict"],
        [
            [held.what, f"{held.figure:.2f}", held.goal, "met" if held.is_met else "MISSED"]
            for held in targets.verdicts(results)
        ],
    )
    for fault in results.faults:
        print(f"\nFAULT in {fault.splitlines()[0]}")


def save(results: Results, path: Path) -> None:
    saved = asdict(results)
    for fields, run in zip(saved["races"], results.races, strict=True):
        fields |= {"rate": run.rate, "lead": results.lead_over(run)}
    saved["targets"] = [asdict(verdict) for verdict in targets.verdicts(results)]
    path.write_text(json.dumps(saved, indent=1) + "\n", encoding="utf-8")
