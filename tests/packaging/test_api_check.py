"""scripts/check_api.py, on a small library that is changed in each way that matters."""

from pathlib import Path

import pytest
from building import check_api, run

HEADER = """
#define ORIEL_SECOND 1000
typedef enum oriel_status { ORIEL_OK, ORIEL_IO } oriel_status;
typedef struct oriel_buffer { long size; char is_full; } oriel_buffer;
typedef struct oriel_row { int count; union { long integer; double real; }; } oriel_row;
typedef void oriel_consumer(void *context);
void oriel_poll(int timeout_ms);
"""
SOURCE = "void oriel_poll(void) {}"

BREAKING_EDITS = [
    ("void oriel_poll(int timeout_ms);", "", "function oriel_poll"),
    ("int timeout_ms", "long timeout_ms", "function oriel_poll"),
    ("void *context", "void *context, int more", "typedef oriel_consumer"),
    ("ORIEL_OK, ", "ORIEL_OK, ORIEL_NEW, ", "enum oriel_status.ORIEL_IO"),
    ("1000", "1024", "macro ORIEL_SECOND"),
    ("char is_full;", "char is_full, in_the_padding;", "struct oriel_buffer"),
    ("int count;", "long first; int count;", "field oriel_row.count"),
    ("double real", "float real", "field oriel_row.real"),
]
ADDING_EDITS = [
    ("ORIEL_IO }", "ORIEL_IO, ORIEL_NEW }", "enum oriel_status.ORIEL_NEW: 2"),
    ("} oriel_row", "int last; } oriel_row", "field oriel_row.last: int at 16"),
]


class Library:
    def __init__(self, folder: Path) -> None:
        self.folder, self.header, self.record = folder, folder / "oriel.h", folder / "api.txt"
        self.header.write_text(HEADER)
        self.record.touch()
        self.build("liboriel.so", SOURCE)
        self.build("liboriel.a", SOURCE)

    def build(self, name: str, source: str, soname: str = "liboriel.so.0") -> None:
        (self.folder / "oriel.c").write_text(source)
        run("gcc", "-c", "-fPIC", "oriel.c", cwd=self.folder)
        link = ["ar", "r"] if name.endswith(".a") else ["ld", "-shared", "-soname", soname, "-o"]
        run(*link, name, "oriel.o", cwd=self.folder)

    def problems(self, *options: str) -> str:
        code, output = check_api(self.record, self.header, self.folder, *options)
        assert code == (1 if output else 0)
        return output


@pytest.fixture
def library(tmp_path: Path) -> Library:
    recorded = Library(tmp_path)
    assert recorded.problems("--add") == ""
    return recorded


@pytest.mark.parametrize(("old", "new", "fact"), BREAKING_EDITS)
def test_a_change_fails_even_after_recording(
    library: Library, old: str, new: str, fact: str
) -> None:
    library.header.write_text(HEADER.replace(old, new))
    assert f"gone or changed: {fact}" in library.problems("--add")
    assert f"gone or changed: {fact}" in library.problems()


@pytest.mark.parametrize(("old", "new", "fact"), ADDING_EDITS)
def test_an_addition_fails_until_recorded(library: Library, old: str, new: str, fact: str) -> None:
    library.header.write_text(HEADER.replace(old, new))
    assert library.problems() == f"not recorded (see scripts/record-api): {fact}\n"
    assert library.problems("--add") == ""
    assert library.problems() == ""


@pytest.mark.parametrize("name", ["liboriel.so", "liboriel.a"])
def test_a_library_exports_just_the_functions_of_the_header(library: Library, name: str) -> None:
    library.build(name, "int arena_new = 1; void oriel_secret(void) {}")
    assert library.problems().splitlines() == [
        f"{name} does not export oriel_poll",
        f"{name} exports arena_new, which lacks the prefix oriel_",
        f"{name} exports oriel_secret, which is not in the header",
    ]


def test_the_soname_stays(library: Library) -> None:
    library.build("liboriel.so", SOURCE, soname="liboriel.so.1")
    assert "gone or changed: soname liboriel.so.0" in library.problems()
