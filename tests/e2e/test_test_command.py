"""`oriel test`: above all, that it fails when it should and says why."""

import json
from pathlib import Path

import pytest

SCRIPT = """\
CREATE STREAM taps (gate INT KEY, fare INT) WITH (kafka_topic='taps', value_format='JSON');
CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps
  WINDOW TUMBLING (SIZE 10 SECONDS, GRACE PERIOD 0 SECONDS) GROUP BY gate HAVING SUM(fare) > 0;
"""
INPUTS = [
    {"topic": "taps", "key": 7, "value": {"fare": 3}, "timestamp": 1000},
    {"topic": "taps", "key": 7, "value": {"fare": 4}, "timestamp": 2000},
]
WINDOW = {"start": 0, "end": 10000, "type": "time"}
FIRST = {"topic": "TAKINGS", "key": 7, "value": {"TOTAL": 3}, "timestamp": 1000, "window": WINDOW}
SECOND = FIRST | {"value": {"TOTAL": 7}, "timestamp": 2000}
TAP = "INSERT INTO taps (rowtime, gate, fare) VALUES (1000, 7, 3);\n"
REFUND = "INSERT INTO taps (rowtime, gate, fare) VALUES (2000, 7, -3);\n"


@pytest.fixture
def records(oriel):
    """Runs a script over inputs, and compares with outputs if there are any."""

    def run(script=SCRIPT, inputs=INPUTS, outputs=None, code=0, **members):
        Path("script.sql").write_text(script)
        Path("input.json").write_text(json.dumps({"inputs": inputs, **members}, indent=2))
        arguments = ["-s", "script.sql", "-i", "input.json"]
        if outputs is not None:
            Path("expected.json").write_text(json.dumps({"outputs": outputs}))
            arguments += ["-o", "expected.json"]
        return oriel("test", *arguments, code=code)

    return run


@pytest.fixture
def cases(oriel):
    """Runs a self-checking file."""

    def run(text, code=0):
        Path("cases.sql").write_text(text)
        return oriel("test", "cases.sql", code=code)

    return run


def printed(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_prints_every_record_that_a_query_writes(records):
    assert printed(records()) == [FIRST, SECOND]


def test_the_end_of_the_input_closes_no_window(records):
    assert printed(records(SCRIPT.replace("> 0;", "> 0 EMIT FINAL;"))) == []


def test_takes_long_flags_and_needs_no_input_file(oriel):
    Path("script.sql").write_text(SCRIPT + TAP)
    Path("expected.json").write_text(json.dumps({"outputs": [FIRST]}))
    result = oriel("test", "--sql-file", "script.sql", "--output-file=expected.json")
    assert result.stdout == "Test passed: 1 record as expected\n"


def test_inputs_that_cannot_be_used_are_skipped_aloud(records):
    unusable = [{"topic": "tap", "value": {}}, {"topic": "taps", "key": "seven", "value": {}}]
    result = records(inputs=unusable + INPUTS)
    assert printed(result) == [FIRST, SECOND]
    assert "record 1 is skipped: no stream or table has the topic 'tap'" in result.stderr
    assert 'record 2 is skipped: "key" must be INTEGER, not "seven"' in result.stderr


def test_topics_exist_before_the_script_runs(records):
    script = f"""{SCRIPT}
        CREATE TABLE gates (id INT PRIMARY KEY, zone INT) WITH (kafka_topic='gates', format='JSON');
        CREATE STREAM zoned AS SELECT gate, zone FROM taps JOIN gates ON gate = id;"""
    records(script, topics=[{"name": "taps", "partitions": 4}])
    result = records(script, topics=[{"name": "taps", "partitions": 3}], code=2)
    assert "TAPS has 3 and GATES has 4" in result.stderr


def test_invalid_sql_exits_2_with_its_place(records):
    result = records(SCRIPT.replace("SUM(fare) AS", "SUM(fair) AS"), code=2)
    assert "script.sql:2:42: error:" in result.stderr


@pytest.mark.parametrize("text", ["{", "[]", '{"inputs":[{"value":1}]}'])
def test_a_malformed_input_file_exits_3(oriel, text):
    Path("script.sql").write_text(SCRIPT)
    Path("input.json").write_text(text)
    assert "input.json: " in oriel("test", "-s", "script.sql", "-i", "input.json", code=3).stderr


@pytest.mark.parametrize(
    "arguments", [[], ["-s"], ["-i", "a"], ["-x"], ["-s", "a", "b"], ["-s", "a", "-s", "b"]]
)
def test_wrong_usage_exits_2(oriel, arguments):
    assert "oriel test --help" in oriel("test", *arguments, code=2).stderr


def test_restore_often_gives_each_record_a_new_task(oriel):
    """A task announces each failing expression once, which shows how many tasks there were."""
    failing = "CREATE STREAM x AS SELECT gate, 1 / (fare * 0) FROM taps;"
    Path("script.sql").write_text(SCRIPT + failing)
    Path("input.json").write_text(json.dumps({"inputs": INPUTS}))
    arguments = ["-s", "script.sql", "-i", "input.json"]
    unbroken, restored = oriel("test", *arguments), oriel("test", "--restore-often", *arguments)
    assert '"TOTAL":7' in restored.stdout
    assert sorted(restored.stdout.splitlines()) == sorted(unbroken.stdout.splitlines())
    assert [run.stderr.count("failed on a row") for run in (unbroken, restored)] == [1, 2]


def test_expected_records_may_be_spelt_loosely(records):
    loose = {"topic": "TAKINGS", "key": 7, "value": {"total": 7.0}}
    result = records(outputs=[FIRST, loose | {"window": WINDOW | {"type": "TIME"}}])
    assert "Test passed" in result.stdout


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"value": {"TOTAL": 8}}, "value.TOTAL: expected 8 but got 7"),
        ({"value": {"TOTAL": "7"}}, 'value.TOTAL: expected "7" but got 7'),
        ({"value": {}}, "value.TOTAL: expected nothing but got 7"),
        ({"value": {"TOTAL": 7, "N": 1}}, "value.N: expected 1 but got nothing"),
        ({"value": None}, "value: expected null"),
        ({"key": 8}, "key: expected 8 but got 7"),
        ({"timestamp": 1}, "timestamp: expected 1 but got 2000"),
        ({"window": WINDOW | {"end": 5}}, "window.end: expected 5 but got 10000"),
        ({"window": None}, "window: expected null"),
        ({"headers": [{"KEY": "k", "VALUE": None}]}, "headers[0]: expected {"),
    ],
)
def test_the_first_difference_is_explained(records, change, message):
    result = records(outputs=[FIRST, SECOND | change], code=1)
    assert f"record 2 of topic TAKINGS differs at {message}" in result.stderr
    assert '  actual:   {"topic":"TAKINGS","key":7,"value":{"TOTAL":7}' in result.stderr


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        ([], "record 1 of topic TAKINGS was not expected"),
        ([FIRST], "record 2 of topic TAKINGS was not expected (1 expected, 2 written)"),
        ([FIRST, SECOND, SECOND], "record 3 of topic TAKINGS was not written"),
    ],
)
def test_the_number_of_records_must_match(records, outputs, message):
    assert message in records(outputs=outputs, code=1).stderr


def test_a_topic_that_nothing_expects_gets_a_warning(records):
    result = records(SCRIPT + "CREATE STREAM copy AS SELECT * FROM taps;", outputs=[FIRST, SECOND])
    assert "topic COPY was written to" in result.stderr


def test_right_asserts_pass(cases):
    result = cases(
        SCRIPT.replace("value_format", "partitions=4, value_format")
        + TAP
        + "ASSERT VALUES takings (rowtime, windowstart, windowend) VALUES (1000, 0, 10000);"
        + REFUND
        + """
        ASSERT NULL VALUES takings (gate) KEY (7);
        ASSERT VALUES taps VALUES (7, 3);
        ASSERT VALUES taps VALUES (7, -3);
        ASSERT STREAM taps (fare INT, gate INT KEY) WITH (kafka_topic='taps', value_format='json');
        ASSERT TABLE takings WITH (window_type='tumbling', window_size='10 seconds');
        ASSERT TOPIC taps WITH (partitions=4);
        ASSERT NOT EXISTS TOPIC other;
        """
    )
    assert (result.stdout, result.stderr) == ("1 passed, 0 failed\n", "")


def test_a_wrong_assert_fails_and_shows_both_rows(cases):
    wrong = "ASSERT VALUES takings (gate, total) VALUES (7, 4);\n"
    right = wrong.replace("4", "3")
    result = cases(f"{SCRIPT}--@test: wrong\n{TAP}{wrong}--@test: right\n{TAP}{right}", code=1)
    assert result.stdout == "1 passed, 1 failed\n"
    assert "FAIL wrong\ncases.sql:6:48: error: row 1 of TAKINGS differs in TOTAL" in result.stderr
    assert "  expected: GATE=7 TOTAL=4\n  actual:   GATE=7 TOTAL=3\n" in result.stderr


@pytest.mark.parametrize(
    ("statements", "message"),
    [
        ("ASSERT VALUES takings (total) VALUES (3);", "TAKINGS has no row 1"),
        (TAP + "ASSERT VALUES takings (total) VALUES (NULL);", "differs in TOTAL"),
        (TAP + "ASSERT VALUES takings (rowtime) VALUES (1);", "differs in ROWTIME"),
        (TAP + "ASSERT VALUES takings (windowend) VALUES (1);", "differs in WINDOWEND"),
        (TAP + "ASSERT VALUES takings (totl) VALUES (3);", "did you mean TOTAL?"),
        (TAP + "ASSERT VALUES takings VALUES (7);", "each of its 2 columns"),
        (TAP + "ASSERT NULL VALUES takings KEY (7);", "is not a tombstone"),
        (TAP + REFUND + "ASSERT VALUES takings (gate) VALUES (7);" * 2, "2 of TAKINGS is a tomb"),
        (TAP + "ASSERT VALUES takings (total) VALUES (3);" + TAP, "1 row left over"),
        ("ASSERT TABLE taps;", "TAPS is a stream"),
        ("ASSERT STREAM taps (gate INT KEY, fare BIGINT);", "differs in its columns"),
        ("ASSERT STREAM taps WITH (kafka_topic='TAPS');", "differs in KAFKA_TOPIC"),
        ("ASSERT STREAM taps WITH (colour='red');", "COLOUR cannot be asserted"),
        ("ASSERT TOPIC other;", "topic other does not exist"),
        ("ASSERT NOT EXISTS TOPIC taps;", "topic taps exists"),
        ("ASSERT TOPIC taps WITH (partitions=9);", "differs in PARTITIONS"),
        ("--@expected.error: x\n" + TAP, "should have failed"),
        ("--@expected.error: other words\nASSERT TABLE taps;", "failed with another message"),
        ("--@expected.eror: x\n" + TAP, "unknown directive --@expected.eror"),
        ("", "no statement to test"),
    ],
)
def test_what_does_not_hold_fails(cases, statements, message):
    result = cases(f"{SCRIPT}--@test: a case\n{statements}", code=1)
    assert message in result.stderr
    assert result.stdout == "0 passed, 1 failed\n"


@pytest.mark.parametrize(
    "directives",
    [
        "--@expected.error: NOWHERE",
        "--@expected.error: io.confluent.ksql.util.KsqlException",
        "--@expected.error: java.lang.AssertionError\n--@expected.message: NOWHERE",
    ],
)
def test_a_case_can_expect_an_error(cases, directives):
    text = f"--@test: refused\n{directives}\nCREATE STREAM s AS SELECT * FROM nowhere;"
    assert cases(text).stdout == "1 passed, 0 failed\n"


def test_rows_survive_a_replaced_query_once_each(cases):
    result = cases(
        f"""{SCRIPT}
        CREATE STREAM copy AS SELECT gate, fare FROM taps;
        {TAP}
        ASSERT VALUES copy (fare) VALUES (3);
        CREATE OR REPLACE STREAM copy AS SELECT gate, fare, fare * 2 AS twice FROM taps;
        {REFUND}
        ASSERT VALUES copy (fare, twice) VALUES (-3, -6);
        """
    )
    assert result.stdout == "1 passed, 0 failed\n"


def test_run_script_brings_in_the_script_under_test(cases):
    Path("pipeline.sql").write_text(SCRIPT)
    cases(f"RUN SCRIPT 'pipeline.sql';\n{TAP}ASSERT VALUES takings (total) VALUES (3);")
    Path("pipeline.sql").write_text("\nSELEC 1;")
    result = cases("RUN SCRIPT 'pipeline.sql';", code=1)
    assert "cases.sql:1:1: error: pipeline.sql:2:1: " in result.stderr
    assert "nested more than" in cases("RUN SCRIPT 'cases.sql';", code=1).stderr


def test_an_empty_or_missing_file_fails(oriel):
    Path("empty.sql").write_text("-- Nothing here.\n")
    assert oriel("test", "empty.sql", "missing.sql", code=1).stdout == "0 passed, 2 failed\n"
