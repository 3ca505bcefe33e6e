"""AVRO, PROTOBUF and JSON_SR between Confluent's serializers, with a server's /registry."""

import json
import struct

import pytest
from application import NO_CACHE
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.schema_registry.json_schema import JSONDeserializer, JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer, ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory
from test_server import Service, refusal_of

from local_kafka import DEADLINE_SECONDS
from local_registry import Gate
from local_server import Server, eventually

URL = "ksql.schema.registry.url"
Field = descriptor_pb2.FieldDescriptorProto


class Avro:
    """Each format makes serializers and deserializers for objects whose fields are integers."""

    @staticmethod
    def serializer(client, names):
        fields = [{"name": name, "type": "int", "default": 0} for name in names]
        schema = {"type": "record", "name": "Sale", "fields": fields}
        return AvroSerializer(client, json.dumps(schema))

    @staticmethod
    def deserializer(client, names):
        return AvroDeserializer(client)


class JsonSchema:
    @staticmethod
    def serializer(client, names):
        fields = {name: {"type": "integer"} for name in names}
        schema = {"title": "Sale", "type": "object", "properties": fields}
        return JSONSerializer(json.dumps(schema | {"additionalProperties": False}), client)

    @staticmethod
    def deserializer(client, names):
        return JSONDeserializer(None, schema_registry_client=client)


class Protobuf:
    @staticmethod
    def message_class(name, names):
        file = descriptor_pb2.FileDescriptorProto(name="sale.proto", syntax="proto3")
        message = file.message_type.add(name=name)
        for number, field in enumerate(names, 1):
            message.field.add(
                name=field, number=number, type=Field.TYPE_INT64, label=Field.LABEL_OPTIONAL
            )
        added = descriptor_pool.DescriptorPool().AddSerializedFile(file.SerializeToString())
        return message_factory.GetMessageClass(added.message_types_by_name[name])

    @classmethod
    def serializer(cls, client, names):
        sale = cls.message_class("Sale", names)
        serialize = ProtobufSerializer(sale, client)
        return lambda fields, context: serialize(sale(**fields), context)

    @classmethod
    def deserializer(cls, client, names):
        deserialize = ProtobufDeserializer(cls.message_class("ConnectDefault1", names), {}, client)

        def to_fields(payload, context):
            fields = json_format.MessageToDict(deserialize(payload, context), True, True)
            return {name: int(number) for name, number in fields.items()}

        return to_fields


FORMATS = {"AVRO": Avro, "JSON_SR": JsonSchema, "PROTOBUF": Protobuf}


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("registry"))
    yield server
    server.stop()


@pytest.fixture
def client(registry):
    with SchemaRegistryClient({"url": f"{registry.url}/registry"}) as made:
        yield made


def send(app, client, format_name, sales):
    """Each is a time and the fields of a value, with the key `shop`."""
    topic = app.topic(format_name)
    for time, fields in sales:
        serialize = FORMATS[format_name].serializer(client, list(fields))
        value = serialize(fields, SerializationContext(topic, MessageField.VALUE))
        app.producer.produce(topic, value, b"shop", timestamp=time)
    assert app.producer.flush(DEADLINE_SECONDS) == 0


def receive(app, client, format_name, sink, names):
    deserialize = FORMATS[format_name].deserializer(client, names)
    context = SerializationContext(app.topic(sink), MessageField.VALUE)
    return [(each.key, deserialize(each.value, context)) for each in app.read(sink)]


def stream_of(app, name):
    return f"""CREATE STREAM {name} (shop STRING KEY)
               WITH (KAFKA_TOPIC='{app.topic(name)}', VALUE_FORMAT='{name}');"""


@pytest.mark.quick
def test_windows_over_each_format_whose_schema_changes(app, registry, client):
    old = [(1000, {"qty": 1}), (2000, {"qty": 2})]
    new = [
        (3000, {"qty": 4, "tax": 7}),
        (11000, {"qty": 8, "tax": 9}),
        (21000, {"qty": 0, "tax": 0}),
    ]
    app.create(*FORMATS, partitions=1)
    sql = ""
    for name in FORMATS:
        send(app, client, name, old + new)
        assert client.get_versions(f"{app.topic(name)}-value") == [1, 2]
        sql += f"""{stream_of(app, name)}
            CREATE TABLE {name}_totals AS SELECT shop, SUM(qty) AS qty, SUM(tax) AS tax FROM {name}
            WINDOW TUMBLING (SIZE 10 SECONDS, GRACE PERIOD 0 SECONDS) GROUP BY shop EMIT FINAL;"""
    app.run(sql, settings={URL: f"{registry.url}/registry"})
    for name in FORMATS:
        assert receive(app, client, name, f"{name}_TOTALS", ["QTY", "TAX"]) == [
            (b"shop" + struct.pack(">q", 0), {"QTY": 7, "TAX": 7}),
            (b"shop" + struct.pack(">q", 10000), {"QTY": 8, "TAX": 9}),
        ], name


@pytest.mark.quick
def test_a_query_keeps_its_group_and_its_records_while_the_registry_is_down(app, registry, client):
    app.create("AVRO", partitions=1)
    send(app, client, "AVRO", [(1000, {"qty": 1})])
    group = app.group("TOTALS")
    sql = f"""{stream_of(app, "AVRO")}
        CREATE TABLE totals AS SELECT shop, SUM(qty) AS qty FROM avro GROUP BY shop;"""
    with Gate(registry) as gate:
        settings = NO_CACHE | {URL: gate.url}
        first = app.start(sql, settings=settings)
        app.wait_for_commit(group, "AVRO")
        gate.is_down = True
        send(app, client, "AVRO", [(2000, {"tax": 0, "qty": 2}), (3000, {"qty": 4})])
        app.wait_until(lambda: "cannot be fetched" in first.stderr, "a warning")
        assert app.shares(group, "AVRO") == [1]
        assert app.offsets(group, app.topic("AVRO")) == {0: 1}
        gate.is_down = False
        app.wait_for_commit(group, "AVRO")

        gate.is_down = True
        asked = len(gate.requests)
        send(app, client, "AVRO", [(4000, {"tip": 0, "qty": 8})])
        app.wait_until(lambda: len(gate.requests) > asked, "a question")
        assert "goes back" not in first.stop().stderr
        assert " 0 unreadable" in first.stderr
        gate.is_down = False
        app.run(sql, settings=settings)
    totals = receive(app, client, "AVRO", "TOTALS", ["QTY"])
    assert [fields["QTY"] for _, fields in totals] == [1, 3, 7, 15]


def test_schemas_on_a_broker_need_a_place(app):
    sql = "CREATE STREAM s (n INT) WITH (KAFKA_TOPIC='${app}-s', VALUE_FORMAT='AVRO');"
    assert f"set {URL}, or name a data directory" in app.error_of(sql)


def test_the_servers_of_a_cluster_need_one_registry(app):
    app.create("AVRO", partitions=1)
    with Service(app) as service:
        first = service.start()
        with SchemaRegistryClient({"url": f"{first.url}/registry"}) as client:
            send(app, client, "AVRO", [(1000, {"qty": 1})])
            first.ksql(stream_of(app, "AVRO"))
            send(app, client, "AVRO", [(2000, {"tax": 0, "qty": 2})])

        second = service.start()
        copy = "CREATE STREAM copy AS SELECT * FROM avro;"
        assert "needs one registry" in refusal_of(second, copy)
        second.stop()
        second.options.append(f"-X{URL}={first.url}/registry")
        second.start()
        second.ksql(copy)
        for server in (first, second):
            eventually(lambda s=server: "COPY" in json.dumps(s.ksql("SHOW STREAMS;")))
            rows = server.rows("SELECT qty FROM copy EMIT CHANGES LIMIT 2;")
            assert rows == [[1], [2]]
        assert "needs one registry" not in first.log() + second.log()
