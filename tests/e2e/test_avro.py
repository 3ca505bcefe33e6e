"""Avro's bytes against fastavro's, both ways, and what `oriel run` does with AVRO on files."""

import base64
import datetime
import decimal
import io
import json
import random
import struct

import fastavro
import pytest
from harness import column, read, write

decimal.getcontext().prec = 60
EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.timezone.utc)
MS = datetime.timedelta(milliseconds=1)


def record(name, **fields):
    return {
        "type": "record",
        "name": name,
        "fields": [{"name": field, "type": kind} for field, kind in fields.items()],
    }


def logical(kind, meaning, **more):
    return {"type": kind, "logicalType": meaning, **more}


POINT = record("geo.Point", x="float", y="double")
ORDER = record(
    "shop.Order",
    flag="boolean",
    small="int",
    large=["long", "null"],
    label=["null", "string"],
    blob="bytes",
    digest={"type": "fixed", "name": "Digest", "size": 3},
    suit={"type": "enum", "name": "Suit", "symbols": ["SPADES", "HEARTS"]},
    price=logical("bytes", "decimal", precision=38, scale=4),
    fee=logical("fixed", "decimal", name="Fee", size=5, precision=9, scale=2),
    born=logical("int", "date"),
    alarm=logical("int", "time-millis"),
    seen=logical("long", "timestamp-millis"),
    path={"type": "array", "items": "geo.Point"},
    tags={"type": "map", "values": ["null", {"type": "array", "items": "long"}]},
    either=["null", "int", "string", "Suit"],
)
PARSED_NAMES = {}
fastavro.parse_schema(POINT, PARSED_NAMES)
PARSED_ORDER = fastavro.parse_schema(ORDER, PARSED_NAMES)
ORDER_TOPIC = {
    "name": "orders",
    "valueFormat": "AVRO",
    "valueSchemaId": 7,
    "valueSchema": ORDER,
    "valueSchemaReferences": [{"name": "geo.Point", "format": "AVRO", "schema": POINT}],
}
ORDERS = "CREATE STREAM orders WITH (kafka_topic='orders', value_format='AVRO', value_schema_id=7);"
# The bytes of the topic OUT, as they are.
SHOW_OUT = """CREATE STREAM raw (bytes BYTES) WITH (kafka_topic='OUT', value_format='KAFKA');
CREATE STREAM shown WITH (value_format='JSON') AS SELECT * FROM raw;"""


def text_of(data):
    return base64.b64encode(data).decode()


def random_order(rng):
    """An order as fastavro takes it, and as the JSON that stands for it."""

    def integer(bits):
        return rng.getrandbits(rng.randint(1, bits)) * rng.choice([1, -1]) - rng.randint(0, 1)

    def text():
        return "".join(rng.choices('ab"\n\0é🎁', k=rng.choice([0, 3, 200])))

    def point():
        return {"x": integer(20) / 8, "y": rng.uniform(-1e9, 1e9)}

    shown = {
        "flag": rng.random() < 0.5,
        "small": integer(31),
        "large": rng.choice([None, integer(63)]),
        "label": rng.choice([None, text()]),
        "suit": rng.choice(["SPADES", "HEARTS"]),
        "price": decimal.Decimal(integer(125)).scaleb(-4),
        "fee": decimal.Decimal(integer(29)).scaleb(-2),
        "born": integer(16),
        "alarm": rng.randrange(86_400_000),
        "seen": integer(42),
        "path": [point() for _ in range(rng.choice([0, 1, 70]))],
        "tags": {text(): rng.choice([None, [], [integer(63)]]) for _ in range(rng.randint(0, 2))},
    }
    blob, digest = rng.randbytes(rng.randint(0, 9)), rng.randbytes(3)
    branch, chosen = rng.choice([("int", 5), ("string", "x"), ("Suit", "HEARTS"), (None, None)])
    datum = shown | {"blob": blob, "digest": digest}
    datum["either"] = ("shop.Suit", chosen) if branch == "Suit" else chosen
    shown |= {"blob": text_of(blob), "digest": text_of(digest)}
    shown["either"] = branch and {"int": None, "string": None, "Suit": None, branch: chosen}
    return datum, shown


def encode(schema, schema_id, datum):
    out = io.BytesIO()
    fastavro.schemaless_writer(out, schema, datum)
    return struct.pack(">bi", 0, schema_id) + out.getvalue()


@pytest.fixture
def run(oriel):
    """Feeds the topic `orders`, and gives the values that each topic gets."""

    def run(script, values, topics, code=0):
        inputs = [
            {"topic": "orders", "value": {"base64": text_of(v)} if isinstance(v, bytes) else v}
            for v in values
        ]
        write("test.sql", script)
        write("input.json", json.dumps({"inputs": inputs, "topics": topics}, default=str))
        result = oriel("test", "-s", "test.sql", "-i", "input.json", code=code)
        written = {"stderr": result.stderr}
        for line in result.stdout.splitlines():
            one = json.loads(line, parse_float=decimal.Decimal)
            written.setdefault(one["topic"], []).append(one["value"])
        return written

    return run


@pytest.fixture(scope="module")
def orders():
    rng = random.Random(1)
    return [random_order(rng) for _ in range(150)]


def with_doubles(shown):
    return shown | {"path": [{k: float(v) for k, v in p.items()} for p in shown["path"]]}


def raw_values(written):
    return [base64.b64decode(value["BYTES"]) for value in written["SHOWN"]]


def test_reads_what_fastavro_writes(run, orders):
    script = ORDERS + "CREATE STREAM out WITH (value_format='JSON') AS SELECT * FROM orders;"
    written = run(script, [encode(PARSED_ORDER, 7, datum) for datum, _ in orders], [ORDER_TOPIC])
    assert [with_doubles(value) for value in written["OUT"]] == [shown for _, shown in orders]


def test_writes_the_bytes_that_fastavro_does(run, orders):
    script = ORDERS + "CREATE STREAM out WITH (value_schema_id=7) AS SELECT * FROM orders;"
    written = run(script + SHOW_OUT, [shown for _, shown in orders], [ORDER_TOPIC])
    assert raw_values(written) == [encode(PARSED_ORDER, 7, datum) for datum, _ in orders]
    assert [with_doubles(value) for value in written["OUT"]] == [shown for _, shown in orders]


def test_fastavro_reads_a_sinks_own_schema(run, orders):
    script = f"{ORDERS}CREATE STREAM out AS SELECT `price`, `seen`, `tags` FROM orders;{SHOW_OUT}"
    numbers = {"type": "array", "items": ["null", "long"]}
    entry = record("Entry", key=["null", "string"], value=["null", numbers])
    schema = record(
        "Sink",
        price=["null", logical("bytes", "decimal", precision=38, scale=4)],
        seen=["null", logical("long", "timestamp-millis")],
        tags=["null", {"type": "array", "items": entry}],
    )
    written = raw_values(run(script, [shown for _, shown in orders], [ORDER_TOPIC]))
    assert [fastavro.schemaless_reader(io.BytesIO(data[5:]), schema) for data in written] == [
        {
            "price": shown["price"],
            "seen": EPOCH + shown["seen"] * MS,
            "tags": [{"key": key, "value": value} for key, value in shown["tags"].items()],
        }
        for _, shown in orders
    ]


def test_defaults_fill_what_a_query_does_not_give(run):
    schema = record("R", N="int", pair=record("P", a="int", b="bytes"), u=["string", "int"])
    for field, default in zip(schema["fields"], [9, {"a": 1, "b": "\u00ff"}, "x"], strict=True):
        field["default"] = default
    script = """CREATE STREAM orders (n INT) WITH (kafka_topic='orders', value_format='JSON');
    CREATE STREAM out WITH (value_format='AVRO', value_schema_id=1) AS SELECT * FROM orders;"""
    topics = [{"name": "elsewhere", "valueFormat": "AVRO", "valueSchema": schema}]
    written = run(script + SHOW_OUT, [{"n": 1}, {"n": None}], topics)
    rest = {"pair": {"a": 1, "b": b"\xff"}, "u": "x"}
    assert raw_values(written) == [encode(schema, 1, {"N": n} | rest) for n in (1, 9)]


def test_a_null_that_the_schema_forbids_fails_the_query(run):
    script = """CREATE STREAM orders (n INT) WITH (kafka_topic='orders', value_format='JSON');
    CREATE STREAM out WITH (value_format='AVRO', value_schema_id=1) AS SELECT * FROM orders;"""
    topics = [{"name": "OUT", "valueFormat": "AVRO", "valueSchema": record("R", N="int")}]
    stderr = run(script, [{"n": None}], topics, code=3)["stderr"]
    assert "cannot write with schema 1 of OUT-value: field N: it cannot be NULL" in stderr


def test_unreadable_records_are_skipped_aloud(run, orders):
    good = encode(PARSED_ORDER, 7, orders[0][0])
    values = [good[:6], b"\0\0\0\0\x63", b"{}", {"flag": "maybe"}, good]
    written = run(ORDERS + "CREATE STREAM out AS SELECT `flag` FROM orders;", values, [ORDER_TOPIC])
    assert len(written["OUT"]) == 1
    for cause in ("column small: the data ends", "no schema 99", "0x7B", '"maybe" is no Avro'):
        assert cause in written["stderr"]


def test_an_invalid_schema_is_the_inputs_fault(run):
    topics = [{"name": "orders", "valueFormat": "AVRO", "valueSchema": "integer"}]
    assert "input.json: topic orders" in run(ORDERS, [], topics, code=3)["stderr"]


ON_FILES = """CREATE STREAM s (n INT) WITH (kafka_topic='s', value_format='AVRO');
CREATE STREAM twice AS SELECT n * 2 AS n FROM s;
SELECT n + 1 AS n FROM twice;"""


def test_files_hold_rows_as_text_whatever_the_format(oriel):
    write("a.sql", ON_FILES)
    write("rows", '{"n":1}\n')
    assert column(oriel("run", "a.sql", "-i", "s=rows").stdout, "N") == [3]
    oriel("run", "a.sql", "-i", "s=rows", "-o", "TWICE=twice.records")
    assert column(read("twice.records"), "value") == [{"N": 2}]
    assert column(oriel("run", "a.sql", "-i", "s=twice.records").stdout, "N") == [5]


def test_binary_files_are_refused(oriel):
    write("a.sql", ON_FILES)
    schema = record("R", n="int")
    with open("s.avro", "wb") as file:
        fastavro.writer(file, schema, [{"n": 1}])
    with open("s.bin", "wb") as file:
        file.write(encode(schema, 1, {"n": 1}))
    assert "container files" in oriel("run", "a.sql", "-i", "s=s.avro", code=3).stderr
    assert "JSON Lines or CSV" in oriel("run", "a.sql", "-i", "s=s.bin", code=3).stderr
