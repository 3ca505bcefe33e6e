"""Runs with --data-dir that meet a fault at any point, and end as if they had not."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from durable import assert_same_files
from harness import DEADLINE_SECONDS, TAPS, append, takings, tap, write
from injection import sweep

SQL = (
    takings()
    + """CREATE TABLE visits AS SELECT gate, COLLECT_SET(fare) AS fares FROM taps
           WINDOW SESSION (1 SECOND, GRACE PERIOD 0 SECONDS) GROUP BY gate EMIT FINAL;"""
)
EVERY_ROUND = ["--data-dir", "data", "-X", "commit.interval.ms=0"]


def taps(first, end):
    return "".join(tap(number % 7, number * 9, f"g{number % 300}") for number in range(first, end))


def run_with(fault, program, *command):
    options = {"capture_output": True, "encoding": "utf-8", "timeout": DEADLINE_SECONDS}
    done = subprocess.run([program, *command], env=fault.variables, check=False, **options)
    fault.check_ending(done.returncode, done.stderr)
    return done


def command_for(folder):
    outputs = [f"-otakings={folder}/takings.csv", f"-ovisits={folder}/visits.jsonl.gz"]
    os.makedirs(folder, exist_ok=True)
    return ["run", "-e", SQL, "-i", "in.jsonl", *outputs]


@pytest.mark.parametrize("is_resumed", [False, True], ids=["new", "resumed"])
@pytest.mark.parametrize(
    ("kind", "stride"), [("write", 17), ("disk", 19), ("allocation", 67), ("memory", 71)]
)
def test_the_next_run_gives_the_same_files(oriel, program, tmp_path, kind, stride, is_resumed):
    write("in.jsonl", taps(0, 2000))
    os.mkdir("start")
    if is_resumed:
        oriel(*command_for("out"), *EVERY_ROUND, "--keep-open")
        for folder in ("out", "data"):
            shutil.move(folder, "start")
    append("in.jsonl", taps(2000, 6000))
    oriel(*command_for("unbroken"))
    for fault in sweep(kind, tmp_path, stride):
        shutil.copytree("start", ".", dirs_exist_ok=True)
        if run_with(fault, program, *command_for("out"), *EVERY_ROUND).returncode != 0:
            print(fault)
            oriel(*command_for("out"), *EVERY_ROUND)
        assert_same_files("out", "unbroken")
        for folder in ("out", "data"):
            shutil.rmtree(folder)


def test_rows_that_met_a_closed_pipe_come_again(oriel, program, tmp_path):
    write("in.jsonl", taps(0, 6000))
    command = ["run", "-e", TAPS + "SELECT ts FROM taps;", "-i", "in.jsonl"]
    whole = oriel(*command).stdout
    for fault in sweep("pipe", tmp_path, stride=1):
        before = run_with(fault, program, *command, *EVERY_ROUND).stdout
        after = oriel(*command, *EVERY_ROUND).stdout
        assert whole.startswith(before) and whole.endswith(after), fault
        assert len(before) + len(after) >= len(whole), fault
        shutil.rmtree(Path("data"))
