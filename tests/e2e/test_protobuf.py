"""Protobuf's bytes against those of Google's library for Python, both ways."""

import base64
import datetime
import decimal
import json
import random
import struct

import pytest
from harness import write

from protoc_classes import Compiled

decimal.getcontext().prec = 60

POINT = """syntax = "proto3"; package geo; message Point { float x = 1; double y = 2; }"""
ORDER = """
// Not every message is the first, and not every field is in the order of its number.
syntax = "proto3";
package shop;
import "point.proto";
import "confluent/meta.proto";
import "confluent/type/decimal.proto";
import "google/protobuf/timestamp.proto";
import "google/protobuf/wrappers.proto";
import "google/type/date.proto";
import "google/type/timeofday.proto";

message Unused {}
message Events {
  map<string, string> before = 1;
  message Order {
    enum Suit { SPADES = 0; HEARTS = 1; JOKER = -3; }
    string label = 536870911;
    bool flag = 1; int32 i32 = 2; int64 i64 = 3; uint32 u32 = 4; uint64 u64 = 5;
    sint32 s32 = 6; sint64 s64 = 7; fixed32 f32 = 8; fixed64 f64 = 9;
    sfixed32 sf32 = 10; sfixed64 sf64 = 11; bytes blob = 12; Suit suit = 13;
    optional int32 maybe = 14;
    google.protobuf.StringValue note = 15;
    google.protobuf.Timestamp seen = 16;
    google.type.Date born = 17;
    google.type.TimeOfDay alarm = 18;
    confluent.type.Decimal price = 19 [(confluent.field_meta) = {
      params: [{ key: "precision", value: "38" }, { key: "scale", value: "4" }] }];
    repeated geo.Point path = 40;
    repeated sint64 packed = 41;
    repeated fixed32 loose = 42 [packed = false];
    map<int32, string> names = 43;
    oneof payment { string card = 50; geo.Point till = 51; }
  }
}
"""
ORDER_INDEXES = bytes([4, 2, 2])  # Two of them, 1 and 1: the entry of `before` counts.
ORDERS = """CREATE STREAM orders WITH (kafka_topic='orders', value_format='PROTOBUF',
  value_schema_id=7, value_schema_full_name='shop.Events.Order');"""
AS_JSON = "CREATE STREAM shown WITH (value_format='JSON') AS SELECT * FROM orders;"
# The bytes of the topic OUT, as they are.
SHOW_OUT = """CREATE STREAM raw (bytes BYTES) WITH (kafka_topic='OUT', value_format='KAFKA');
CREATE STREAM bytes WITH (value_format='JSON') AS SELECT * FROM raw;"""

OLD_STYLE = """
syntax = "proto2";
message Old {
  required int32 id = 1;
  optional string unit = 2 [default = "k\\x67"];
  optional sint32 level = 3 [default = -0x10];
  optional double bare = 4;
  repeated int32 loose = 5;
  repeated group Part = 6 { optional int32 size = 7; }
  extensions 100 to max;
}
extend Old { optional string extra = 100; }
"""


def text_of(data):
    return base64.b64encode(data).decode()


def framed(body, indexes=b"\0"):
    return struct.pack(">bi", 0, 7) + indexes + body


def topic(schema, point=POINT):
    reference = {"name": "point.proto", "format": "PROTOBUF", "schema": point}
    return {
        "name": "orders",
        "valueFormat": "PROTOBUF",
        "valueSchemaId": 7,
        "valueSchema": schema,
        "valueSchemaReferences": [reference],
    }


def random_order(rng):
    """An order's fields as Google's class takes them, and as the JSON that stands for them."""

    def integer(bits):
        return rng.getrandbits(rng.randint(1, bits)) * rng.choice([1, 0, -1])

    def text():
        return "".join(rng.choices('ab"\n\0é🎁', k=rng.choice([0, 3, 200])))

    def point():
        return {"x": integer(20) / 8, "y": rng.uniform(-1e9, 1e9)}

    shown = {name: integer(31) for name in ("i32", "s32", "sf32")}
    shown |= {name: integer(63) for name in ("i64", "s64", "sf64")}
    shown |= {name: abs(integer(32)) for name in ("u32", "f32")}
    shown |= {
        "u64": abs(integer(63)),
        "f64": abs(integer(63)),
        "label": text(),
        "flag": rng.random() < 0.5,
        "suit": rng.choice(["SPADES", "HEARTS", "JOKER"]),
        "maybe": rng.choice([None, 0, 5]),
        "path": [point() for _ in range(rng.choice([0, 1, 20]))],
        "packed": [integer(63) for _ in range(rng.choice([0, 40]))],
        "loose": [abs(integer(32)) for _ in range(rng.choice([0, 3]))],
    }
    blob, note = rng.randbytes(rng.randint(0, 9)), rng.choice([None, text()])
    seen, born, alarm = integer(42), integer(16), rng.randrange(86_400_000)
    day = datetime.date(1970, 1, 1) + datetime.timedelta(born)
    cents = integer(125)
    size = (cents if cents >= 0 else ~cents).bit_length() // 8 + 1
    names = {integer(31): text() for _ in range(rng.randint(0, 1))}
    payment = rng.choice([{}, {"card": text()}, {"till": point()}])
    fields = shown | payment
    fields |= {
        "blob": blob,
        "note": None if note is None else {"value": note},
        "seen": {"seconds": seen // 1000, "nanos": seen % 1000 * 10**6},
        "born": {"year": day.year, "month": day.month, "day": day.day},
        "alarm": {
            "hours": alarm // 3_600_000,
            "minutes": alarm // 60_000 % 60,
            "seconds": alarm // 1000 % 60,
            "nanos": alarm % 1000 * 10**6,
        },
        "price": {
            "value": cents.to_bytes(size, "big", signed=True),
            "precision": len(str(abs(cents))),
            "scale": 4,
        },
        "names": names,
    }
    shown |= {"blob": text_of(blob), "note": note, "seen": seen, "born": born, "alarm": alarm}
    shown["price"] = decimal.Decimal(cents).scaleb(-4)
    shown["names"] = {str(key): name for key, name in names.items()}
    shown["payment_0"] = ({"card": None, "till": None} | payment) if payment else None
    return fields, shown


def parse_number(text):
    """A DECIMAL here always has four places."""
    return decimal.Decimal(text) if text[-5:-4] == "." and "E" not in text else float(text)


@pytest.fixture
def run(oriel):
    """Feeds the topic `orders`, and gives the values that each topic gets."""

    def run(script, values, *topics):
        inputs = [
            {"topic": "orders", "value": {"base64": text_of(v)} if isinstance(v, bytes) else v}
            for v in values
        ]
        write("test.sql", script)
        write("input.json", json.dumps({"inputs": inputs, "topics": topics}, default=str))
        result = oriel("test", "-s", "test.sql", "-i", "input.json")
        written = {"stderr": result.stderr}
        for line in result.stdout.splitlines():
            one = json.loads(line, parse_float=parse_number)
            written.setdefault(one["topic"], []).append(one["value"])
        written["BYTES"] = [base64.b64decode(row["BYTES"]) for row in written.get("BYTES", [])]
        return written

    return run


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return Compiled(tmp_path_factory.mktemp("shop"), ORDER, {"point.proto": POINT})


@pytest.fixture(scope="module")
def orders(shop):
    """Pairs of a payload and the JSON that stands for it."""
    rng, order = random.Random(1), shop.message("shop.Events.Order")
    pairs = [random_order(rng) for _ in range(150)]
    return [(order(**fields).SerializeToString(), shown) for fields, shown in pairs]


@pytest.mark.parametrize("form", ["text", "descriptor"])
def test_googles_bytes_are_read_and_written_again_unchanged(run, shop, orders, form):
    schema = ORDER if form == "text" else text_of(shop.descriptor.SerializeToString())
    payloads = [framed(body, ORDER_INDEXES) for body, _ in orders]
    copy = """CREATE STREAM out WITH (value_schema_id=7, value_schema_full_name='shop.Events.Order')
      AS SELECT * FROM orders;"""
    written = run(ORDERS + AS_JSON + copy + SHOW_OUT, payloads, topic(schema))
    assert written["SHOWN"] == [shown for _, shown in orders]
    assert written["OUT"] == written["SHOWN"]
    assert written["BYTES"] == payloads


def test_json_stands_for_the_same_messages(run, orders):
    shown = [shown for _, shown in orders]
    assert run(ORDERS + AS_JSON, shown, topic(ORDER))["SHOWN"] == shown


def test_messages_end_to_end_are_merged_as_google_merges_them(run, shop, orders):
    order = shop.message("shop.Events.Order")
    joined = []
    for (first, _), (second, _) in zip(orders[:60], orders[60:120], strict=True):
        halves = [order.FromString(first), order.FromString(second)]
        halves[0].ClearField("names")  # Google's maps have no order.
        joined.append(b"".join(half.SerializeToString() for half in halves))
    merged = [order.FromString(body).SerializeToString() for body in joined]
    payloads = [framed(body, ORDER_INDEXES) for body in joined + merged]
    shown = run(ORDERS + AS_JSON, payloads, topic(ORDER))["SHOWN"]
    assert len(shown) == 120
    assert shown[:60] == shown[60:]


def test_proto2_has_defaults_groups_and_required_fields(run, tmp_path):
    old = Compiled(tmp_path, OLD_STYLE).message("Old")
    full = old(id=0, unit="", level=0, bare=0.5, loose=[1, -2], part=[{"size": 3}, {}])
    bodies = [full.SerializeToString(), old(id=1).SerializeToString() + b"\xa2\x06\x01x", b""]
    script = """
      CREATE STREAM orders WITH (kafka_topic='orders', value_format='PROTOBUF', value_schema_id=7);
      CREATE STREAM out WITH (value_schema_id=7) AS SELECT * FROM orders;"""
    written = run(script + SHOW_OUT, map(framed, bodies), topic(OLD_STYLE))
    parts = [{"size": 3}, {"size": None}]
    assert written["OUT"] == [
        {"id": 0, "unit": "", "level": 0, "bare": 0.5, "loose": [1, -2], "part": parts},
        {"id": 1, "unit": "kg", "level": -16, "bare": None, "loose": [], "part": []},
    ]
    assert written["BYTES"][0] == framed(bodies[0])
    assert "column id: it is required, but absent" in written["stderr"]


def test_each_payload_is_read_as_the_message_that_it_names(run, tmp_path):
    schema = """syntax = "proto3";
      message Paid { string id = 1; int32 cents = 2; }
      message Shipped { repeated Shipped legs = 1; string id = 2; }"""
    compiled = Compiled(tmp_path, schema)
    paid = compiled.message("Paid")(id="a", cents=5).SerializeToString()
    shipped = compiled.message("Shipped")(id="b", legs=[{"id": "c", "legs": [{"id": "d"}]}])
    script = """CREATE STREAM orders (id STRING, cents BIGINT, legs ARRAY<STRUCT<id STRING>>)
      WITH (kafka_topic='orders', value_format='PROTOBUF');"""
    payloads = [framed(paid), framed(shipped.SerializeToString(), b"\2\2"), framed(paid, b"\2\4")]
    written = run(script + AS_JSON, payloads, topic(schema))
    assert written["SHOWN"] == [
        {"ID": "a", "CENTS": 5, "LEGS": None},
        {"ID": "b", "CENTS": None, "LEGS": [{"ID": "c"}]},
    ]
    assert "its indexes lead to no message of its schema" in written["stderr"]


def test_without_a_registry_the_fields_are_numbered_as_the_columns_are(run, tmp_path):
    row = Compiled(
        tmp_path,
        """syntax = "proto3";
        message Row { int64 id = 1; Box box = 2; map<string, double> rates = 3; string later = 4; }
        message Box { repeated string tags = 1; }""",
    ).message("Row")
    known = {"id": -1, "box": {"tags": ["a", ""]}, "rates": {"eur": 1.5}}
    script = """CREATE STREAM orders
        (id BIGINT, box STRUCT<tags ARRAY<STRING>>, rates MAP<STRING, DOUBLE>)
        WITH (kafka_topic='orders', value_format='PROTOBUF_NOSR');
      CREATE STREAM out AS SELECT * FROM orders;"""
    written = run(script + SHOW_OUT, [row(**known, later="x").SerializeToString()])
    assert written["OUT"] == [{"ID": -1, "BOX": {"TAGS": ["a", ""]}, "RATES": {"eur": 1.5}}]
    assert written["BYTES"] == [row(**known).SerializeToString()]
