"""What every end-to-end test shares: the program, run in a directory of the test's own.

The ORIEL environment variable names the program; the default is build/release/oriel.
"""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TIMEOUT_SECONDS = 60


@pytest.fixture(scope="session")
def program():
    """The absolute path of the program under test."""
    path = Path(os.environ.get("ORIEL", ROOT / "build/release/oriel")).resolve()
    if not path.is_file():
        pytest.exit(f"{path} does not exist: build it, or set ORIEL", returncode=2)
    return str(path)


@pytest.fixture(autouse=True)
def own_directory(program, tmp_path, monkeypatch):
    """Makes relative paths land in tmp_path, and hides the developer's own settings."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NO_COLOR", raising=False)
    for name in list(os.environ):
        if name.startswith("ORIEL_") and name != "ORIEL_SLOW_TESTS":
            monkeypatch.delenv(name)
    monkeypatch.setenv("TERM", "xterm")


@pytest.fixture
def oriel(program):
    """oriel("run", "a.sql", code=0) runs to the end and checks the exit code.

    Other keywords go to subprocess.run, whose result it returns, with the output as text.
    """

    def run(*arguments, code=0, **options):
        defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        if "input" not in options:
            defaults["stdin"] = subprocess.DEVNULL
        result = subprocess.run(
            [program, *map(str, arguments)],
            timeout=TIMEOUT_SECONDS,
            check=False,
            **(defaults | options),
        )
        assert result.returncode == code, f"exit code {result.returncode}:\n{result.stderr}"
        return result

    return run
