"""Google's own compiler and classes for .proto text, for tests to check Oriel's against."""

import importlib.resources
from pathlib import Path
from typing import Any

from confluent_kafka.schema_registry.confluent import meta_pb2
from confluent_kafka.schema_registry.confluent.type import decimal_pb2
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory  # type: ignore[import-untyped]
from google.type import date_pb2, timeofday_pb2  # type: ignore[import-untyped]
from grpc_tools import protoc  # type: ignore[import-untyped]


def packaged_imports() -> bytes:
    """The imports that protoc does not bring, as their makers' Python packages have them."""
    modules = (descriptor_pb2, meta_pb2, decimal_pb2, date_pb2, timeofday_pb2)
    files = [
        descriptor_pb2.FileDescriptorProto.FromString(m.DESCRIPTOR.serialized_pb) for m in modules
    ]
    return bytes(descriptor_pb2.FileDescriptorSet(file=files).SerializeToString())


class Compiled:
    """What protoc makes of `text`, which may import `others` by their paths."""

    def __init__(self, folder: Path, text: str, others: dict[str, str] | None = None) -> None:
        for name, content in ({"main.proto": text} | (others or {})).items():
            (folder / name).write_text(content, encoding="utf-8")
        (folder / "packaged").write_bytes(packaged_imports())
        arguments = [
            "protoc",
            f"--proto_path={folder}",
            f"--proto_path={importlib.resources.files('grpc_tools') / '_proto'}",
            f"--descriptor_set_in={folder / 'packaged'}",
            f"--descriptor_set_out={folder / 'compiled'}",
            "--include_imports",
            "main.proto",
        ]
        if protoc.main(arguments) != 0:
            raise ValueError(f"protoc refuses:\n{text}")
        files = descriptor_pb2.FileDescriptorSet.FromString((folder / "compiled").read_bytes()).file
        self.descriptor = files[-1]
        self.pool = descriptor_pool.DescriptorPool()
        for file in files:
            self.pool.Add(file)

    def message(self, full_name: str) -> Any:
        return message_factory.GetMessageClass(self.pool.FindMessageTypeByName(full_name))
