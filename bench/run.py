"""Races Oriel against DuckDB, Flink SQL, simdjson and Kafka Streams.

All engines run the same input and write all their rows, and the answers are compared. The exit code
is 1 if one differs or a run fails. A missed target is only reported, since timings depend on what
else the machine is doing. The inputs stay in build/bench, and take about 8 GB.
"""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import duckdb

import engines
import footprint
import live
import report
import targets
from data import REAL_DATA, WORK
from kafka import Cluster
from local_kafka import Broker
from measure import ORIEL, PEERS, RunFailed
from race import Race, Scale
from results import Results
from workload import WORKLOADS, M, Workload

PARTS = ("files", "start", "growth", "kafka", "live")


def positive(text: str) -> int:
    number = int(text)
    if number < 1:
        raise argparse.ArgumentTypeError(f"{text} is not positive")
    return number


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add = parser.add_argument
    add("--quick", action="store_true", help="less input, and only what the main targets need")
    add(
        "--only",
        metavar="NAME",
        nargs="+",
        choices=[*PARTS, *WORKLOADS],
        help=f"some parts ({', '.join(PARTS)}) or workloads ({', '.join(WORKLOADS)})",
    )
    add(
        "--engines",
        metavar="NAME",
        nargs="*",
        default=[""],
        help="run beside Oriel only those whose names begin so, such as duckdb, flink or streams",
    )
    add("--records", metavar="N", type=positive, help="default: 10 million, or 3 if quick")
    add("--repetitions", metavar="N", type=positive, help="default: 3, or 1 if quick")
    add("--json", metavar="FILE", type=Path, help="save the results, as bench/chart.py reads them")
    return parser.parse_args()


def scale_of(args: argparse.Namespace) -> Scale:
    return Scale(
        records=args.records or (3 * M if args.quick else 10 * M),
        long_records=args.records or (4 * M if args.quick else 5 * M),
        repetitions=args.repetitions or (1 if args.quick else 3),
        is_quick=args.quick,
        engines=tuple(args.engines),
    )


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text(encoding="utf-8"))
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores"


def version_of(program: str | Path) -> str:
    return subprocess.check_output([program, "--version"], encoding="utf-8").splitlines()[0]


def jar_version(name: str) -> str:
    return next(PEERS.glob(f"jvm/lib/{name}-[0-9]*.jar")).stem.removeprefix(f"{name}-")


def describe_setting() -> dict[str, str]:
    return {
        "Command": " ".join(["scripts/bench", *sys.argv[1:]]),
        "Machine": describe_machine(),
        "Oriel": version_of(ORIEL),
        "DuckDB": duckdb.__version__,
        "simdjson": version_of(engines.SIMDJSON),
        "Flink": jar_version("flink-clients"),
        "Kafka Streams": jar_version("kafka-streams"),
        "Java": version_of("java"),
    }


def chosen(part: str, only: Sequence[str], scale: Scale) -> Iterator[Workload]:
    for name, workload in WORKLOADS.items():
        is_wanted = name in only or (part in only and (name in targets.NAMED or not scale.is_quick))
        if workload.part != part or not is_wanted:
            continue
        if (file := workload.data.real_file) and not (REAL_DATA / file).exists():
            print(f"\n{name} is left out: there is no {REAL_DATA / file}")
        else:
            yield workload


class Benchmark:
    def __init__(self, only: Sequence[str], scale: Scale, results: Results, scratch: Path) -> None:
        self.only = only
        self.scale = scale
        self.results = results
        self.scratch = scratch

    def race(self, workload: Workload, table: Mapping[str, engines.Engine]) -> None:
        Race(workload, self.results, self.scratch).run(table, self.scale)
        report.print_race(self.results, workload.name)

    def on_files(self) -> None:
        for workload in chosen("files", self.only, self.scale):
            self.race(workload, engines.ON_FILES)
        if "start" in self.only:
            self.results.first_row_ms = footprint.first_row_ms(self.scale.records)
        if "growth" in self.only:
            for name in footprint.GROWING:
                peaks = footprint.growth(WORKLOADS[name], self.scale.records // 5)
                self.results.growth[name] = peaks

    def on_kafka(self) -> None:
        workloads = list(chosen("kafka", self.only, self.scale))
        if not workloads and "live" not in self.only:
            return
        with Broker(self.scratch / "broker") as broker:
            cluster = Cluster(broker, self.scratch)
            for workload in workloads:
                self.race(workload, engines.on_kafka(cluster))
            if "live" in self.only:
                self.at_a_steady_rate(cluster)

    def at_a_steady_rate(self, cluster: Cluster) -> None:
        names, seconds = (live.ENGINES[:2], 4) if self.scale.is_quick else (live.ENGINES, 8)
        for name in names:
            try:
                if name == "oriel" or name.startswith(self.scale.engines):
                    self.results.live.append(live.measure_live(cluster, name, seconds))
            except RunFailed as failure:
                self.results.faults.append(f"live, {name}: {failure}")


def main() -> int:
    args = parse_arguments()
    only = args.only or [part for part in PARTS if not (args.quick and part == "growth")]
    results = Results(describe_setting())
    for name, value in results.setting.items():
        print(f"{name + ':':15}{value}", flush=True)

    WORK.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(dir=WORK) as scratch:
            benchmark = Benchmark(only, scale_of(args), results, Path(scratch))
            benchmark.on_files()
            benchmark.on_kafka()
    finally:  # An interrupted run still tells what it has found.
        report.print_summary(results)
        if args.json:
            report.save(results, args.json)
    return 1 if results.faults else 0


if __name__ == "__main__":
    sys.exit(main())
