"""What `oriel trace` and `oriel lateness` share: options, the choice of a query, and files."""

import json
import os
import signal

import pytest
from harness import Running, read, write
from seeing import at, grouped, stream, write_events

TENS = grouped("TUMBLING (SIZE 10 SECONDS, GRACE PERIOD 5 SECONDS)")
SEVERAL = f"""{stream("s")}{stream("t")}
CREATE TABLE visits AS SELECT k, COUNT(*) AS n FROM s WINDOW SESSION (1 SECOND) GROUP BY k;
CREATE TABLE pairs AS SELECT s.k, COUNT(*) AS n FROM s JOIN t WITHIN 1 SECOND ON s.k = t.k
  WINDOW TUMBLING (SIZE 1 MINUTE) GROUP BY s.k;
SELECT k FROM s;"""

both = pytest.mark.parametrize("command", ["trace", "lateness"])


@both
def test_help(oriel, command):
    assert oriel(command, "--help").stdout.startswith(f"Usage: oriel {command} ")
    assert oriel("help", command).stdout == oriel(command, "-h").stdout
    assert f"oriel {command} " in oriel("--help").stdout


@both
@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ("-o out.csv", "writes none of the query's rows"),
        ("--exact-csv", "writes none of the query's rows"),
        ("--summary s.json", "counts are part of what it prints"),
        ("--data-dir state", "no state on disk"),
        ("--memory-limit 1G", "no state on disk"),
        ("--reset a", "no state on disk"),
        ("--new-input", "no state on disk"),
        ("--broker 127.0.0.1:1", "reads files, not Kafka"),
        ("--start earliest", "reads files, not Kafka"),
        ("--until-end", "reads files, not Kafka"),
        ("--follow", "once the input has ended"),
        ("--keep-open", "once the input has ended"),
    ],
)
def test_options_of_run_are_refused_with_a_reason(oriel, command, option, reason):
    message = oriel(command, "-e", TENS, *option.split(), code=2).stderr
    assert f"oriel {command} takes no {option.split()[0]}: " in message
    assert reason in message
    assert os.listdir() == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --svg a.svg", "that is an option of oriel trace"),
        ("trace --grace 1s", "that is an option of oriel lateness"),
        ("trace --format json", "draws a picture"),
        ("trace --kye a", "did you mean --key?"),
        ("trace --nonsense", "`oriel trace --help`"),
        ("trace --from 09:00", "--from takes a time such as"),
        ("trace --to 2030-02-30", "--to takes a time such as"),
        ("trace --from 5 --to 5", "must be after --from"),
        ("trace --limit 0", "from 1 to 10000, not 0"),
        ("trace --limit 10001", "from 1 to 10000, not 10001"),
        ("trace -X bootstrap.servers=127.0.0.1:1", "reads files, not Kafka"),
        ("lateness -X bootstrap.servers=127.0.0.1:1", "reads files, not Kafka"),
        ("lateness --key a", "that is an option of oriel trace"),
        ("lateness --format csv", "takes table or json, not csv"),
        ("lateness --grace 5", "a whole number and a unit"),
        ("lateness --grace -5s", "a whole number and a unit"),
        ("lateness --grace 1.5h", "a whole number and a unit"),
        ("lateness --grace 999999999999d", "a whole number and a unit"),
    ],
)
def test_wrong_usage(oriel, arguments, message):
    result = oriel(*arguments.split(), "-e", TENS, *write_events("s", at(1)), code=2)
    assert message in result.stderr
    assert result.stdout == ""


@both
@pytest.mark.parametrize(
    "query",
    [
        "",
        "SELECT k, COUNT(*) FROM s GROUP BY k;",
        """CREATE TABLE gone AS SELECT k, COUNT(*) AS n FROM s
           WINDOW TUMBLING (SIZE 1 SECOND) GROUP BY k; TERMINATE ALL;""",
    ],
)
def test_a_script_with_no_window_is_refused(oriel, command, query):
    result = oriel(command, "-e", stream("s") + query, *write_events("s", at(1)), code=2)
    assert "the SQL has no window" in result.stderr


@both
@pytest.mark.parametrize(
    ("choice", "title", "others"),
    [
        ((), "Tumbling", "--query VISITS or --query PAIRS:1."),
        (("--query", "visits"), "Session", "--query PAIRS:1 or --query PAIRS."),
        (("--query", "pairs:1"), "Inner join of S with T", "--query VISITS or --query PAIRS."),
    ],
)
def test_the_last_window_is_shown_unless_another_is_chosen(oriel, command, choice, title, others):
    inputs = *write_events("s", at(1)), *write_events("t", at(2))
    first, second, *_ = oriel(command, "-e", SEVERAL, *inputs, *choice).stdout.splitlines()
    assert first.startswith(title)
    assert f"For other windows, use {others}" in second


def test_only_the_chosen_step_of_a_query_is_measured(oriel):
    inputs = *write_events("s", at(1, 2)), *write_events("t", at(3, 4, 5))
    arguments = "lateness", "-e", SEVERAL, *inputs, "--format", "json", "--query"
    reports = [json.loads(oriel(*arguments, name).stdout) for name in ("PAIRS:1", "PAIRS")]
    assert [(r["window"], r["records_measured"]) for r in reports] == [("join", 5), ("tumbling", 6)]


@both
def test_an_unknown_query_lists_the_known_ones(oriel, command):
    message = oriel(command, "-e", SEVERAL, "--query", "nope", code=2).stderr
    assert "--query takes VISITS, PAIRS:1, PAIRS" in message


@both
def test_settings_and_strictness_are_those_of_run(oriel, command):
    write("strict.properties", "ksql.fail.on.deserialization.error=true\n")
    arguments = command, "-e", TENS, "-i", "-"
    lines = '{"k": "a", "ts": 1}\nnonsense\n'
    assert "1 record could not be read" in oriel(*arguments, input=lines).stdout
    for option in ("--strict", "--config=strict.properties", f"-X{read('strict.properties')[:-1]}"):
        assert oriel(*arguments, option, input=lines, code=3).stdout == ""


def test_reports_of_the_script_stay_out_of_the_answer(oriel):
    arguments = "-e", f"{TENS} SHOW STREAMS;", *write_events("s", at(1))
    assert json.loads(oriel("lateness", *arguments, "--format=json").stdout)["records_read"] == 1
    assert oriel("trace", *arguments, "--svg", "-").stdout.startswith("<svg ")


@both
def test_no_file_is_written(oriel, command):
    oriel(command, "-e", SEVERAL, *write_events("s", at(1)), *write_events("t", at(2)))
    assert sorted(os.listdir()) == ["s.jsonl", "t.jsonl"]


@pytest.mark.parametrize("target", ["a.sql", "inner.sql", "./s.jsonl", "link.svg", "a.properties"])
def test_the_svg_overwrites_nothing_that_is_read(oriel, target):
    write("a.sql", "RUN SCRIPT 'inner.sql';")
    write("inner.sql", TENS)
    write("a.properties", "# Nothing is set.\n")
    arguments = "a.sql", *write_events("s", at(1)), "--config", "a.properties"
    os.symlink("s.jsonl", "link.svg")
    before = read(target)
    assert "would overwrite" in oriel("trace", *arguments, "--svg", target, code=2).stderr
    assert read(target) == before


def test_a_failure_leaves_the_last_svg_in_place(oriel):
    write("a.svg", "the last picture")
    oriel("trace", "-e", TENS, "-i", "-", "--svg", "a.svg", input="nonsense\n", code=3)
    assert read("a.svg") == "the last picture"


@both
def test_a_limit_is_owned_up_to(oriel, command):
    sql = grouped("TUMBLING (SIZE 1 SECOND)", "CHANGES LIMIT 1")
    assert "reached its LIMIT" in oriel(command, "-e", sql, *write_events("s", at(1, 2))).stdout


@pytest.mark.parametrize(
    ("emit", "words"),
    [("CHANGES", "still open, until 15000"), ("FINAL", "none of its windows has closed yet")],
)
def test_a_signal_shows_what_was_seen_and_closes_nothing(program, emit, words):
    with Running([program, "trace", "-e", TENS.replace("FINAL", emit), "-i", "-"]) as running:
        running.send('{"k": "a", "ts": 1}\nnonsense\n')
        running.err.until("standard input:2")
        running.signal(signal.SIGINT)
        text = running.out.rest()
        assert running.wait() == 0
    assert words in text
    assert "A signal stopped the reading" in text
