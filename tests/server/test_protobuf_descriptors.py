"""Descriptors against protoc's, and the imports that are built in against Google's."""

import base64
import importlib
import importlib.resources
import json

import pytest
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer, ProtobufSerializer
from confluent_kafka.serialization import SerializationContext
from google.protobuf.descriptor_pb2 import FileDescriptorProto

from protoc_classes import Compiled

OWN = """
syntax = "proto3";
package shop.v1;
import public "google/protobuf/duration.proto";
import "confluent/meta.proto";
import "confluent/type/decimal.proto";
enum Suit { option allow_alias = true; SPADES = 0; PIQUES = 0; JOKER = -1; }
message Order {
  optional sint32 maybe = 1;
  oneof payment { string card = 2 [json_name = "pan"]; Order.Till till = 3; }
  map<int64, Suit> suit_by_id = 4;
  message Till { repeated fixed32 keys = 1 [packed = false]; google.protobuf.Duration up = 2; }
  confluent.type.Decimal price = 5
    [(confluent.field_meta) = { params: { key: "scale" value: "2" } }];
}
"""
OLD_STYLE = r"""
syntax = "proto2";
message Old {
  required bytes mark = 1 [default = "a\x00\xff"];
  optional string unit = 2 [default = "µ\n"];
  optional int32 level = 3 [default = -0x10];
  repeated group Part = 4 { optional double size = 5 [default = -inf]; }
}
"""
GOOGLES = importlib.resources.files("grpc_tools") / "_proto/google/protobuf"
WELL_KNOWN = "any duration empty field_mask source_context timestamp wrappers"
COMMON = """calendar_period color date datetime dayofweek decimal expr fraction interval latlng
    localized_text money month phone_number postal_address quaternion timeofday"""


def register(server, subject, schema, references=()):
    body = {"schemaType": "PROTOBUF", "schema": schema, "references": list(references)}
    return json.loads(server.fetch("POST", f"/registry/subjects/{subject}/versions", body))["id"]


def text_of(data):
    return base64.b64encode(data).decode()


def clear_what_is_skipped(part):
    """Also the JSON names, which protoc adds to every field."""
    kept_options = {"packed", "map_entry", "allow_alias", "field_meta"}
    for field, value in part.ListFields():
        if field.name.startswith(("reserved_", "extension")):
            part.ClearField(field.name)
        elif field.name == "json_name" and value != "pan":
            part.ClearField("json_name")
        elif field.name == "options":
            for option, _ in value.ListFields():
                if option.name not in kept_options:
                    value.ClearField(option.name)
            if value.ByteSize() == 0:
                part.ClearField("options")
        elif field.message_type:
            for item in value:
                clear_what_is_skipped(item)
    return part


def test_text_is_served_as_the_descriptor_that_protoc_makes(server, tmp_path):
    large = [(GOOGLES / name).read_text() for name in ("descriptor.proto", "type.proto")]
    for number, text in enumerate([OWN, OLD_STYLE, *large]):
        schema_id = register(server, f"s{number}", text)
        reply = json.loads(
            server.fetch("GET", f"/registry/schemas/ids/{schema_id}?format=serialized")
        )
        served = FileDescriptorProto.FromString(base64.b64decode(reply["schema"]))
        expected = Compiled(tmp_path, text).descriptor
        expected.name = "default"
        assert served == clear_what_is_skipped(expected)


@pytest.mark.parametrize(("package", "files"), [("protobuf", WELL_KNOWN), ("type", COMMON)])
def test_built_in_imports_read_what_googles_own_files_write(server, package, files):
    """One topic has Google's descriptors as references, and the other has none."""
    found = [importlib.import_module(f"google.{package}.{f}_pb2").DESCRIPTOR for f in files.split()]
    references = []
    for file in found:
        subject = file.name.replace("/", ".")
        register(server, subject, text_of(file.serialized_pb))
        references.append({"name": file.name, "subject": subject, "version": 1})
    messages = [m for file in found for m in file.message_types_by_name.values()]
    enums = [(e, v) for file in found for e in file.enum_types_by_name.values() for v in e.values]
    types = [message.full_name for message in messages] + [enum.full_name for enum, _ in enums]
    schema = 'syntax = "proto3";' + "".join(f'import "{file.name}";' for file in found)
    schema += "message M {" + "".join(f"{t} f{n} = {n};" for n, t in enumerate(types, 1)) + "}"

    def sample(field):
        if field.message_type:
            return sample_message(field.message_type)
        plain = {field.TYPE_BOOL: True, field.TYPE_BYTES: "AA=="}.get(field.type, field.number)
        return [plain] if field.is_repeated else plain

    def sample_message(message):
        if message.name.endswith("Value") or message.name in ("Timestamp", "Date", "TimeOfDay"):
            return sample(message.fields[0])
        own = {f.name: sample(f) for f in message.fields if not f.containing_oneof}
        return own | {
            f"{o.name}_0": {o.fields[-1].name: sample(o.fields[-1])} for o in message.oneofs
        }

    samples = [*map(sample_message, messages), *(value.name for _, value in enums)]
    row = {f"f{n}": value for n, value in enumerate(samples, 1)}
    seen = []
    for topic, listed in (("theirs", references), ("ours", [])):
        register(server, f"{topic}-value", schema, listed)
        server.ksql(f"CREATE STREAM {topic} WITH (kafka_topic='{topic}', value_format='PROTOBUF');")
        server.ksql(
            f"CREATE STREAM {topic}2 (b BYTES) WITH (kafka_topic='{topic}', value_format='KAFKA');"
        )
        server.produce(topic, [{"value": row}])
        [[payload]] = server.rows(f"SELECT b FROM {topic}2;")
        columns = server.ksql(f"DESCRIBE {topic};")[0]["sourceDescription"]["fields"]
        seen.append((columns, base64.b64decode(payload)[5:]))
    assert len(seen[0][0]) == len(types)
    assert seen[0] == seen[1]


def test_confluents_serializer_and_deserializer_agree(server, tmp_path):
    """The one registers a descriptor, and the other asks for that of a sink's text."""
    client = SchemaRegistryClient({"url": f"{server.url}/registry"})
    order = Compiled(tmp_path, OWN).message("shop.v1.Order")
    sent = order(card="visa", suit_by_id={7: "JOKER"}, price={"value": b"\x7b", "scale": 2})
    payload = ProtobufSerializer(order, client)(sent, SerializationContext("orders", "value"))
    server.ksql("""
      CREATE STREAM orders WITH (kafka_topic='orders', value_format='PROTOBUF');
      CREATE STREAM paid AS SELECT payment_0->card, suit_by_id['7'] AS suit, price FROM orders;
      CREATE STREAM raw (b BYTES) WITH (kafka_topic='PAID', value_format='KAFKA');""")
    server.produce("orders", [{"value": {"base64": text_of(payload)}}])
    [[written]] = server.rows("SELECT b FROM raw EMIT CHANGES LIMIT 1;")
    text = json.loads(server.fetch("GET", "/registry/subjects/PAID-value/versions/1"))["schema"]
    paid = Compiled(tmp_path, text).message("ConnectDefault1")
    read = ProtobufDeserializer(paid, schema_registry_client=client)
    assert read(base64.b64decode(written), SerializationContext("PAID", "value")) == paid(
        CARD="visa", SUIT="JOKER", PRICE={"value": b"\x7b", "precision": 3, "scale": 2}
    )
