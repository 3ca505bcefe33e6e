"""Help, wrong usage, and how invalid SQL is shown."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from harness import FARES, TAPS, column, rows, taps, write


def test_version(oriel):
    assert re.fullmatch(r"oriel \d+\.\d+\.\d+\n", oriel("--version").stdout)


@pytest.mark.parametrize("arguments", [("run", "--help"), ("run", "-h"), ("help", "run")])
def test_help_of_run(oriel, arguments):
    assert "--keep-open" in oriel(*arguments).stdout


def test_no_arguments_gives_help_and_fails(oriel):
    assert oriel(code=2).stderr == oriel("--help").stdout


def test_the_example_in_the_help_works(oriel, program):
    example = re.search(r"^  oriel run -i views=-.*^END$", oriel("--help").stdout, re.S | re.M)[0]
    path = f"{Path(program).parent}{os.pathsep}{os.environ['PATH']}"
    shown = subprocess.check_output(["sh", "-c", example], env={"PATH": path}, text=True)
    assert column(shown, "VIEWS") == [2, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("rnu", "did you mean run?"),
        ("--versoin", "did you mean --version?"),
        ("a.sql", "did you mean `oriel run a.sql`?"),
        ("frobnicate", "`oriel --help` lists the commands"),
        ("run", "no SQL to run"),
        ("run a.sql --folow", "did you mean --follow?"),
        ("run a.sql --thread=2", "did you mean --threads?"),
        ("run a.sql -x", "unknown option -x"),
        ("run a.sql -i", "-i must be followed by [NAME=]FILE"),
        ("run a.sql --strict=no", "--strict takes no value"),
        ("run a.sql --format jsonl", "did you mean json?"),
        ("run a.sql --threads 0", "from 1 to 256, not 0"),
        ("run a.sql --threads many", "from 1 to 256, not many"),
        ("run a.sql data.csv", "use -i data.csv"),
        ("run a.sql -e SQL", "either a script or -e"),
        ("run a.sql --follow", "needs a file to follow"),
    ],
)
def test_wrong_usage(oriel, arguments, message):
    result = oriel(*arguments.split(), code=2)
    assert message in result.stderr
    assert result.stdout == ""


def test_values_may_be_joined_and_options_may_come_first(oriel):
    write("-odd.sql", FARES)
    result = oriel("run", "-i-", "--format=csv", "--", "-odd.sql", input=taps(3))
    assert result.stdout == "FARE\n3\n"


def test_a_script_may_come_on_standard_input_with_a_byte_order_mark(oriel):
    write("in.jsonl", taps(3))
    assert column(oriel("run", "-", "-i", "in.jsonl", input="\ufeff" + FARES).stdout, "FARE") == [3]


def test_a_missing_script(oriel):
    assert "cannot open a.sql: No such file" in oriel("run", "a.sql", code=1).stderr


def test_invalid_sql_shows_its_place_and_a_suggestion(oriel):
    write("a.sql", TAPS + "SELECT gate, faer FROM taps EMIT CHANGES;\n")
    first, line, caret = oriel("run", "a.sql", code=2).stderr.splitlines()
    assert first.startswith("a.sql:3:14: error: ")
    assert "did you mean FARE" in first
    assert line == "    3 | SELECT gate, faer FROM taps EMIT CHANGES;"
    assert caret == "      |              ^"


@pytest.mark.parametrize(
    ("before", "wide_characters"),
    [("\t1 AS a,\t", 0), ("'日本語' AS a,", 3), ("'é' AS a,", 0), ("'\x1b[2J' AS a,", 0)],
)
def test_the_caret_lines_up(oriel, before, wide_characters):
    write("a.sql", f"{TAPS}SELECT {before} faer FROM taps EMIT CHANGES;\r\n")
    _, line, caret = oriel("run", "a.sql", code=2).stderr.splitlines()
    assert line.isprintable()
    assert caret.index("^") == line.index("faer") + wide_characters


def test_a_long_line_is_cut_around_the_caret(oriel):
    padding = "'" + "x" * 5000 + "'"
    write("a.sql", f"{TAPS}SELECT {padding} AS a, faer, {padding} AS b FROM taps EMIT CHANGES;")
    _, line, caret = oriel("run", "a.sql", code=2).stderr.splitlines()
    assert re.fullmatch(r"    3 \| \.\.\..{100}\.\.\.", line)
    assert caret.index("^") == line.index("faer")


def test_each_e_counts_its_own_lines(oriel):
    result = oriel("run", "-e", TAPS, "-e", "SELECT faer FROM taps EMIT CHANGES", code=2)
    assert result.stderr.startswith("-e#2:1:8: error: ")


def test_run_script(oriel):
    write("taps.sql", TAPS)
    sql = "RUN SCRIPT 'taps.sql'; SELECT fare FROM taps EMIT CHANGES;"
    assert column(oriel("run", "-e", sql, "-i", "-", input=taps(3)).stdout, "FARE") == [3]


def test_errors_name_the_script_that_holds_them(oriel):
    write("good.sql", TAPS)
    write("bad.sql", "\n\nSELEKT;")
    assert oriel("run", "-e", "RUN SCRIPT 'bad.sql';", code=2).stderr.startswith("bad.sql:3:1:")
    after = oriel("run", "-e", "RUN SCRIPT 'good.sql';\nSELEKT;", code=2)
    assert after.stderr.startswith("-e:2:1:")
    absent = oriel("run", "-e", "RUN SCRIPT 'absent.sql';", code=1)
    assert absent.stderr.startswith("-e:1:1: error: cannot open absent.sql")


def test_a_script_that_runs_itself(oriel):
    write("loop.sql", "RUN SCRIPT 'loop.sql';")
    assert "nested more than 16 deep" in oriel("run", "loop.sql", code=2).stderr


def test_reports_need_no_input_and_get_no_summary(oriel):
    result = oriel("run", "-e", TAPS + "SHOW STREAMS;")
    assert "TAPS" in rows(result.stdout)[0].values()
    assert result.stderr == ""


def test_reports_come_in_order_and_before_rows(oriel):
    sql = TAPS + "SHOW STREAMS; DESCRIBE taps; SELECT 'a row' AS x FROM taps EMIT CHANGES;"
    shown = oriel("run", "-e", sql, "-i", "-", input=taps(1)).stdout
    assert shown.index("tap_events") < shown.index("FARE") < shown.index("a row")


def test_explain(oriel):
    result = oriel("run", "-e", TAPS + "EXPLAIN SELECT fare FROM taps EMIT CHANGES;")
    assert "TAPS" in result.stdout
    assert result.stderr == ""


@pytest.mark.parametrize(
    "sql",
    [
        "SET 'sasl.jaas.config'='hunter2'; SELEKT",
        "SET 'my.password'='hunter2'",
        "SET 'ssl.key.password' 'hunter2'",
        "SET 'ssl.key.password' = hunter2",
        "SET 'ssl.key.password' = 'a;hunter2",
        "SET 'sasl.jaas.config'='Login password='hunter2';'",
        "SET 'sasl.jaas.config'='Login\n password=hunter2'; SELEKT",
        "SET 'registry'='https://me:hunter2@registry.example'",
        "DEFINE api_token = 'hunter2'; SELEKT",
        "CREATE SINK CONNECTOR c WITH ('connection.password'='hunter2')",
    ],
)
def test_a_diagnostic_hides_secrets(oriel, sql):
    message = oriel("run", "-e", sql, code=2).stderr
    assert "***" in message
    assert "hunter2" not in message


def test_security_settings_are_accepted(oriel):
    names = ["sasl.mechanism", "security.protocol", "ssl.truststore.location"]
    sql = "".join(f"SET '{name}'='x';" for name in names) + "SHOW PROPERTIES"
    assert column(oriel("run", "-e", sql).stdout, "NAME")[-3:] == names
