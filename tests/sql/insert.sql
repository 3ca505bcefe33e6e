-- INSERT INTO ... SELECT and INSERT INTO ... VALUES.

CREATE STREAM north (id INT KEY, mm INT) WITH (kafka_topic='north', value_format='JSON');

--@test: several queries fill one stream, in its own format
CREATE STREAM south (id INT KEY, cm INT) WITH (kafka_topic='south', value_format='DELIMITED');
CREATE STREAM rain AS SELECT * FROM north;
INSERT INTO rain SELECT id, cm * 10 AS mm FROM south;
CREATE STREAM seen AS SELECT * FROM rain;
INSERT INTO south VALUES (1, 2);
INSERT INTO north VALUES (2, 3);
ASSERT VALUES seen VALUES (1, 20);
ASSERT VALUES seen VALUES (2, 3);

--@test: the sink may declare its key anywhere
CREATE STREAM rain (mm INT, id INT KEY) WITH (kafka_topic='rain', value_format='JSON');
INSERT INTO rain SELECT * FROM north;
INSERT INTO north VALUES (2, 3);
ASSERT VALUES rain (id, mm) VALUES (2, 3);

--@test: a literal or a narrower DECIMAL fills a DECIMAL column
CREATE STREAM rain (id INT KEY, a DECIMAL(4, 2), b DECIMAL(4, 2), c DECIMAL(4, 2))
  WITH (kafka_topic='rain', value_format='JSON');
INSERT INTO rain SELECT id, 12 AS a, 0.5 AS b, CAST(mm AS DECIMAL(3, 1)) AS c FROM north;
CREATE STREAM texts AS SELECT id, CAST(ARRAY[a, b, c] AS STRING) AS text FROM rain;
INSERT INTO north VALUES (2, 3);
ASSERT VALUES texts (text) VALUES ('[12.00, 0.50, 3.00]');

--@test: a sink's TIMESTAMP sets the times of its own query's records only
CREATE STREAM rain WITH (kafka_topic='rain', timestamp='seen_ms') AS
  SELECT id, CAST(mm AS BIGINT) AS seen_ms FROM north WHERE id = 1;
INSERT INTO rain SELECT id, CAST(mm AS BIGINT) AS seen_ms FROM north WHERE id = 2;
CREATE STREAM records (id INT KEY, seen_ms BIGINT) WITH (kafka_topic='rain', value_format='JSON');
INSERT INTO north (rowtime, id, mm) VALUES (5, 1, 700);
INSERT INTO north (rowtime, id, mm) VALUES (6, 2, 800);
ASSERT VALUES records (rowtime, id) VALUES (700, 1);
ASSERT VALUES records (rowtime, id) VALUES (6, 2);

--@test: with no list of columns, the values are the keys and then the rest
CREATE STREAM rain (mm INT, id INT KEY) WITH (kafka_topic='rain', value_format='JSON');
INSERT INTO rain VALUES (1, 20);
ASSERT VALUES rain (id, mm) VALUES (1, 20);

--@test: listed columns come in any order, and the others are NULL
INSERT INTO north (mm, rowtime) VALUES (4, 99);
ASSERT VALUES north (rowtime, id, mm) VALUES (99, NULL, 4);

--@test: ROWTIME is the present unless it is given
CREATE STREAM recent AS SELECT id, ROWTIME > 1600000000000 AS is_recent FROM north;
INSERT INTO north VALUES (1, 1);
ASSERT VALUES recent (is_recent) VALUES (true);

--@test: values are expressions, and convert to their columns
CREATE STREAM wide (b BIGINT, d DOUBLE, n DECIMAL(4, 2), t TIMESTAMP, raw BYTES,
  s STRUCT<x BIGINT, y STRING>) WITH (kafka_topic='wide', value_format='JSON');
CREATE STREAM texts AS SELECT CAST(b AS STRING) AS b, CAST(d AS STRING) AS d,
  CAST(n AS STRING) AS n, CAST(t AS STRING) AS t, FROM_BYTES(raw, 'utf8') AS raw,
  CAST(s AS STRING) AS s FROM wide;
INSERT INTO wide VALUES (LEN('abc') * 2, 1, 2.5, '2031-04-05', 'aGk=', STRUCT(x := 1));
ASSERT VALUES texts VALUES ('6', '1.0', '2.50', '2031-04-05T00:00:00.000', 'hi', 'Struct{X=1}');
