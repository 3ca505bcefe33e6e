"""The pages of the manual, and the blocks of code in them."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])

BLOCK = re.compile(
    r"""(?: ^\ *<!--\ (?P<label>[\w ]+):\ (?P<remark>(?:(?!-->).)+)\ -->\n )?
        (?: ^(?P<margin>\ *)```(?P<language>\w*)\n (?P<fenced>.*?) ^\ *```\n
          | (?<=\n\n) (?P<indented>(?:\ {4}[^\n]*\n)+) )""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)


@dataclass
class Block:
    place: str
    language: str  # "text" if it has none, or is only indented.
    code: str
    lead: str  # The prose since the block before.
    remarks: dict[str, str]  # From a comment just above it: <!-- Label: remark -->


def blocks_of(page):
    text, end = page.read_text(encoding="utf-8"), 0
    for found in BLOCK.finditer(text):
        line = text.count("\n", 0, found.start()) + 1
        margin = "    " if found["indented"] else found["margin"]
        yield Block(
            place=f"{page.relative_to(ROOT)}:{line}",
            language=found["language"] or "text",
            code=re.sub(f"(?m)^{margin}", "", found["indented"] or found["fenced"]),
            lead=" ".join(text[end : found.start()].split()),
            remarks={found["label"]: found["remark"]} if found["label"] else {},
        )
        end = found.end()


def prose_of(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links_of(page):
    """The path and the anchor of each link into the project."""
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose_of(page)):
        yield (page.parent / path if path else page), anchor
