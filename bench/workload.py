"""The table of workloads: each is a query, its input, and who runs it beside Oriel."""

from dataclasses import dataclass, field
from pathlib import Path

from data import (
    FLIGHTS,
    HOUR,
    MINUTE,
    QUAKES,
    SECOND,
    WORK,
    Columns,
    Data,
    generated_file,
    orders,
    unpacked_file,
)

__all__ = ["WORK", "WORKLOADS", "Inputs", "Query", "Workload"]

Inputs = dict[str, Path]  # The file for each stream.

K = 1000
M = 1000 * K
ALL = 1000 * M  # A prefix that is longer than any input.


@dataclass(frozen=True)
class Query:
    kind: str  # tumbling, hopping, sliding, session, join or filter.
    size_ms: int = 0  # Also a session's gap and a join's reach.
    advance_ms: int = 0
    emit: str = "FINAL"

    @property
    def is_aggregate(self) -> bool:
        return self.kind not in ("join", "filter")


@dataclass(frozen=True)
class Workload:
    name: str
    query: Query
    data: Data
    # The engines beside Oriel, each with the most records that it is given. A quick run takes only
    # the first set-up of each peer, so that is the one which is expected to be its best.
    peers: dict[str, int] = field(default_factory=dict)
    part: str = "files"
    most_records: int = ALL  # For Oriel.
    is_long: bool = False  # Its input must span more than an hour.

    @property
    def streams(self) -> tuple[str, ...]:
        """The records are shared evenly among them."""
        return ("orders", "payments") if self.query.kind == "join" else ("orders",)

    @property
    def key(self) -> str:
        return "orderId" if self.query.kind == "join" else self.data.key

    @property
    def columns(self) -> Columns:
        """Those that every engine is told of."""
        data = self.data
        if data.form == "csv":
            return data.columns
        used = {self.key, data.time, data.amount}
        if self.query.kind == "filter":
            used = {"orderId", "ts", "item", "quantity", "amount"}
        return {name: kind for name, kind in data.columns.items() if name in used}

    @property
    def result_columns(self) -> Columns:
        if self.query.kind == "join":
            return {"ORDER_ID": "BIGINT", "ORDERED": "DOUBLE", "PAID": "DOUBLE"}
        if self.query.kind == "filter":
            return {"ORDER_ID": "BIGINT", "ITEM": "STRING", "TOTAL": "DOUBLE"}
        window = {self.key.upper(): "STRING", "WINDOWSTART": "BIGINT", "WINDOWEND": "BIGINT"}
        return window | dict(zip(self.data.results, ("BIGINT", "DOUBLE", "BIGINT"), strict=True))

    def inputs(self, records: int) -> Inputs:
        if self.data.real_file:
            return {"orders": unpacked_file(self.data)}
        count = records // len(self.streams)
        seeded = enumerate(self.streams, start=1)
        return {stream: generated_file(self.data, count, seed) for seed, stream in seeded}


TUMBLING = Query("tumbling", 5 * MINUTE, 5 * MINUTE)
CHANGES = Query("tumbling", 5 * MINUTE, 5 * MINUTE, emit="CHANGES")
HOPPING = Query("hopping", 5 * MINUTE, 10 * SECOND)
SESSION = Query("session", 2 * SECOND)
SLIDING = Query("sliding", 10 * SECOND)
JOIN = Query("join", 10 * SECOND, emit="CHANGES")
FILTER = Query("filter", emit="CHANGES")
HOURLY = Query("tumbling", HOUR, HOUR)

ORDERS = orders()
# Kafka closes no window at the end, so a short grace period lets some close in a short prefix.
IN_TOPIC = orders(grace_ms=5 * SECOND)
MANY_IN_TOPIC = orders(keys=M, grace_ms=5 * SECOND)

DURABLE = {"oriel-durable": ALL}
NATIVE = {"duckdb": ALL, "simdjson": ALL}

ON_FILES = (
    Workload(
        "tumbling",
        TUMBLING,
        ORDERS,
        NATIVE
        | dict.fromkeys(("flink-batch", "flink", "flink-defaults", "flink-small"), 3 * M)
        | dict.fromkeys(("oriel-2-threads", "oriel-durable", "pushed-records", "pushed-rows"), ALL),
    ),
    Workload("shuffled", TUMBLING, orders("shuffled"), NATIVE),
    Workload("csv", TUMBLING, orders("csv"), {"duckdb": ALL}),
    Workload("million-keys", TUMBLING, orders(keys=M), NATIVE),
    Workload("changes", CHANGES, ORDERS, {"duckdb": M, "flink": M}),
    Workload(
        "hopping",
        HOPPING,
        ORDERS,
        {"duckdb": 3 * M, "flink": 3 * M, "flink-defaults": M} | DURABLE,
    ),
    Workload("session", SESSION, ORDERS, {"duckdb": M, "flink": M, "flink-defaults": M} | DURABLE),
    Workload("sliding", SLIDING, ORDERS, {"duckdb": 300 * K} | DURABLE, is_long=True),
    Workload(
        "join",
        JOIN,
        ORDERS,
        {"duckdb": 3 * M, "flink-batch": 3 * M, "flink": M, "flink-defaults": M} | DURABLE,
    ),
    Workload("filter", FILTER, ORDERS, {"duckdb": 3 * M} | DURABLE),
    Workload(
        "hopping-30",
        Query("hopping", 30 * SECOND, SECOND),
        ORDERS,
        {"duckdb": 100 * K},
        is_long=True,
    ),
    Workload(
        "hopping-3600", Query("hopping", HOUR, SECOND), ORDERS, {"duckdb": 30 * K}, is_long=True
    ),
    Workload("sliding-hour", Query("sliding", HOUR), ORDERS, {"duckdb": 300 * K}, is_long=True),
    Workload("flights", HOURLY, FLIGHTS, {"duckdb": ALL, "flink": ALL}),
    Workload("quakes", HOURLY, QUAKES, {"duckdb": ALL}),
)


def on_kafka(name: str, query: Query, data: Data, most: int, peers: dict[str, int]) -> Workload:
    named = {f"streams-{set_up}": records for set_up, records in peers.items()}
    return Workload(f"kafka-{name}", query, data, named, part="kafka", most_records=most)


ON_KAFKA = (
    on_kafka(
        "tumbling",
        TUMBLING,
        IN_TOPIC,
        ALL,
        {"memory": 2 * M, "on-close": 2 * M, "defaults": M, "small": M},
    ),
    on_kafka("changes", CHANGES, IN_TOPIC, 3 * M, {"memory": 2 * M}),
    on_kafka("million-keys", TUMBLING, MANY_IN_TOPIC, 2 * M, {"memory": 500 * K}),
    on_kafka(
        "hopping",
        HOPPING,
        IN_TOPIC,
        3 * M,
        {"memory": 150 * K, "on-close": 60 * K, "defaults": 60 * K},
    ),
    on_kafka(
        "session",
        SESSION,
        IN_TOPIC,
        3 * M,
        dict.fromkeys(("on-close", "rocksdb", "memory", "defaults"), 100 * K),
    ),
    on_kafka(
        "sliding",
        SLIDING,
        IN_TOPIC,
        M,
        dict.fromkeys(("rocksdb", "on-close", "memory", "defaults"), 10 * K),
    ),
    on_kafka(
        "join", JOIN, IN_TOPIC, 3 * M, {"rocksdb": 500 * K, "memory": 20 * K, "defaults": 300 * K}
    ),
)
WORKLOADS = {workload.name: workload for workload in (*ON_FILES, *ON_KAFKA)}
