"""Rewrites what the manual shows of oriel trace and oriel lateness, from what the program draws:
two pictures in docs/images, and the output in each console block of docs/seeing.md.

python3 scripts/write_traces.py build/release/oriel
"""

import argparse
import contextlib
import fcntl
import os
import pty
import re
import shlex
import struct
import subprocess
import tempfile
import termios
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TERMINAL_ROWS_AND_COLUMNS = (24, 100)
CONSOLE_BLOCK = re.compile(r"^```console\n\$ oriel (.*?)\n.*?^```$", re.DOTALL | re.MULTILINE)
SQL_BLOCK = re.compile(r"^```sql\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def svg(program: Path, folder: Path, *arguments: str) -> str:
    command = [str(program), "trace", *arguments, "--svg", "-"]
    return subprocess.check_output(command, cwd=folder, encoding="utf-8")


def grace_picture(program: Path) -> str:
    """Of the script at the top of docs/windows.md, with that page's first tumbling window."""
    clicks, *examples = SQL_BLOCK.findall((ROOT / "docs/windows.md").read_text(encoding="utf-8"))
    query = next(sql for sql in examples if "WINDOW TUMBLING" in sql)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "clicks.sql").write_text(f"{clicks}\n{query}", encoding="utf-8")
        return svg(program, Path(folder), "clicks.sql")


def on_terminal(command: list[str]) -> str:
    screen, device = pty.openpty()
    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("HHHH", *TERMINAL_ROWS_AND_COLUMNS, 0, 0))
    shown = b""
    with subprocess.Popen(command, cwd=ROOT, env={"NO_COLOR": "1"}, stdout=device) as process:
        os.close(device)
        with contextlib.suppress(OSError):  # How a terminal ends on Linux.
            while chunk := os.read(screen, 1 << 16):
                shown += chunk
    os.close(screen)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return shown.decode().replace("\r\n", "\n")


def seeing_page(program: Path) -> str:
    def run_again(block: re.Match[str]) -> str:
        output = on_terminal([str(program), *shlex.split(block[1])])
        return f"```console\n$ oriel {block[1]}\n{output}```"

    return CONSOLE_BLOCK.sub(run_again, (ROOT / "docs/seeing.md").read_text(encoding="utf-8"))


def current_files(program: Path) -> dict[Path, str]:
    orders = svg(program, ROOT, "examples/orders.sql", "-i", "examples/orders.jsonl")
    return {
        ROOT / "docs/images/trace-orders.svg": orders,
        ROOT / "docs/images/trace-grace.svg": grace_picture(program),
        ROOT / "docs/seeing.md": seeing_page(program),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the path of oriel")
    for path, text in current_files(parser.parse_args().program.resolve()).items():
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
