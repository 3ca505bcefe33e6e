"""What a run of the benchmark found."""

from dataclasses import dataclass, field

from measure import Cost

PEER_FAMILIES = ("DuckDB", "simdjson", "Flink", "Kafka Streams")


@dataclass(frozen=True)
class Result:
    workload: str
    engine: str
    family: str
    records: int
    rows: int
    cost: Cost
    answer: str  # "agrees", "DIFFERS", or "" if it is the one that the others are held against.

    @property
    def rate(self) -> float:
        return self.records / self.cost.cpu_seconds


@dataclass(frozen=True)
class Live:
    engine: str
    median_ms: float
    p99_ms: float
    recovery_seconds: float


@dataclass
class Results:
    setting: dict[str, str]  # The machine, the versions and the command.
    races: list[Result] = field(default_factory=list)
    live: list[Live] = field(default_factory=list)
    first_row_ms: float | None = None
    growth: dict[str, dict[int, float]] = field(default_factory=dict)  # Peak MB, by records.
    faults: list[str] = field(default_factory=list)  # Failed runs and wrong answers.

    def of(self, workload: str, who: str) -> list[Result]:
        """Those of an engine or a family, if their answers are right."""
        return [
            result
            for result in self.races
            if result.workload == workload
            and who in (result.engine, result.family)
            and result.answer != "DIFFERS"
        ]

    def oriel(self, workload: str, records: int = 0) -> Result | None:
        """On that many records if it ran them, or else on the most."""
        runs = self.of(workload, "oriel")
        return max(runs, key=lambda run: (run.records == records, run.records), default=None)

    def lead_over(self, other: Result) -> float | None:
        oriel = self.oriel(other.workload, other.records)
        return oriel.rate / other.rate if oriel else None
