"""Times as files spell them: each gives the right instant, or a message that names the setting."""

import json

import pytest
from harness import column, read, write

NINE = 1741942800000  # 2025-03-14T09:00:00Z


def script(kind, properties="", query="SELECT ROWTIME AS ms FROM s"):
    return (
        f"CREATE STREAM s (n INT, ts {kind})"
        f" WITH (kafka_topic='s', value_format='JSON', timestamp='ts'{properties}); {query};"
    )


def write_json(spellings):
    write("s.jsonl", "".join(f'{{"n":1,"ts":{each}}}\n' for each in spellings))


def write_csv(spellings):
    write("s.csv", "n,ts\n" + "".join(f'1,"{each}"\n' for each in spellings))


@pytest.mark.parametrize("kind", ["TIMESTAMP", "STRING"])
def test_iso_8601_in_every_spelling(oriel, kind, monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Seoul")
    expected = {
        "2025-03-14T09:00:00Z": NINE,
        "2025-03-14 09:00": NINE,
        "2025-03-14T09:00:00.5": NINE + 500,
        "2025-03-14 09:00:00,25": NINE + 250,
        "2025-03-14T14:45:00.123999999999+05:45": NINE + 123,
        "2025-03-14 04:00:00-05": NINE,
        "2025-03-14 10:00:00 +0100": NINE,
        "2025-03-14 09:00:00.000001 UTC": NINE,
    }
    write_csv(expected)
    write_json(map(json.dumps, expected))
    result = oriel("run", "-e", script(kind), "-i", "s.csv", "-i", "s.jsonl")
    assert column(result.stdout, "MS") == 2 * list(expected.values())


@pytest.mark.parametrize("kind", ["BIGINT", "DOUBLE", "DECIMAL(28,9)", "STRING", "TIMESTAMP"])
@pytest.mark.parametrize(
    ("unit", "count"),
    [
        ("SECONDS", "1741942800.123999999"),
        ("MILLISECONDS", "1741942800123"),
        ("MICROSECONDS", "1741942800123999"),
        ("NANOSECONDS", "1741942800123999999"),
    ],
)
def test_a_unit_gives_the_exact_time(oriel, kind, unit, count):
    write_csv([count])
    write_json([count, f'"{count}"'])
    sql = script(kind, f", timestamp_unit='{unit}'")
    result = oriel("run", "-e", sql, "-i", "s.csv", "-i", "s.jsonl")
    assert column(result.stdout, "MS") == 3 * [NINE + 123]
    assert "warning" not in result.stderr


@pytest.mark.parametrize(
    ("kind", "count", "unit"),
    [
        ("BIGINT", "1741942800", "SECONDS"),
        ("TIMESTAMP", "1741942800.5", "SECONDS"),
        ("TIMESTAMP", '"1741942800"', "SECONDS"),
        ("BIGINT", "1741942800000000", "MICROSECONDS"),
        ("BIGINT", "1741942800000000000", "NANOSECONDS"),
    ],
)
def test_another_unit_does_not_pass_silently(oriel, kind, count, unit):
    write_json([0, NINE, count, count])
    result = oriel("run", "-e", script(kind), "-i", "s.jsonl", "--summary", "summary.json")
    (warning,) = json.loads(read("summary.json"))["time_unit_warnings"]
    assert warning.startswith("s.jsonl:3: the time column TS of S is 1741942800")
    assert f"With TIMESTAMP_UNIT='{unit}' it is 2025-03-14" in warning
    assert result.stderr.count(warning) == 1
    assert result.stderr.endswith("Give their stream a TIMESTAMP_UNIT.\n")


@pytest.mark.parametrize(
    ("counts", "properties"),
    [
        ([0, 1000, 86400000, 172800000, 864000000, 2592000000], ""),
        ([1741942800], ", timestamp_unit='MILLISECONDS'"),
    ],
)
def test_small_times_that_are_meant_get_no_warning(oriel, counts, properties):
    write_json(counts)
    result = oriel("run", "-e", script("BIGINT", properties), "-i", "s.jsonl")
    assert column(result.stdout, "MS") == counts
    assert "TIMESTAMP_UNIT" not in result.stderr


@pytest.mark.parametrize(
    ("kind", "text", "advice"),
    [
        ("STRING", "1741942800", "read it with TIMESTAMP_UNIT='SECONDS'\n"),
        ("BIGINT", "1741942800.5", "reads it with TIMESTAMP_UNIT='SECONDS'\n"),
        ("BIGINT", "2025-03-14 09:00", "a TIMESTAMP column reads it\n"),
        ("TIMESTAMP", "14.03.2025", "STRING time column reads it with TIMESTAMP_FORMAT='d.M.yyyy'"),
        (
            "STRING",
            "03/04/2025 09:00",
            "'d/M/yyyy H:mm' if the day comes first, or 'M/d/yyyy H:mm' if the month does\n",
        ),
        ("STRING", "03/04/05", "'M/d/yy' if the month does, or 'yy/M/d' if the year does\n"),
        ("STRING", "soon", "is 'soon', which is not ISO 8601\n"),
    ],
)
def test_a_time_that_is_not_read_names_what_would_read_it(oriel, kind, text, advice):
    write_csv([text])
    result = oriel("run", "-e", script(kind), "-i", "s.csv", code=3)
    assert advice in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize(
    "text",
    [
        "14/03/2025 09:00",
        "3/14/2025 9:00:00 AM",
        "2025/03/14 09:00:00.000",
        "14/Mar/2025:10:00:00 +0100",
        "Fri, 14 Mar 2025 09:00:00 GMT",
        "20250314T090000Z",
    ],
)
def test_the_pattern_that_is_named_reads_the_time(oriel, text, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    write_csv([text])
    refused = oriel("run", "-e", script("STRING"), "-i", "s.csv", code=3)
    advice = refused.stderr.split("read it with ")[1].splitlines()[0]
    result = oriel("run", "-e", script("STRING", ", " + advice), "-i", "s.csv")
    assert column(result.stdout, "MS") == [NINE]


def test_stored_state_is_tied_to_the_unit(oriel):
    def run(properties, code):
        query = "CREATE TABLE t AS SELECT n, COUNT(*) AS c FROM s GROUP BY n"
        sql = script("BIGINT", properties, query)
        return oriel("run", "-e", sql, "-i", "s.jsonl", "--data-dir", "data", code=code)

    write_json([1741942800])
    run("", 0)
    run(", timestamp_unit='MILLISECONDS'", 0)
    assert "is now S.TS BIGINT in SECONDS" in run(", timestamp_unit='SECONDS'", 2).stderr


@pytest.mark.parametrize("kind", ["BIGINT", "DOUBLE", "TIMESTAMP"])
def test_seconds_with_a_decimal_comma(oriel, kind):
    write("s.csv", "n;ts\n1;1741942800,5\n")
    sql = script(kind, ", timestamp_unit='SECONDS', file_decimal_mark=','")
    assert column(oriel("run", "-e", sql, "-i", "s.csv").stdout, "MS") == [NINE + 500]
