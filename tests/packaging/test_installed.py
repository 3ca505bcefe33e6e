"""Uses an installed Oriel from a folder that has nothing to do with its sources."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from building import check_api, loaded_libraries, run

COMPILERS = {"C": ["gcc", "-std=c11", "-xc"], "CXX": ["g++", "-std=c++17", "-xc++"]}
WARNINGS = ["-Wall", "-Wextra", "-Werror"]
LINKINGS = [("C", "shared"), ("CXX", "shared"), ("C", "static")]
SYSTEM = Path("/usr")


@pytest.fixture(scope="module", params=["from_source", "unpacked_deb", "installed_deb"])
def prefix(request: pytest.FixtureRequest) -> Path:
    return Path(request.getfixturevalue(request.param))


@pytest.fixture
def source(clone: Path, tmp_path: Path) -> Path:
    return Path(shutil.copy(clone / "examples/library/sliding_count.c", tmp_path))


def search_paths(prefix: Path) -> dict[str, str]:
    """What a user sets for a prefix of their own. The .deb must need none of it."""
    if prefix == SYSTEM:
        return {}
    return {
        "CMAKE_PREFIX_PATH": str(prefix),
        "LD_LIBRARY_PATH": str(prefix / "lib"),
        "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig"),
    }


def check_example(example: Path, prefix: Path, linking: str) -> None:
    libraries = loaded_libraries(example, env=search_paths(prefix))
    expected = (prefix / "lib/liboriel.so.0").resolve() if linking == "shared" else None
    assert libraries.get("liboriel") == expected
    assert "libmimalloc" not in libraries
    assert run(example, env=search_paths(prefix))


def test_the_program_does_what_the_readme_shows(prefix: Path, clone: Path, tmp_path: Path) -> None:
    readme = (clone / "README.md").read_text(encoding="utf-8")
    command = re.findall(r'\$ build/release/oriel (.*?".*?")', readme, re.DOTALL)[0]
    table = re.findall(r"┌.*?┘\n", readme, re.DOTALL)[0]
    shutil.copytree(clone / "examples", tmp_path / "examples")
    arguments = [*shlex.split(command), "--format", "table"]
    assert table in run(prefix / "bin/oriel", *arguments, cwd=tmp_path, env={"LC_ALL": "C.UTF-8"})


@pytest.mark.parametrize(("language", "linking"), LINKINGS)
def test_pkg_config(prefix: Path, source: Path, language: str, linking: str) -> None:
    query = ["pkg-config", "--cflags", "--libs", "oriel"]
    archive = []
    if linking == "static":
        query.append("--static")
        archive = ["-l:liboriel.a", "-Wl,--as-needed"]
    flags = shlex.split(run(*query, env=search_paths(prefix)))
    example = source.with_suffix("")
    run(*COMPILERS[language], *WARNINGS, source, *archive, *flags, "-o", example)
    check_example(example, prefix, linking)


@pytest.mark.parametrize(("language", "linking"), LINKINGS)
def test_find_package(prefix: Path, source: Path, language: str, linking: str) -> None:
    project, folder = Path(__file__).with_name("consumer"), source.with_name("build")
    library = "oriel::oriel" if linking == "shared" else "oriel::oriel_static"
    options = [f"-DSOURCE={source}", f"-DLANGUAGE={language}", f"-DLIBRARY={library}"]
    run("cmake", "-S", project, "-B", folder, "-G", "Ninja", *options, env=search_paths(prefix))
    run("cmake", "--build", folder)
    check_example(folder / "example", prefix, linking)


def test_the_api_is_the_recorded_one(prefix: Path, clone: Path) -> None:
    code, problems = check_api(
        clone / "packaging/api.txt", prefix / "include/oriel.h", prefix / "lib"
    )
    assert code == 0, problems
