"""The records that the tests send, their SQL, and what must come of them."""

import json
import random
import struct
from collections import Counter
from typing import NamedTuple

PARTITIONS = 4
WINDOW_MS = 10_000
KEYS = [f"key-{number}" for number in range(16)]
ZONES = ["north", "south", "east", "west", "centre", "docks", "mill", "fort"]


def stream(name):
    return (
        f"CREATE STREAM {name} (k STRING KEY, id BIGINT, zone STRING, amount BIGINT)\n"
        f"  WITH (kafka_topic='${{app}}-{name}', value_format='JSON');\n"
    )


EVENTS = stream("events")
COPY = "CREATE STREAM copy AS SELECT * FROM events;\n"


def totals(name="totals", by="k", emit="FINAL", grace="0 SECONDS", where=""):
    """A table of the count and the amount in each 10 seconds. By zone, it repartitions."""
    return (
        f"CREATE TABLE {name} AS SELECT {by}, COUNT(*) AS n, SUM(amount) AS total FROM events\n"
        f"  WINDOW TUMBLING (SIZE 10 SECONDS, GRACE PERIOD {grace}) {where}\n"
        f"  GROUP BY {by} EMIT {emit};\n"
    )


class Event(NamedTuple):
    k: str
    time: int
    id: int = 0
    amount: int = 1
    zone: str = ZONES[0]
    headers: tuple = ()

    @property
    def value(self):
        cells = {"ID": self.id, "ZONE": self.zone, "AMOUNT": self.amount}
        return json.dumps(cells, separators=(",", ":")).encode()


class Total(NamedTuple):
    key: str
    start: int
    n: int
    total: int


def partition_of(key, partitions=PARTITIONS):
    """Where Java's producer puts a key: by its 32-bit MurmurHash2."""
    data, factor, mask = key.encode(), 0x5BD1E995, 0xFFFFFFFF
    whole = len(data) - len(data) % 4
    state = 0x9747B28C ^ len(data)
    for (word,) in struct.iter_unpack("<I", data[:whole]):
        mixed = word * factor & mask
        state = (state * factor ^ (mixed ^ mixed >> 24) * factor) & mask
    if whole < len(data):
        state = (state ^ int.from_bytes(data[whole:], "little")) * factor & mask
    state = (state ^ state >> 13) * factor & mask
    return ((state ^ state >> 15) & 0x7FFFFFFF) % partitions


KEYS_IN = [[key for key in KEYS if partition_of(key) == each] for each in range(PARTITIONS)]
assert all(KEYS_IN) and len({partition_of(zone) for zone in ZONES}) == PARTITIONS


def random_events(count, start=1000, step=100, disorder=0, keys=KEYS, seed=1):
    """One in each `step` milliseconds, stamped up to `disorder` later. Its id is its due time."""
    draw = random.Random(f"{seed} {start}")
    return [
        Event(
            k=draw.choice(keys),
            time=due + draw.randint(0, disorder),
            id=due,
            amount=draw.randrange(100),
            zone=draw.choice(ZONES),
        )
        for due in range(start, start + count * step, step)
    ]


def closers(events):
    """Events that close every window of `events`, in each partition, by key or by zone."""
    time = max(event.time for event in events) + 10 * WINDOW_MS
    return [Event(keys[0], time, id=-1, zone=zone) for keys in KEYS_IN for zone in ZONES]


def expected_totals(events, by="k"):
    counts, amounts = Counter(), Counter()
    for event in events:
        window = getattr(event, by), event.time - event.time % WINDOW_MS
        counts[window] += 1
        amounts[window] += event.amount
    return sorted(Total(*window, counts[window], amounts[window]) for window in counts)


def split_window(key):
    """The key and the start of a tumbling, hopping or sliding window."""
    return key[:-8].decode(), int.from_bytes(key[-8:], "big")


def to_total(record):
    cells = json.loads(record.value)
    return Total(*split_window(record.key), cells["N"], cells["TOTAL"])
