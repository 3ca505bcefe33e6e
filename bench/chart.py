"""Draws the results that `scripts/bench --json` saved as an SVG chart, on standard output.

Each workload with a target gets a bar for Oriel and one for each peer's best set-up. A workload has
a linear scale of its own, which its fastest engine fills.
"""

import argparse
import json
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from results import PEER_FAMILIES
from targets import LEADS

WIDTH = 760
NAME_RIGHT = 235
BAR_LEFT = 243
LONGEST_BAR = 370
LINE = 19
GAP = 12
STYLE = """text { font: 13px system-ui, sans-serif; fill: #1f2328 }
.title { font-weight: 600 } .name { text-anchor: end }
.page { fill: #fff } .oriel { fill: #0969da } .peer { fill: #afb8c1 }"""

Run = dict[str, Any]


def best_runs(races: list[Run], workload: str) -> Iterator[Run]:
    """Oriel's on the most records, and each peer's against which it leads least."""
    runs = [run for run in races if run["workload"] == workload and run["answer"] != "DIFFERS"]
    if oriel := [run for run in runs if run["engine"] == "oriel"]:
        yield max(oriel, key=lambda run: run["records"])
        for family in PEER_FAMILIES:
            if set_ups := [run for run in runs if run["family"] == family]:
                yield min(set_ups, key=lambda run: run["lead"])


def text(x: float, y: int, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y}" class="{style}">{escape(words)}</text>'


def bar(run: Run, fastest: float, y: int) -> Iterator[str]:
    length = max(1, LONGEST_BAR * run["rate"] / fastest)
    style = "oriel" if run["engine"] == "oriel" else "peer"
    yield text(NAME_RIGHT, y, run["family"], "name")
    yield f'<rect x="{BAR_LEFT}" y="{y - 12}" width="{length:.0f}" height="15" class="{style}"/>'
    yield text(BAR_LEFT + length + 6, y, f"{float(format(run['rate'], '.3g')):,.0f}")


def chart(races: list[Run]) -> str:
    title = "Records per CPU second"
    y = LINE + GAP
    shapes = [text(BAR_LEFT, y - 4, f"{title}, each workload to its own scale", "title")]
    for workload in dict.fromkeys(name for name, _, _ in LEADS):
        if not (runs := list(best_runs(races, workload))):
            continue
        y += GAP
        shapes.append(text(GAP, y + LINE, workload, "title"))
        for run in runs:
            y += LINE
            shapes += bar(run, max(other["rate"] for other in runs), y)
    size = f'width="{WIDTH}" height="{y + LINE}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {WIDTH} {y + LINE}">'
    page = [f"<title>{title}</title>", f"<style>{STYLE}</style>", f'<rect {size} class="page"/>']
    return "\n".join([head, *page, *shapes, "</svg>"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    print(chart(json.loads(parser.parse_args().results.read_text(encoding="utf-8"))["races"]))


if __name__ == "__main__":
    main()
