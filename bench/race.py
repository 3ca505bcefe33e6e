"""Has the engines run a workload, and checks their answers."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import answers
from data import bring_into_cache, count_lines
from engines import Engine, run_oriel
from measure import Cost, RunFailed, median_cost
from results import Result, Results
from targets import LEADS, NAMED
from workload import ALL, Inputs, Workload

QUICK_SHARE = 3  # A quick run divides each prefix by this,
SHORTEST_PREFIX = 8000  # but keeps enough for some sliding windows to close on Kafka.

Entry = tuple[str, int]  # An engine and its number of records.


@dataclass(frozen=True)
class Scale:
    records: int
    long_records: int
    repetitions: int
    is_quick: bool
    engines: tuple[str, ...]  # The beginnings of the names of those that run beside Oriel.

    def records_for(self, workload: Workload, most: int = ALL) -> int:
        if workload.data.real_file:
            return count_lines(workload.inputs(ALL)["orders"])
        most = min(most, workload.most_records)
        if self.is_quick:
            most = max(most // QUICK_SHARE, SHORTEST_PREFIX)
        records = min(most, self.long_records if workload.is_long else self.records)
        return records - records % 2  # For two streams.


def chosen_peers(workload: Workload, engines: Mapping[str, Engine], scale: Scale) -> list[str]:
    """A quick run takes only those that the main targets need."""
    names = [name for name in workload.peers if name.startswith(scale.engines)]
    if not scale.is_quick or workload.name not in NAMED:
        return names
    firsts = {engines[name].family: name for name in reversed(names)}
    families = [family for name, family, _ in LEADS if name == workload.name]
    wanted = {firsts.get(family) for family in (*families, "Two threads")}
    return [name for name in names if name in wanted or name.endswith("-small")]


def entries(workload: Workload, engines: Mapping[str, Engine], scale: Scale) -> list[Entry]:
    """On files, Oriel also runs every prefix that a peer does."""
    peers = [
        (name, scale.records_for(workload, workload.peers[name]))
        for name in chosen_peers(workload, engines, scale)
    ]
    sizes = {scale.records_for(workload)}
    if workload.part == "files":
        sizes |= {records for _, records in peers}
    return [("oriel", records) for records in sorted(sizes, reverse=True)] + peers


class Race:
    def __init__(self, workload: Workload, results: Results, scratch: Path) -> None:
        self.workload = workload
        self.results = results
        self.output = scratch / "output.jsonl"
        self.expected = scratch / "expected.jsonl"
        self.expected_inputs: Inputs = {}

    def fault(self, name: str, what: object) -> None:
        self.results.faults.append(f"{self.workload.name}, {name}: {what}")
        print(self.results.faults[-1], file=sys.stderr)

    def check(self, name: str, engine: Engine, inputs: Inputs) -> str:
        """Every answer is held against Oriel's from the same files."""
        if engine.run is run_oriel:
            return ""
        if inputs != self.expected_inputs:
            run_oriel(self.workload, inputs, self.expected)
            self.expected_inputs = inputs
        columns = self.workload.result_columns
        columns = {column: columns[column] for column in engine.only_columns or columns}
        difference = answers.difference(self.workload, self.expected, self.output, columns)
        if difference:
            self.fault(name, difference)
        return "DIFFERS" if difference else "agrees"

    def run(self, engines: Mapping[str, Engine], scale: Scale) -> None:
        """The engines take turns, so that a slow spell of the machine falls on all alike."""
        costs: dict[Entry, list[Cost]] = {e: [] for e in entries(self.workload, engines, scale)}
        outcomes: dict[Entry, tuple[int, str]] = {}
        for repetition in range(scale.repetitions):
            for name, records in list(costs):
                engine, inputs = engines[name], self.workload.inputs(records)
                if repetition > 0 and not engine.is_repeated:
                    continue
                try:
                    bring_into_cache(inputs.values())
                    costs[name, records].append(engine.run(self.workload, inputs, self.output))
                    if repetition == 0:
                        rows = count_lines(self.output)
                        outcomes[name, records] = rows, self.check(name, engine, inputs)
                except RunFailed as failure:
                    self.fault(name, failure)
                    del costs[name, records]
                self.output.unlink(missing_ok=True)  # No run pays for removing another's output.
        self.expected.unlink(missing_ok=True)
        for (name, records), measured in costs.items():
            rows, answer = outcomes[name, records]
            who = (self.workload.name, name, engines[name].family)
            self.results.races.append(Result(*who, records, rows, median_cost(measured), answer))
