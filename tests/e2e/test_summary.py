"""Nothing is dropped silently: warnings, the closing summary and --summary."""

import json
import re

import pytest
from harness import FARES, TAPS, column, read, rows, takings, tap, taps, write


def summarised(oriel, sql, text, *arguments, code=0):
    write("in.jsonl", text)
    result = oriel("run", "-e", sql, "-i", "in.jsonl", "--summary", "s.json", *arguments, code=code)
    return result, json.loads(read("s.json"))


def test_a_clean_run_takes_one_line(oriel):
    result, _ = summarised(oriel, takings(), taps(1) * 1200)
    assert re.fullmatch(
        r"Done in [\d.]+ s: 1,200 records read, 1 row written, 0 late, 0 unreadable\n",
        result.stderr,
    )


def test_every_name_in_the_json(oriel):
    text = tap(1, ts=50_000) + tap(2, ts=0) + tap(3, ts=0) + tap(4, 50_000, gate=None) + "junk\n"
    result, summary = summarised(oriel, takings(), text)
    assert summary.pop("elapsed_ms") >= 0
    assert summary["queries"][0].pop("query").startswith("CTAS_TAKINGS_")
    per_query = {"rows_written": 1, "records_late": 2, "records_keyless": 1, "row_errors": 0}
    assert summary == per_query | {
        "state": "finished",
        "records_read": 5,
        "records_resumed": 0,
        "records_unreadable": 1,
        "records_too_far_ahead": 0,
        "windows_left_open": False,
        "defaulted_grace_periods": [],
        "queries": [per_query | {"name": "TAKINGS", "sink": "TAKINGS"}],
        "outputs": [{"path": "-", "rows_written": 1}],
    }
    assert "2 late, 1 unreadable, 1 without a key" in result.stderr
    assert "Lengthen the GRACE PERIOD" in result.stderr


def test_the_summary_may_follow_the_rows(oriel):
    result = oriel("run", "-e", FARES, "-i", "-", "--summary", "-", input=taps(1))
    assert [row.get("state") for row in rows(result.stdout)] == [None, "finished"]


def test_a_defaulted_grace_period_is_told(oriel):
    result, summary = summarised(oriel, takings("CHANGES", grace=""), taps(1))
    assert "defaulted to 23 hours 59 minutes 50 seconds" in result.stderr
    assert [entry["grace_ms"] for entry in summary["defaulted_grace_periods"]] == [86_390_000]


def test_notes_name_their_query_when_there_are_several(oriel):
    sql = takings() + "SELECT gate, COUNT(*) FROM taps WINDOW SESSION (1 SECOND) GROUP BY gate"
    result, _ = summarised(oriel, sql + " EMIT CHANGES;", tap(1, ts=50_000) + tap(2, ts=0))
    assert "  TAKINGS: 1 record came too late" in result.stderr
    assert "  SELECT at -e:5: No GRACE PERIOD" in result.stderr


def test_the_end_of_the_input_closes_windows_unless_they_are_kept_open(oriel):
    text = tap(1, ts=0) + tap(2, ts=10_000)
    closed, _ = summarised(oriel, takings(), text)
    assert column(closed.stdout, "TOTAL") == [1, 2]
    kept, summary = summarised(oriel, takings(), text, "--keep-open")
    assert column(kept.stdout, "TOTAL") == [1]
    assert "Windows were left open by --keep-open" in kept.stderr
    assert summary["windows_left_open"]


def test_the_first_unreadable_records_are_shown_and_all_are_counted(oriel):
    result, summary = summarised(oriel, FARES, taps(1) + "\n" + taps("free") * 20 + taps(2))
    assert column(result.stdout, "FARE") == [1, 2]
    assert re.findall(r"in\.jsonl:(\d+).*free", result.stderr) == ["3", "4", "5", "6", "7"]
    assert result.stderr.count("only counted") == 1
    assert summary["records_unreadable"] == 20


def test_bad_data_cannot_steer_the_terminal(oriel):
    result, _ = summarised(oriel, FARES, taps(1, "\x1b[2J\x9b\u202e"))
    assert "\\x1b[2J" in result.stderr or "\\u001b[2J" in result.stderr
    assert all(line.isprintable() for line in result.stderr.splitlines())


def test_a_line_over_the_limit_is_unreadable(oriel):
    result, summary = summarised(oriel, FARES, taps(1) + "x" * (65 << 20) + "\n" + taps(2, "free"))
    assert column(result.stdout, "FARE") == [1, 2]
    assert re.findall(r"in\.jsonl:(\d+)", result.stderr) == ["2", "4"]
    assert summary["records_unreadable"] == 2


@pytest.mark.parametrize("threads", [1, 3])
def test_strict_stops_at_the_first_and_keeps_what_came_before(oriel, threads):
    text = taps(1, 2, "free", 4, "junk")
    result, summary = summarised(oriel, FARES, text, "--strict", "--threads", threads, code=3)
    assert column(result.stdout, "FARE") == [1, 2]
    assert re.findall(r"(\w+): in\.jsonl:(\d+)", result.stderr) == [("error", "3")]
    assert (summary["state"], summary["records_unreadable"]) == ("failed", 1)


def test_an_input_with_no_readable_record_is_an_error(oriel):
    write("good.jsonl", taps(1))
    result, _ = summarised(oriel, FARES, "junk\nmore junk\n", "-i", "good.jsonl", code=3)
    assert re.search(r"error: .*in\.jsonl", result.stderr)


def test_a_failing_expression_is_shown_once_and_counted(oriel):
    sql = TAPS + "SELECT 12 / fare AS share FROM taps EMIT CHANGES;"
    result, summary = summarised(oriel, sql, taps(0, 4, 0))
    assert column(result.stdout, "SHARE") == [None, 3, None]
    assert len(re.findall(r"-e:3:\d+: warning: .*zero", result.stderr)) == 1
    assert "2 row errors" in result.stderr
    assert summary["row_errors"] == 2


def test_a_window_without_a_timestamp_column_says_what_to_add(oriel):
    result, _ = summarised(oriel, takings().replace(", timestamp='ts'", ""), taps(1))
    assert re.search(r"warning: .*timestamp ?=", result.stderr, re.I)
