"""Changing a query that has state."""

import re

import pytest
from events import EVENTS, Event, totals

TOTALS = EVENTS + totals()
DISKS = pytest.mark.parametrize("disk", [("--data-dir", "data"), ()], ids=["disk", "changelog"])
LONGER = TOTALS.replace("SIZE 10", "SIZE 20")
REFUSED_CHANGES = [
    (LONGER, "size|window"),
    (
        TOTALS.replace("SIZE 10 SECONDS", "SIZE 10 SECONDS, ADVANCE BY 5 SECONDS").replace(
            "TUMBLING", "HOPPING"
        ),
        "hopping",
    ),
    (EVENTS + totals(by="zone"), "zone|group by|key"),
    (TOTALS.replace("SUM(amount)", "MAX(amount)"), "max"),
    (TOTALS.replace("SUM(amount)", "SUM(id)"), r"\bid\b"),
]


def begin(app, *arguments):
    """Leaves a window open with two events in it, then sends two more and one that closes it."""
    app.send([Event("a", 1000, amount=1), Event("a", 2000, amount=2)])
    app.run(TOTALS, *arguments)
    app.send([Event("a", 3000, amount=4), Event("a", 4000, amount=8), Event("a", 50_000)])


@pytest.mark.parametrize(
    ("changed", "rows"),
    [
        pytest.param(
            EVENTS + totals(where="WHERE amount <> 4"),
            [{"N": 3, "TOTAL": 11}],
            id="WHERE",
            marks=pytest.mark.quick,
        ),
        pytest.param(
            TOTALS.replace("EMIT", "HAVING COUNT(*) > 3 EMIT"),
            [{"N": 4, "TOTAL": 15}],
            id="HAVING",
        ),
        pytest.param(
            TOTALS.replace("COUNT(*) AS n, SUM(amount)", "COUNT(*) * 10 AS tens, 1 + SUM(amount)"),
            [{"TENS": 40, "TOTAL": 16}],
            id="projection",
        ),
        pytest.param(
            EVENTS
            + """CREATE STREAM unrelated AS SELECT * FROM events;
                 create table TOTALS as select e.k, count(*) n, sum(e.amount) total from events e
                 window tumbling (size 10000 milliseconds, grace period 0 days)
                 group by e.k emit final;""",
            [{"N": 4, "TOTAL": 15}],
            id="spelling and place",
        ),
        pytest.param(
            TOTALS + totals(where="WHERE amount <> 4").replace("CREATE", "CREATE OR REPLACE"),
            [{"N": 3, "TOTAL": 11}],
            id="CREATE OR REPLACE",
        ),
    ],
)
def test_a_change_that_fits_the_state_keeps_it(app, changed, rows):
    begin(app)
    app.run(changed)
    assert app.values("TOTALS") == rows


@DISKS
def test_any_other_change_is_refused_by_name_and_harms_nothing(app, disk):
    begin(app, *disk)
    for changed, difference in REFUSED_CHANGES:
        error = app.error_of(changed, *disk)
        assert re.search(difference, error, re.IGNORECASE), changed
        assert "--reset TOTALS" in app.processes[-1].stderr
    app.run(TOTALS, *disk)
    assert app.totals() == [("a", 0, 4, 15)]


@pytest.mark.quick
@DISKS
def test_reset_starts_one_query_afresh(app, disk):
    other = totals(name="other")
    app.send([Event("a", 1000), Event("a", 15_000)])
    app.run(TOTALS + other, *disk)
    app.send([Event("a", 50_000)])
    app.run(LONGER + other, "--reset", "totals", *disk)

    assert app.totals() == [("a", 0, 1, 1), ("a", 0, 2, 2)]  # The sink keeps its old row.
    assert app.totals("OTHER") == [("a", 0, 1, 1), ("a", 10_000, 1, 1)]


def test_a_disk_from_before_a_reset_is_not_trusted(app):
    begin(app, "--data-dir", "stale")
    app.send([Event("a", 51_000)])
    app.run(EVENTS + totals(where="WHERE amount <> 2"), "--reset", "totals")
    app.send([Event("a", 60_000)])
    app.run(TOTALS, "--data-dir", "stale")
    assert app.totals() == [("a", 0, 3, 13), ("a", 50_000, 2, 2)]


def test_reset_is_refused_while_the_query_runs_elsewhere(app):
    app.send([Event("a", 1000)])
    running = app.start(TOTALS)
    app.wait_for_commit(app.group("TOTALS"))
    assert re.search("running|instance", app.error_of(TOTALS, "--reset", "totals"))
    running.stop()

    app.send([Event("a", 10_000)])
    assert app.run(TOTALS).summary["records_read"] == 1
    assert app.totals() == [("a", 0, 1, 1)]
