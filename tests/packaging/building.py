"""Runs the tools that build, install and inspect Oriel."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TIMEOUT_SECONDS = 1800  # In CI, a build gets only the processor time that the other tests leave.

Variables = dict[str, str]


def attempt(
    *command: str | Path, cwd: Path | None = None, env: Variables | None = None
) -> tuple[int, str]:
    """The exit code, and all that was printed. `env` is added to the environment."""
    result = subprocess.run(
        command,
        cwd=cwd,
        env=os.environ | (env or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=TIMEOUT_SECONDS,
        check=False,
    )
    return result.returncode, result.stdout


def run(*command: str | Path, cwd: Path | None = None, env: Variables | None = None) -> str:
    code, output = attempt(*command, cwd=cwd, env=env)
    assert code == 0, f"{command} failed:\n{output}"
    return output


def build(clone: Path, *, kafka: bool = True, rocksdb: bool = True) -> Path:
    """Every variant is built unoptimised and in one folder, so that no file is compiled twice."""
    folder = clone / "build"
    options = [f"-DORIEL_WITH_KAFKA={kafka}", f"-DORIEL_WITH_ROCKSDB={rocksdb}"]
    options += ["-DCMAKE_BUILD_TYPE=None", "-DCMAKE_INSTALL_LIBDIR=lib", "-DORIEL_WERROR=ON"]
    options += [f"-DBUILD_TESTING={not kafka}"]  # Without Kafka, that adds only the examples.
    run("cmake", "-S", clone, "-B", folder, "-G", "Ninja", *options)
    run("cmake", "--build", folder, "--parallel", str(os.cpu_count()))
    return folder


def loaded_libraries(binary: Path, env: Variables | None = None) -> dict[str, Path]:
    """Where the loader finds each library, by a name such as librocksdb."""
    found = re.findall(r"(\S+)\.so\S* => (\S+)", run("ldd", binary, env=env))
    return {name: Path(path).resolve() for name, path in found}


def check_api(record: Path, header: Path, libdir: Path, *options: str) -> tuple[int, str]:
    return attempt(sys.executable, ROOT / "scripts/check_api.py", *options, record, header, libdir)
