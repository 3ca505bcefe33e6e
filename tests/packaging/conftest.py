"""A clone of the last commit, and the two ways of installing it."""

import fcntl
import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from building import ROOT, attempt, build, run


@pytest.fixture(scope="session")
def clone(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("clone")
    run("git", "clone", "--quiet", "--depth=1", ROOT.as_uri(), folder)
    return folder


@pytest.fixture(scope="session")
def from_source(clone: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The prefix, which has been moved since it was installed."""
    folder = tmp_path_factory.mktemp("from_source")
    run("cmake", "--install", build(clone), "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="session")
def deb(clone: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("deb")
    run("cpack", "-B", folder, cwd=build(clone))
    (package,) = folder.glob("*.deb")
    return package


@pytest.fixture(scope="session")
def unpacked_deb(deb: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("unpacked")
    run("dpkg-deb", "--extract", deb, folder)
    return folder / "usr"


def apt(*arguments: str | Path) -> None:
    """Takes its turn with need_packages in scripts/common.sh."""
    with open(ROOT / "build/packages.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        options = ["--yes", "-o", "DPkg::Lock::Timeout=120"]
        run("apt-get", *options, *arguments, env={"DEBIAN_FRONTEND": "noninteractive"})


@pytest.fixture(scope="module")
def installed_deb(deb: Path) -> Iterator[Path]:
    if os.geteuid() != 0:
        pytest.skip("only root can install the .deb, so it is only unpacked")
    if attempt("dpkg-query", "--status", "oriel")[0] == 0:
        pytest.skip("a package called oriel is installed already, so the .deb is only unpacked")
    try:
        apt("install", deb)
        yield Path("/usr")
    finally:
        apt("purge", "oriel")
