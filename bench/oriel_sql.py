"""A workload in Oriel's SQL."""

from collections.abc import Mapping

from data import Columns
from workload import Workload


def listed(columns: Columns, key: str | None = None) -> str:
    return ", ".join(f"{name} {kind}{' KEY' * (name == key)}" for name, kind in columns.items())


def declaration(workload: Workload, stream: str, topic: str, key: str | None) -> str:
    data, columns = workload.data, workload.columns
    value_format = "DELIMITED" if data.form == "csv" else "JSON"
    source = f"kafka_topic='{topic}', value_format='{value_format}'"
    time = f"timestamp='{data.time}'"
    if not data.parent:
        return f"CREATE STREAM {stream} ({listed(columns, key)})\n  WITH ({source}, {time});\n"
    parent = f"`{data.parent}`"
    fields = ", ".join(f"{parent}->{name} AS {name}" for name in columns)
    return (
        f"CREATE STREAM nested ({parent} STRUCT<{listed(columns)}>) WITH ({source});\n"
        f"CREATE STREAM {stream} WITH (kafka_topic='flat', {time})\n"
        f"  AS SELECT {fields} FROM nested;\n"
    )


def select(workload: Workload, with_bounds: bool) -> str:
    query, data = workload.query, workload.data
    size, grace = f"{query.size_ms} MILLISECONDS", f"GRACE PERIOD {data.grace_ms} MILLISECONDS"
    if query.kind == "filter":
        return """SELECT orderId AS order_id, item, amount * quantity AS total
FROM orders WHERE UCASE(item) <> 'SOFA' AND amount * quantity > 1100 EMIT CHANGES;"""
    if query.kind == "join":
        return f"""SELECT o.orderId AS order_id, o.amount AS ordered, p.amount AS paid
FROM orders o JOIN payments p WITHIN {size} {grace} ON o.orderId = p.orderId EMIT CHANGES;"""
    extent = {
        "session": size,
        "hopping": f"SIZE {size}, ADVANCE BY {query.advance_ms} MILLISECONDS",
    }.get(query.kind, f"SIZE {size}")
    count, total, last = data.results
    return f"""SELECT {data.key}, {"WINDOWSTART, WINDOWEND," * with_bounds}
  COUNT(*) AS {count}, SUM({data.amount}) AS {total}, MAX({data.time}) AS {last}
FROM orders WINDOW {query.kind.upper()} ({extent}, {grace})
GROUP BY {data.key} EMIT {query.emit};"""


def on_files(workload: Workload) -> str:
    sources = (declaration(workload, stream, stream, None) for stream in workload.streams)
    return f"{''.join(sources)}{select(workload, with_bounds=True)}\n"


def on_kafka(workload: Workload, topics: Mapping[str, str], sink: str) -> str:
    """The window's bounds are in the key."""
    sources = (declaration(workload, *named, workload.key) for named in topics.items())
    kind = "TABLE" if workload.query.is_aggregate else "STREAM"
    result = f"CREATE {kind} answer WITH (kafka_topic='{sink}') AS"
    return f"{''.join(sources)}{result}\n{select(workload, with_bounds=False)}\n"


def to_load(workload: Workload, topic: str) -> str:
    """Declares every column, spelt as in the file, so that a topic gets whole orders."""
    columns = listed({f"`{n}`": t for n, t in workload.data.columns.items()}, f"`{workload.key}`")
    source = f"kafka_topic='{topic}', value_format='JSON', timestamp='`ts`'"
    return f"CREATE STREAM loaded ({columns}) WITH ({source});"


def to_dump(workload: Workload, sink: str) -> str:
    """Declares any engine's sink. A stream over a table's topic has all its updates."""
    query = workload.query
    columns = {n: t for n, t in workload.result_columns.items() if not n.startswith("WINDOW")}
    source = f"kafka_topic='{sink}', value_format='JSON'"
    if query.kind == "session":
        source += ", window_type='SESSION'"
    elif query.is_aggregate:
        source += f", window_type='HOPPING', window_size='{query.size_ms} MILLISECONDS'"
    return f"CREATE STREAM dumped ({listed(columns, next(iter(columns)))}) WITH ({source});"
