"""Times and spans at the ends of their range, and input past each limit, under caps on CPU time and
memory. Under UndefinedBehaviorSanitizer, any overflow on the way fails them too."""

import itertools
import json
import resource
from pathlib import Path

import pytest
from harness import read, rows, write

from local_server import ORIEL

IS_SANITIZED = b"__asan_init" in Path(ORIEL).read_bytes()  # That maps terabytes.
needs_memory_cap = pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer's memory cannot be capped")

MOST_CPU_SECONDS = 20
MOST_BYTES = 1 << 30
LAST_MS, LONGEST_MS = 1 << 62, 1 << 56
LEAST_INT, MOST_INT = -(1 << 31), (1 << 31) - 1
LEAST_BIGINT, MOST_BIGINT = -(1 << 63), (1 << 63) - 1


@pytest.fixture
def capped(oriel):
    """Runs a script on in.jsonl."""

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))
        if not IS_SANITIZED:
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))

    def run(sql, *options, code=0):
        write("script.sql", sql)
        return oriel("run", "script.sql", "-is=in.jsonl", *options, code=code, preexec_fn=cap)

    return run


def stream(columns, properties=""):
    return f"CREATE STREAM s ({columns}) WITH (kafka_topic='s', value_format='JSON'{properties});\n"


def write_records(records):
    write("in.jsonl", "".join(json.dumps(record) + "\n" for record in records))


TIMED = stream("k INT, ts BIGINT", ", timestamp='ts'")
TIMES = [0, 1, LONGEST_MS - 1, LONGEST_MS, LAST_MS - LONGEST_MS, LAST_MS - 1, LAST_MS]
SHORT, LONG = "1 MILLISECOND", f"{LONGEST_MS} MILLISECONDS"
WINDOWS = [
    *(f"{kind} {span}" for kind in ("TUMBLING (SIZE", "SLIDING (SIZE") for span in (SHORT, LONG)),
    *(f"SESSION ({span}" for span in (SHORT, LONG)),
    f"HOPPING (SIZE 3 MILLISECONDS, ADVANCE BY {SHORT}",
    f"HOPPING (SIZE {LONG}, ADVANCE BY {LONGEST_MS // 3} MILLISECONDS",
    f"TUMBLING (SIZE {LONG}, OFFSET {LONGEST_MS - 1} MILLISECONDS",
    f"TUMBLING (SIZE {LONG}, OFFSET -{LONGEST_MS - 1} MILLISECONDS, TIME ZONE '-18:00'",
    "TUMBLING (SIZE 1 WEEK, TIME ZONE 'Australia/Lord_Howe'",
    "TUMBLING (SIZE 2000000 YEARS, OFFSET -1999999 YEARS, TIME ZONE 'America/New_York'",
    "HOPPING (SIZE 2000000 YEARS, ADVANCE BY 999999 YEARS, TIME ZONE 'Pacific/Apia'",
    "HOPPING (SIZE 2 DAYS, ADVANCE BY 1 DAY, TIME ZONE 'Europe/Dublin'",
]


@pytest.mark.parametrize("times", [TIMES, TIMES[::-1]], ids=["rising", "falling"])
def test_every_window_holds_its_records(capped, times):
    write_records({"k": 1, "ts": time} for time in times)
    cases = list(itertools.product(WINDOWS, ("0 SECONDS", LONG), ("CHANGES", "FINAL")))
    queries = [
        f"CREATE TABLE t{number} AS SELECT k, COLLECT_LIST(ts) AS times FROM s"
        f" WINDOW {window}, GRACE PERIOD {grace}) GROUP BY k EMIT {emit};\n"
        for number, (window, grace, emit) in enumerate(cases)
    ]
    capped(TIMED + "".join(queries), *(f"-ot{n}={n}.jsonl" for n in range(len(cases))))
    for number, case in enumerate(cases):
        seen = set()
        for row in rows(read(f"{number}.jsonl")):
            held = row.get("TIMES") or []
            assert all(row["WINDOWSTART"] <= time <= row["WINDOWEND"] for time in held), case
            seen.update(held)
        assert seen == set(times) if times == TIMES else LAST_MS in seen, case


@pytest.mark.parametrize("kind", ["INNER", "LEFT", "FULL OUTER"])
def test_a_join_reaches_exactly_as_far_as_it_says(capped, kind):
    write_records({"k": 1, "ts": time} for time in TIMES)
    sql = f"""CREATE STREAM b AS SELECT * FROM s WHERE ts <> 1;
              SELECT s.ts AS one, b.ts AS other FROM s {kind} JOIN b
                WITHIN (0 SECONDS, {LONG}) GRACE PERIOD {LONG} ON s.k = b.k;"""
    pairs = [(row["ONE"], row["OTHER"]) for row in rows(capped(TIMED + sql).stdout)]
    expected = [(a, b) for a in TIMES for b in TIMES if b != 1 and 0 <= b - a <= LONGEST_MS]
    assert sorted(pairs) == expected


@pytest.mark.parametrize(
    ("unit", "factor"), [("SECONDS", 1000), ("MICROSECONDS", 1e-3), ("NANOSECONDS", 1e-6)]
)
def test_a_count_of_any_size_is_a_time_or_unreadable(capped, unit, factor):
    last = LAST_MS // factor if factor > 1 else (LAST_MS + 1) * round(1 / factor) - 1
    counts = [
        str(last),
        str(last + 1),
        "-1",
        str(LEAST_BIGINT),
        "9" * 400,
        "1e400",
        "1e99999999999",
    ]
    write_records({"ts": count} for count in counts)
    source = stream("ts STRING", f", timestamp='ts', timestamp_unit='{unit}'")
    found = rows(capped(source + "SELECT ROWTIME AS t FROM s;").stdout)
    assert found == [{"T": last * factor if factor > 1 else LAST_MS}]


EVERY_FIELD = "G u y Y D M d Q w W E e F a h K k H m s S A n N VV z O XXXXX Z"
TIME_UNITS = ["DAYS", "HOURS", "SECONDS", "MILLISECONDS"]
DATE_CALLS = [
    *(
        call
        for verb, unit in itertools.product(("ADD", "SUB"), TIME_UNITS)
        for call in (
            f"TIMESTAMP{verb}({unit}, n, FROM_UNIXTIME(ms))",
            f"DATE{verb}({unit}, n, FROM_DAYS(d))",
            f"TIME{verb}({unit}, n, CAST(FROM_UNIXTIME(ms) AS TIME))",
        )
    ),
    *(
        call
        for zone in ("+18:00", "-18:00", "America/New_York")
        for call in (
            f"CONVERT_TZ(FROM_UNIXTIME(ms), '{zone}', 'Asia/Seoul')",
            f"CONVERT_TZ(FROM_UNIXTIME(ms), 'UTC', '{zone}')",
            f"PARSE_TIMESTAMP(y + '-12-31 23', 'u-MM-dd HH', '{zone}')",
            f"STRINGTOTIMESTAMP(y + '-01-01 00', 'u-MM-dd HH', '{zone}')",
            *(f"TIMESTAMPTOSTRING(ms, '{field}', '{zone}')" for field in EVERY_FIELD.split()),
        )
    ),
    "CAST(FROM_UNIXTIME(ms) AS DATE)",
    "CAST(FROM_DAYS(d) AS TIMESTAMP)",
    "CAST(CAST(FROM_DAYS(d) AS STRING) AS DATE)",
    "CAST(y + '-12-31T23:59:59.999' AS TIMESTAMP)",
    "FROM_DAYS(d) < FROM_UNIXTIME(ms)",
    "FORMAT_DATE(FROM_DAYS(d), 'u Y w D')",
    "DATETOSTRING(d, 'y-MM-dd')",
    "PARSE_DATE(y + '-12-31', 'u-MM-dd')",
    "STRINGTODATE(y + '-12-31', 'u-MM-dd')",
]


def test_the_date_functions_take_any_number(capped):
    ends = list(itertools.product((LEAST_BIGINT, MOST_BIGINT), *[(LEAST_INT, MOST_INT)] * 2))
    years = ["999999999", "-999999999", "292278994", "-292275055", "5881580", "9" * 19]
    records = zip(ends, itertools.cycle(years))
    write_records({"ms": ms, "d": days, "n": n, "y": y} for (ms, days, n), y in records)
    source = stream("ms BIGINT, d INT, n INT, y STRING")
    sql = f"SELECT UNIX_TIMESTAMP(FROM_UNIXTIME(ms)) AS ms, {', '.join(DATE_CALLS)} FROM s;"
    assert [row["MS"] for row in rows(capped(source + sql).stdout)] == [ms for ms, _, _ in ends]


def columns(count):
    return ", ".join(f"c{number} INT" for number in range(count))


def hopping(count):
    window = f"HOPPING (SIZE {count} MILLISECONDS, ADVANCE BY {SHORT})"
    only_the_last = "HAVING WINDOWSTART = MAX(ts)"
    return f"{TIMED}SELECT COUNT(*) AS c0 FROM s WINDOW {window} {only_the_last} EMIT FINAL;"


def joins(count):
    tables = "".join(
        f"CREATE TABLE t{n} (k INT PRIMARY KEY, v INT) WITH (kafka_topic='t', value_format='JSON');"
        for n in range(count)
    )
    clauses = "".join(f" LEFT JOIN t{n} ON s.k = t{n}.k" for n in range(count))
    return f"{TIMED}{tables}SELECT s.k AS c0 FROM s{clauses};"


def aggregates(count):
    calls = ", ".join(f"AVG(k + {number})" for number in range(count))
    return f"{TIMED}SELECT k, ARRAY[{calls}] AS c0 FROM s GROUP BY k;"


def selecting(expression):
    return f"{TIMED}SELECT {expression} AS c0 FROM s;"


# Each makes a script of a size, which gives one row. Then come a size that must work, one that must
# not, and words of the refusal.
SCRIPTS = {
    "columns": (lambda n: stream(columns(n)) + "SELECT * FROM s;", 10_000, 100_000, "10000"),
    "items": (lambda n: selecting(", ".join(["0"] * n)), 10_000, 100_000, "10000"),
    "brackets": (lambda n: selecting("(" * n + "k" + ")" * n), 390, 100_000, "400 levels"),
    "sums": (lambda n: selecting("k" + " + 0" * n), 390, 100_000, "400 levels"),
    "types": (
        lambda n: selecting(f"CAST(NULL AS {'ARRAY<' * n}INT{'>' * n})"),
        390,
        100_000,
        "400 levels",
    ),
    "alternatives": (lambda n: selecting("k = 0" + " OR k = 1" * n), 50_000, 500_000, "4 MiB"),
    "aggregates": (aggregates, 2000, 50_000, "at most 2000"),
    "joins": (joins, 100, 1000, "100"),
    "windows": (hopping, 1_000_000, LONGEST_MS, "1000000"),
}


@needs_memory_cap
@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_works_up_to_a_limit_and_is_refused_past_it(capped, name):
    script, large, too_large, words = SCRIPTS[name]
    write_records([{"k": 1, "ts": 1 << 40}])
    assert len(rows(capped(script(large)).stdout)) == 1
    assert words in capped(script(too_large), code=2).stderr


RECORDS = {
    "size": (lambda n: '"' + "x" * n + '"', 60 << 20, 70 << 20, "64 MiB"),
    "arrays": (lambda n: "[" * n + "]" * n, 499, 1_000_000, "500 levels"),
    "objects": (lambda n: '{"a":' * n + "0" + "}" * n, 499, 1_000_000, "500 levels"),
}


@needs_memory_cap
@pytest.mark.parametrize("name", RECORDS)
def test_a_record_is_read_up_to_a_limit_and_skipped_past_it(capped, name):
    text, large, too_large, words = RECORDS[name]
    with open("in.jsonl", "w", encoding="utf-8") as file:
        for k, size in enumerate((large, too_large, 1)):
            file.write(f'{{"k":{k},"v":{text(size)}}}\n')
    done = capped(stream("k INT, v STRING") + "SELECT k, LEN(v) > 0 AS has FROM s;")
    Path("in.jsonl").unlink()
    assert rows(done.stdout) == [{"K": 0, "HAS": True}, {"K": 2, "HAS": True}]
    assert words in done.stderr
