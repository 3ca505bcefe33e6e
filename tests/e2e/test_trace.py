"""`oriel trace` on small cases: its words, its times, and its two ways of drawing."""

import os
import re
from datetime import datetime
from xml.etree import ElementTree

import pytest
from harness import read, write
from seeing import (
    Event,
    at,
    columns_of,
    disorderly,
    grouped,
    joined,
    shown_on_terminal,
    stream,
    write_events,
)

import write_traces

TENS = grouped("TUMBLING (SIZE 10 SECONDS, GRACE PERIOD 5 SECONDS)")
CLICKS = at(1000, 12000, 8000, 17000, 9000)
SVG = "{http://www.w3.org/2000/svg}"


def ms(iso):
    return round(datetime.fromisoformat(iso).timestamp() * 1000)


def draw(oriel, sql, events, *options):
    return oriel("trace", "-e", sql, *write_events("s", events), *options).stdout


def words(text):
    """The rows without their chart, and with single spaces."""
    found = re.findall(r"  ((?:\S+\.\w+:\d+|window|session)  .*)", text)
    return [" ".join(row.split()) for row in found]


def svg_texts(text):
    return [element.text for element in ElementTree.fromstring(text).iter(f"{SVG}text")]


def test_the_whole_picture(oriel):
    assert draw(oriel, TENS, CLICKS).splitlines() == [
        "Tumbling windows of 10 seconds, grace 5 seconds, EMIT FINAL",
        "Query select-from-S, at -e:3. Times are in milliseconds.",
        "",
        "0            10000        20000",
        "┬────────────┬────────────┬──────   RECORD     KEY  TIME",
        " ●                                  s.jsonl:1  a    1000   in window 0-10000",
        " ╰─────────────●                    s.jsonl:2  a    12000  in window 10000-20000",
        "▓▓▓▓▓▓▓▓▓▓○▓▓░░│░░░                 s.jsonl:3  a    8000   "
        "in window 0-10000, thanks to grace; stream time was 12000",
        "               ╰──────●             s.jsonl:4  a    17000  in window 10000-20000",
        "▓●▓▓▓▓▓▓▓▓○▓▓░░░░░░   │             window     a    0-10000  closed at 15000 by s.jsonl:4",
        "▓▓▓▓▓▓▓▓▓▓▓\u00d7▓░░░░░░   │             s.jsonl:5  a    9000   "
        "dropped: window 0-10000 closed at 15000; stream time was 17000",
        "             ▓▓●▓▓▓▓▓▓●▓▓▓░░░░░░    window     a    10000-20000  "
        "closed by the end of the input",
        "",
        "● record  ○ out of order  \u00d7 late  │ stream time  ▓ window  ░ grace",
        "5 records, 1 late.",
    ]


def test_the_manual_shows_what_the_program_draws(program):
    for path, text in write_traces.current_files(program).items():
        assert read(path) == text, "run scripts/write_traces.py"


def test_a_dropped_record_says_why_in_clock_time(oriel):
    sql = grouped("TUMBLING (SIZE 1 MINUTE, GRACE PERIOD 30 SECONDS)")
    times = (ms(f"2030-01-01T{time}+00:00") for time in ("14:01:42", "14:00:59.250"))
    text = draw(oriel, sql, at(*times))
    assert "Times are in UTC, on 2030-01-01." in text
    assert words(text)[1] == (
        "s.jsonl:2 a 14:00:59.250 "
        "dropped: window 14:00-14:01 closed at 14:01:30; stream time was 14:01:42"
    )


def test_dates_appear_when_days_pass_and_years_when_they_differ(oriel):
    times = (ms("2030-12-30T23:30+00:00"), ms("2031-01-01T08:00+00:00"))
    assert words(draw(oriel, grouped("TUMBLING (SIZE 1 HOUR)"), at(*times)))[:2] == [
        "s.jsonl:1 a Dec 30 23:30 in window Dec 30 23:00 to Dec 31 00:00",
        "s.jsonl:2 a 2031-01-01 08:00 in window 2031-01-01 08:00-09:00",
    ]


def test_a_time_zone_gives_local_times_and_tells_a_repeated_hour_apart(oriel):
    sql = grouped("TUMBLING (SIZE 1 HOUR, TIME ZONE 'America/New_York')")
    events = at(ms("2030-11-03T01:30-04:00"), ms("2030-11-03T01:30-05:00"))
    text = draw(oriel, sql, events)
    assert "Times are in America/New_York, on 2030-11-03." in text
    assert words(text)[:2] == [
        "s.jsonl:1 a 01:30 EDT in window 01:00 EDT-01:00 EST",
        "s.jsonl:2 a 01:30 EST in window 01:00 EST-02:00 EST",
    ]


@pytest.mark.parametrize(
    "start",
    ["2030-06-02", "2030-06-02 00:00", "2030-06-01T15:00Z", ms("2030-06-02T00:00+09:00")],
)
def test_from_is_in_the_zone_of_the_window_unless_it_says_otherwise(oriel, start):
    sql = grouped("TUMBLING (SIZE 1 DAY, TIME ZONE 'Asia/Seoul')")
    midnight = ms("2030-06-02T00:00+09:00")
    assert words(draw(oriel, sql, at(midnight - 1, midnight), "--from", start)) == [
        "s.jsonl:2 a 00:00 in window Jun 2 00:00 to Jun 3 00:00",
        "window a Jun 2 00:00 to Jun 3 00:00 closed by the end of the input",
    ]


def test_a_session_does_not_claim_the_records_that_it_grows_back_over(oriel):
    sql = grouped("SESSION (5 MILLISECONDS, GRACE PERIOD 0 SECONDS)")
    assert words(draw(oriel, sql, at(10, 20, 11, 15, 10))) == [
        "s.jsonl:1 a 10 in session 10-10",
        "s.jsonl:2 a 20 in session 10-20",
        "session a 10-10 closed at 16 by s.jsonl:2",
        "s.jsonl:3 a 11 dropped: no open session is near, and its own would have closed at 17; "
        "stream time was 20",
        "s.jsonl:4 a 15 in session 10-20; stream time was 20",
        "s.jsonl:5 a 10 in session 10-20; stream time was 20",
        "session a 10-20 closed by the end of the input",
    ]


def test_a_sliding_record_may_be_accepted_into_no_window(oriel):
    sql = grouped("SLIDING (SIZE 10 MILLISECONDS, GRACE PERIOD 0 SECONDS)")
    text = draw(oriel, sql, [Event("b", 24), Event("a", 15)])
    assert "s.jsonl:2 a 15 accepted, but in no window" in words(text)[1]
    assert text.endswith("2 records, 0 late.\n")


def test_a_join_counts_matches_with_records_that_are_not_shown(oriel):
    inputs = *write_events("l", at(10)), *write_events("r", at(8, 12, 30))
    sql = joined("5 MILLISECONDS GRACE PERIOD 1 MILLISECOND")
    assert words(oriel("trace", "-e", sql, *inputs, "--from", 10, "--to", 11).stdout) == [
        "l.jsonl:1 a 10 matches 1 earlier record",
        "r.jsonl:3 a 30 moves stream time to 30",
        "window a 5-15 closed at 17 by r.jsonl:3; l.jsonl:1 had matched 2 records",
    ]


def test_a_record_with_no_key_closes_the_windows_of_a_join(oriel):
    inputs = *write_events("l", at(10)), *write_events("r", at(30, key=None))
    text = oriel("trace", "-e", joined("5 MILLISECONDS GRACE PERIOD 0 SECONDS"), *inputs).stdout
    assert words(text)[1:] == [
        "r.jsonl:1 moves stream time to 30",
        "window a 5-15 closed at 16 by r.jsonl:1; l.jsonl:1 had matched nothing",
    ]
    assert "1 record had a NULL key" in text


def test_records_are_named_by_their_insert_or_their_line(oriel):
    write("more.sql", "\nINSERT INTO s VALUES ('a', 2, 0);")
    write("a.sql", f"{TENS}\nINSERT INTO s VALUES ('a', 1, 0);\nRUN SCRIPT 'more.sql';")
    os.mkdir("logs")
    write("logs/s.jsonl", '\nnonsense\n{"k": "a", "ts": 3}\n')
    text = oriel("trace", "a.sql", "-i", "logs/s.jsonl").stdout
    assert [row.split()[0] for row in words(text)] == [
        "a.sql:5",
        "more.sql:2",
        "s.jsonl:3",
        "window",
    ]
    assert "1 record could not be read" in text


def test_files_of_one_name_keep_their_folders(oriel):
    for folder in ("mon", "tue"):
        os.mkdir(folder)
        write_events(f"{folder}/s", at(1))
    text = oriel("trace", "-e", TENS, "-i", "mon/s.jsonl", "-i", "tue/s.jsonl").stdout
    assert [row.split()[0] for row in words(text)[:2]] == ["mon/s.jsonl:1", "tue/s.jsonl:1"]


def test_a_row_of_another_query_is_named_after_its_cause(oriel):
    sql = f"""{stream("s")}CREATE STREAM odd AS SELECT * FROM s WHERE line % 2 = 1;
      SELECT k, COUNT(*) FROM odd WINDOW TUMBLING (SIZE 1 SECOND) GROUP BY k;"""
    names = [row.split()[0] for row in words(draw(oriel, sql, at(1, 2, 3)))]
    assert names == ["s.jsonl:1", "s.jsonl:3", "window"]


@pytest.mark.parametrize(
    ("columns", "key"),
    [("line", "2"), ("k, line", "a,2"), ("ARRAY[line]", "[2]"), ("SUBSTRING(k, line)", '""')],
)
def test_a_key_is_chosen_as_it_is_shown(oriel, columns, key):
    sql = f"""{stream("s")}SELECT {columns}, COUNT(*) FROM s
      WINDOW TUMBLING (SIZE 1 SECOND) GROUP BY {columns};"""
    assert (
        words(draw(oriel, sql, at(1, 2), "--key", key))[0] == f"s.jsonl:2 {key} 2 in window 0-1000"
    )


def test_an_empty_selection_says_what_there_is(oriel):
    assert draw(oriel, TENS, CLICKS, "--key", "b").endswith(
        "Selected: 0 records, 0 late. In all: 5 records, 1 late. "
        "Their times run from 1000 to 17000, and the first has the key a.\n"
    )


def test_an_empty_input(oriel):
    assert draw(oriel, TENS, []).endswith("\n0 records, 0 late.\n")
    assert "0 records, 0 late." in svg_texts(draw(oriel, TENS, [], "--svg", "-"))


def test_a_long_input_is_cut_short_with_a_way_to_its_next_late_record(oriel):
    events = at(*range(0, 5_000_000, 1000), 42)
    text = draw(oriel, TENS, events)
    assert sum(" in window " in row for row in words(text)) == 30
    assert "5,001 records, 1 late. Only the first 30 records are shown. Narrow with --key" in text
    options = re.search(r"The next late one is s.jsonl:5001; try (.*)", text)[1].split()
    assert words(draw(oriel, TENS, events, *options)) == [
        "s.jsonl:5001 a 42 dropped: window 0-10000 closed at 15000; "
        "stream time was 4999000, set by s.jsonl:5000"
    ]


@pytest.mark.parametrize("emit", ["CHANGES", "FINAL"])
def test_windows_beyond_the_limit_are_only_counted(oriel, emit):
    sql = grouped("HOPPING (SIZE 1 SECOND, ADVANCE BY 1 MILLISECOND)", emit)
    text = draw(oriel, sql, at(5000, 5000))
    assert len(words(text)) == 2 + 60
    assert "in 1,000 windows, the first 4001-5001 and the last 5000-6000" in words(text)[1]
    assert "Not drawn: 940 more windows" in text


@pytest.mark.parametrize(
    "window", ["TUMBLING (SIZE 1 YEAR, TIME ZONE 'Asia/Seoul')", "SESSION (1 DAY)"]
)
def test_the_first_and_the_last_possible_time(oriel, window):
    events = at(0, 2**62, 0)
    assert "dropped" in words(draw(oriel, grouped(window), events))[3]
    assert "3 records, 1 late." in svg_texts(draw(oriel, grouped(window), events, "--svg", "-"))


def test_threads_change_nothing(oriel):
    events = disorderly(seed=1, count=20_000)
    sql = grouped("SESSION (6 MILLISECONDS)")
    one, four = (draw(oriel, sql, events, "--from", 40_000, "--threads", n) for n in (1, 4))
    assert one == four
    assert len(words(one)) > 30


@pytest.mark.parametrize("columns", [24, 40, 61, 80, 200])
def test_the_picture_fits_the_terminal(program, monkeypatch, columns):
    monkeypatch.setenv("NO_COLOR", "1")
    events = [*CLICKS, Event("東京" * 40, 20_000), Event("e\u0301", 100)]
    text = shown_on_terminal([program, "trace", "-e", TENS, *write_events("s", events)], columns)
    assert max(map(columns_of, text.splitlines())) <= columns
    assert text.count("dropped") == 2


def test_colour_is_for_terminals_and_adds_no_fact(oriel, program, monkeypatch):
    command = [program, "trace", "-e", TENS, *write_events("s", CLICKS)]
    coloured = shown_on_terminal(command, 120)
    monkeypatch.setenv("NO_COLOR", "1")
    plain = shown_on_terminal(command, 120)
    assert "\x1b[" in coloured
    assert "\x1b" not in plain + oriel(*command[1:]).stdout
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured).split() == plain.split()


def test_wide_characters_line_up(oriel):
    text = draw(oriel, TENS, [Event(key, 1234) for key in ("東京都", "abc", "e\u0301", "🙂")])
    starts = [line.partition("1234")[0] for line in text.splitlines() if "1234" in line]
    assert len(starts) == 4
    assert len(set(map(columns_of, starts))) == 1


def test_control_characters_are_shown_as_escapes(oriel):
    inputs = write_events("s\x1b[1m", at(1, key="\x1b[2J\n\u202e"))
    text = oriel("trace", "-e", TENS, *inputs).stdout
    assert all(line.isprintable() for line in text.splitlines())
    assert words(text)[0].startswith(r"s\x1b[1m.jsonl:1 \x1b[2J\n\u202e 1 ")


def test_the_svg_has_the_same_words_and_replaces_the_text(oriel):
    assert draw(oriel, TENS, CLICKS, "--svg", "a.svg") == ""
    drawn = " ".join(svg_texts(read("a.svg")))
    for row in words(draw(oriel, TENS, CLICKS)):
        assert row in drawn


def test_the_svg_puts_a_late_record_in_its_window_and_stream_time_past_the_grace(oriel):
    picture = ElementTree.fromstring(draw(oriel, TENS, CLICKS, "--svg", "-"))
    late = picture.find(f"{SVG}circle[@class='late']")
    grace, window = picture.findall(f"{SVG}g")[-1]
    start, size = float(window.get("x")), float(window.get("width"))
    stream_time = picture.find(f"{SVG}path[@class='clock']").get("d").rpartition("H")[2]
    assert float(late.get("cx")) == pytest.approx(start + 0.9 * size, abs=0.2)
    assert float(grace.get("width")) == pytest.approx(0.5 * size, abs=0.2)
    assert float(stream_time) == pytest.approx(start + 1.7 * size, abs=0.2)


def test_markup_stays_text_in_the_svg(oriel):
    keys = ["</text><script>", "&amp;]]>\"'", "\x00\uffff"]
    write("<b>.sql", TENS)
    inputs = write_events("s", [Event(key, 1) for key in keys])
    svg = oriel("trace", "<b>.sql", *inputs, "--svg", "-").stdout
    assert {keys[0], keys[1], r"\x00\uffff"} <= set(svg_texts(svg))
    assert "at <b>.sql:3" in svg_texts(svg)[1]
    tags = {element.tag.removeprefix(SVG) for element in ElementTree.fromstring(svg).iter()}
    assert tags == {"svg", "title", "style", "rect", "text", "path", "circle"}
