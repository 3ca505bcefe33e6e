"""A job that meets a fault of its own process at any point loses and doubles nothing."""

import os

import pytest
from events import EVENTS, closers, expected_totals, random_events, totals
from injection import sweep

from local_kafka import DEADLINE_SECONDS

TOTALS = EVENTS + totals(by="zone", grace="10 SECONDS")
ON_DISK = ("--data-dir", "data")
STRIDES = {"write": 13, "disk": 13, "pipe": 30, "allocation": 55, "memory": 55}


@pytest.mark.parametrize("kind", STRIDES if "EVERY_FAULT" in os.environ else ["disk", "allocation"])
def test_each_run_goes_on_from_the_fault_of_the_last(app, tmp_path, kind):
    app.create("events", partitions=1)
    events = random_events(50)
    app.send(events)
    app.run(TOTALS, *ON_DISK)
    for fault in sweep(kind, tmp_path, STRIDES[kind]):
        more = random_events(50, start=1000 + 100 * len(events))
        app.send(more)
        events += more
        run = app.start(TOTALS, "--until-end", *ON_DISK, variables=fault.variables)
        fault.check_ending(run.popen.wait(DEADLINE_SECONDS), run.stderr)
    app.send(closers(events))
    app.run(TOTALS, *ON_DISK)
    assert app.totals() == expected_totals(events, by="zone")
