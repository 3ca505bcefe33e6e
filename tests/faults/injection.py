"""Sweeps of faults, which fault_injector.c puts into the program at one point after another.

To save time a sweep takes a few points. With EVERY_FAULT=1 it takes them all, and with 2
every second one.
"""

import itertools
import os
import re
from pathlib import Path

import pytest

from local_server import ORIEL

INJECTOR = Path(ORIEL).resolve().parent / "tests/libfault_injector.so"
CAUSES = {
    "write": "Input/output error",
    "disk": "No space left on device",
    "pipe": "Broken pipe|Disconnected|transport failure",
    "allocation": "out of memory|Cannot allocate memory|not enough memory",
    "memory": "out of memory|Cannot allocate memory|not enough memory",
}


class Fault:
    def __init__(self, kind, point, folder):
        self.kind, self.point = kind, point
        self.report = folder / f"fault-{point}"
        self.variables = {
            "LD_PRELOAD": str(INJECTOR),
            "FAULT_KIND": kind,
            "FAULT_POINT": str(point),
            "FAULT_REPORT": str(self.report),
        }

    def __str__(self):
        callers = self.report.read_text() if self.has_struck else "nowhere"
        return f"{self.kind} fault {self.point}, in:\n{callers}"

    @property
    def has_struck(self):
        return self.report.exists()

    def check_ending(self, exit_code, messages):
        """A program may get over a fault. If not, it must name the cause, and not crash."""
        is_explained = self.has_struck and re.search(CAUSES[self.kind], messages)
        assert exit_code == 0 or (exit_code == 1 and is_explained), (
            f"exit code {exit_code}:\n{messages}\nafter {self}"
        )


def sweep(kind, folder, stride):
    """Gives faults at every `stride` points, until one lies past the end of a run."""
    if not INJECTOR.exists():
        pytest.skip(f"there is no {INJECTOR}, as in a build with a sanitizer")
    step = int(os.environ.get("EVERY_FAULT", stride))
    for point in itertools.count(step, step):
        fault = Fault(kind, point, folder)
        yield fault
        if not fault.has_struck:
            break
    assert point > step, "no fault struck"
    print(f"{kind}: {point // step - 1} faults struck")
