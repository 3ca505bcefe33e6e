"""The builds that leave out Kafka, or both Kafka and RocksDB."""

import socket
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest
from building import attempt, build, check_api, loaded_libraries, run


@dataclass
class Refusal:
    option: str
    setting: str
    value: str
    message: str


@pytest.fixture(params=["broker", "data-dir", "memory-limit"])
def refusal(request: pytest.FixtureRequest) -> Iterator[Refusal]:
    with socket.create_server(("127.0.0.1", 0)) as no_broker:
        address = f"127.0.0.1:{no_broker.getsockname()[1]}"
        yield {
            "broker": Refusal("--broker", "bootstrap.servers", address, "built without Kafka"),
            "data-dir": Refusal("--data-dir", "data.dir", "state", "built without RocksDB"),
            "memory-limit": Refusal(
                "--memory-limit", "memory.limit", "1G", "built without RocksDB"
            ),
        }[request.param]


@pytest.fixture(scope="class")
def folder(clone: Path) -> Path:
    return build(clone, kafka=False, rocksdb=False)


def run_sliding(folder: Path, cwd: Path, *options: str) -> tuple[int, str]:
    return attempt(folder / "oriel", "run", folder / "../examples/sliding.sql", *options, cwd=cwd)


class TestWithoutEither:
    @pytest.mark.parametrize("binary", ["oriel", "liboriel.so"])
    def test_neither_is_linked(self, folder: Path, binary: str) -> None:
        libraries = loaded_libraries(folder / binary).keys()
        assert libraries & {"libcurl", "libgmp", "librdkafka", "librocksdb"} == {"libgmp"}

    def test_the_headers_of_neither_are_read(self, folder: Path) -> None:
        headers = run("ninja", "-C", folder, "-t", "deps")
        read = [name for name in ("gmp.h", "rdkafka.h", "rocksdb/c.h") if name in headers]
        assert read == ["gmp.h"]

    def test_the_api_is_whole(self, folder: Path, clone: Path) -> None:
        assert check_api(clone / "packaging/api.txt", clone / "include/oriel.h", folder) == (0, "")

    def test_the_examples_run(self, folder: Path) -> None:
        run("ctest", "--test-dir", folder, "--output-on-failure", "--no-tests=error")

    def test_the_program_refuses(self, folder: Path, tmp_path: Path, refusal: Refusal) -> None:
        code, output = run_sliding(folder, tmp_path, refusal.option, refusal.value)
        assert code == 2
        assert refusal.message in output

    def test_the_library_refuses(self, folder: Path, tmp_path: Path, refusal: Refusal) -> None:
        source, program = Path(__file__).with_name("refusal.c"), tmp_path / "refusal"
        flags = [f"-I{folder}/../include", f"-L{folder}", f"-Wl,-rpath,{folder}", "-loriel"]
        run("gcc", source, *flags, "-o", program)
        assert refusal.message in run(program, refusal.setting, refusal.value, cwd=tmp_path)


def test_state_is_durable_with_rocksdb_alone(clone: Path, tmp_path: Path) -> None:
    folder = build(clone, kafka=False)
    assert "librdkafka" not in loaded_libraries(folder / "liboriel.so")
    code, output = run_sliding(folder, tmp_path, "--data-dir", "state")
    assert code == 0, output
    assert any((tmp_path / "state").iterdir())


def test_kafka_alone_is_refused_when_configuring(clone: Path, tmp_path: Path) -> None:
    code, output = attempt("cmake", "-S", clone, "-B", tmp_path, "-DORIEL_WITH_ROCKSDB=OFF")
    assert code != 0
    assert "Kafka needs RocksDB" in output
