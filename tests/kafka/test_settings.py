"""Where a query starts, when it commits, and where its settings come from."""

import signal

import pytest
from application import NO_CACHE, RARE_COMMITS
from events import COPY, EVENTS, KEYS_IN, Event, random_events, totals

COUNTS = "CREATE TABLE counts AS SELECT k, COUNT(*) AS n FROM events GROUP BY k;"
NAMES = """CREATE TABLE names (k STRING PRIMARY KEY, zone STRING)
  WITH (kafka_topic='${app}-names', value_format='JSON');"""
DEFAULT_RESET = {"auto.offset.reset": None}


def has_records(app, name, isolation="read_committed"):
    topic = app.topic(name)
    return topic in app.broker.topics() and bool(app.broker.read_now(topic, isolation))


def repeat_until_copied(app, event):
    """Nothing else shows that a query which starts at the end has found the end."""

    def comes_through():
        app.send([event])
        return has_records(app, "COPY")

    app.wait_until(comes_through, "a row")


@pytest.mark.parametrize(
    ("arguments", "settings"),
    [((), DEFAULT_RESET), (("--start", "latest"), {"auto.offset.reset": "earliest"})],
    ids=["by default", "--start latest"],
)
def test_a_new_query_reads_only_new_records(app, arguments, settings):
    app.send([Event("a", 1, id=1)])
    run = app.start(EVENTS + COPY, *arguments, settings=settings)
    repeat_until_copied(app, Event("a", 2, id=2))
    run.stop()
    assert set(app.ids()) == {2}


def test_a_query_that_began_at_the_end_misses_nothing_while_it_is_stopped(app):
    app.send(random_events(50))
    run = app.start(EVENTS + COPY, settings=DEFAULT_RESET)
    repeat_until_copied(app, Event(KEYS_IN[0][0], 2, id=0))
    run.stop()
    app.send([Event(keys[0], 3, id=number) for number, keys in enumerate(KEYS_IN)])
    app.run(EVENTS + COPY, "--start", "latest")
    assert set(app.ids()) == {0, 1, 2, 3}


def test_a_table_is_read_from_its_beginning(app):
    app.send([Event("a", 1, zone="north")], to="names")
    run = app.start(NAMES + "SELECT * FROM names EMIT CHANGES LIMIT 1;", settings=DEFAULT_RESET)
    assert run.finish().rows == [{"K": "a", "ZONE": "north"}]


@pytest.mark.parametrize(
    ("start", "first"),
    [("earliest", 1000), ("6000", 6000), ("1970-01-01T00:00:08Z", 8000), ("99000", 99_000)],
)
def test_start_says_where_to_begin(app, start, first):
    events = random_events(100)
    app.send(events)
    app.run(EVENTS + COPY, "--start", start, settings=DEFAULT_RESET)
    assert app.ids() == [event.id for event in events if event.time >= first]


def test_what_is_committed_beats_start(app):
    events = random_events(200)
    app.send(events[:100])
    app.run(EVENTS + COPY, settings=DEFAULT_RESET)
    app.send(events[100:])
    app.run(EVENTS + COPY, "--start", "earliest")
    assert app.ids() == [event.id for event in events]


@pytest.mark.quick
def test_the_cache_merges_updates_between_commits(app):
    app.create("events", partitions=1)  # The start and the end of another would each be a commit.
    app.send([Event("a", time) for time in range(1, 1001)])
    app.run(EVENTS + COUNTS, settings=RARE_COMMITS)
    assert app.values("COUNTS") == [{"N": 1000}]


def test_without_the_cache_every_update_is_written(app):
    app.send([Event("a", time) for time in range(1, 1001)])
    app.run(EVENTS + totals(emit="CHANGES"), settings=RARE_COMMITS | NO_CACHE)
    assert [value["N"] for value in app.values("TOTALS")] == list(range(1, 1001))


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM], ids=["SIGINT", "SIGTERM"])
def test_rows_wait_for_the_commit_and_a_signal_commits_and_leaves(app, how):
    app.create("events")
    run = app.start(EVENTS + COPY, settings=RARE_COMMITS | {"session.timeout.ms": 60_000})
    app.wait_for_first_commits(app.group("COPY"))
    app.send([Event("a", 1, id=1)])
    app.wait_until(lambda: has_records(app, "COPY", "read_uncommitted"), "an uncommitted row")
    assert not has_records(app, "COPY")

    assert run.stop(how).summary["state"] == "interrupted"
    assert app.shares(app.group("COPY")) == []
    assert app.ids() == [1]
    app.wait_for_commit(app.group("COPY"))


def test_at_least_once_uses_no_transaction_and_keeps_its_state(app):
    settings = {"processing.guarantee": "at_least_once"} | NO_CACHE
    for _ in range(2):
        app.send([Event("a", 1), Event("a", 2)])
        app.run(EVENTS + COUNTS, settings=settings)
    assert [value["N"] for value in app.values("COUNTS")] == [1, 2, 3, 4]
    assert sum(app.broker.end_offsets(app.topic("COUNTS"))) == 4  # A commit's marker takes one.


def test_max_task_idle_makes_a_join_wait_for_its_quiet_side(app):
    def start_join(name, idle_ms):
        join = f"""CREATE STREAM {name} AS SELECT e.k AS k, n.zone AS zone
                   FROM events e LEFT JOIN names n ON e.k = n.k;"""
        return app.start(EVENTS + NAMES + join, settings={"max.task.idle.ms": idle_ms})

    app.create("names")
    app.send([Event("a", 2000)])
    start_join("patient", 600_000)
    app.wait_for_shares(app.group("PATIENT"), [4])
    start_join("hasty", None)
    app.wait_for_commit(app.group("HASTY"))
    assert app.values("HASTY") == [{"ZONE": None}]

    app.send([Event("a", 1000, zone="north"), Event("a", 3000, zone="south")], to="names")
    app.wait_for_commit(app.group("PATIENT"))
    assert app.values("PATIENT") == [{"ZONE": "north"}]


def test_a_backlog_is_joined_in_order_of_time(app):
    app.send([Event("a", time, zone=str(time)) for time in range(10, 20_000, 10)], to="names")
    app.send([Event("a", time) for time in range(15, 20_000, 1000)])
    join = "SELECT e.ROWTIME AS t, n.zone AS zone FROM events e JOIN names n ON e.k = n.k;"
    rows = app.run(EVENTS + NAMES + join).rows
    assert rows == [{"T": time, "ZONE": str(time - 5)} for time in range(15, 20_000, 1000)]


@pytest.mark.parametrize("strongest", ["file", "variable", "flag", "set"])
def test_set_beats_flags_then_variables_then_the_file(app, strongest):
    order = ["file", "variable", "flag", "set"]
    prefix = {place: f"{app.name}-{place}-" for place in order[: order.index(strongest) + 1]}
    name = "ksql.output.topic.name.prefix"
    (app.directory / "ksql-server.properties").write_text(
        "# As ksqlDB has it.\n"
        "listeners=http://127.0.0.1:8088\n"
        f"bootstrap.servers = {app.address}\n"
        f"{name}={prefix['file']}\n"
    )
    variables = {}
    if "variable" in prefix:
        variables["ORIEL_KSQL_OUTPUT_TOPIC_NAME_PREFIX"] = prefix["variable"]
    statement = f"SET '{name}' = '{prefix['set']}';" if "set" in prefix else ""

    app.send([Event("a", 1, id=1)])
    app.address = None
    app.run(
        statement + EVENTS + COPY,
        "--config",
        "ksql-server.properties",
        settings={name: prefix.get("flag")},
        variables=variables,
    )
    assert app.ids(f"{strongest}-COPY") == [1]
