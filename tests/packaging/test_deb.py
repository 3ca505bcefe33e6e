"""What the .deb says of itself, and what it holds."""

import re
from pathlib import Path

from building import run


def files_under(prefix: Path) -> set[str]:
    return {str(path.relative_to(prefix)) for path in prefix.rglob("*") if path.is_file()}


def test_it_depends_on_its_libraries_and_on_time_zones(deb: Path) -> None:
    depends = run("dpkg-deb", "--field", deb, "Depends")
    for name in ("tzdata", "libc6", "libgmp", "librdkafka", "librocksdb", "libzstd"):
        assert re.search(rf"(^|, ){name}", depends)
    assert "-dev" not in depends


def test_it_has_the_loader_refresh_its_cache(deb: Path) -> None:
    assert "ldconfig" in run("dpkg-deb", "--info", deb, "postinst")


def test_it_is_the_installed_tree_in_debians_layout(from_source: Path, unpacked_deb: Path) -> None:
    assert files_under(unpacked_deb) ^ files_under(from_source) == {
        "share/doc/oriel/LICENSE",
        "share/doc/oriel/copyright",
        "share/man/man1/oriel.1",
        "share/man/man1/oriel.1.gz",
        "share/zsh/site-functions/_oriel",
        "share/zsh/vendor-completions/_oriel",
    }
