-- What a failure on one row costs: a part of a value, a column, the row, or the query.

CREATE STREAM src (id INT KEY, a INT, b INT) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM raw (id INT KEY, text STRING) WITH (kafka_topic='src', value_format='KAFKA');

--@test: a failed item is NULL, and the row is kept
CREATE STREAM dst AS SELECT id, a / b AS ratio, a FROM src;
INSERT INTO src VALUES (1, 6, 0);
INSERT INTO src VALUES (2, 6, 3);
ASSERT VALUES dst VALUES (1, NULL, 6);
ASSERT VALUES dst VALUES (2, 2, 6);

--@test: NULL in arithmetic fails the whole item, unless a cast, an element or a call catches it
CREATE STREAM dst AS SELECT id, COALESCE(a + 1, 0) AS bare,
  COALESCE(CAST(a + 1 AS INT), 0) AS casted, COALESCE(ABS(a + 1), 0) AS called,
  ARRAY[a + 1, b] AS items, STRUCT(x := a + 1, y := b) AS fields FROM src;
INSERT INTO src VALUES (1, NULL, 2);
ASSERT VALUES dst VALUES (1, NULL, 0, 0, ARRAY[NULL, 2], STRUCT(y := 2));

--@test: a setting turns the inner catches off
SET 'ksql.nested.error.set.null' = 'false';
CREATE STREAM dst AS SELECT id, ARRAY[a + 1, b] AS items FROM src;
INSERT INTO src VALUES (1, NULL, 2);
ASSERT VALUES dst VALUES (1, NULL);

--@test: a failure anywhere in WHERE drops the row
CREATE STREAM dst AS SELECT * FROM src WHERE COALESCE(CAST(a / b AS INT), 1) > 0;
INSERT INTO src VALUES (1, 6, 0);
INSERT INTO src VALUES (2, 6, 3);
ASSERT VALUES dst (id) VALUES (2);

--@test: a failure in HAVING counts as false
CREATE TABLE dst AS SELECT id, COUNT(*) AS n FROM src GROUP BY id HAVING SUM(a) / SUM(b) > 0;
INSERT INTO src VALUES (1, 6, 3);
INSERT INTO src VALUES (1, 6, -3);
ASSERT VALUES dst VALUES (1, 1);
ASSERT NULL VALUES dst (id) KEY (1);

--@test: a failed key drops the row from GROUP BY, but is NULL for PARTITION BY
CREATE TABLE grouped AS SELECT a / b AS k, COUNT(*) AS n FROM src GROUP BY a / b;
CREATE STREAM moved AS SELECT a / b AS k, id FROM src PARTITION BY a / b;
INSERT INTO src VALUES (1, 6, 0);
INSERT INTO src VALUES (2, 6, 3);
ASSERT VALUES grouped VALUES (2, 1);
ASSERT VALUES moved VALUES (NULL, 1);
ASSERT VALUES moved VALUES (2, 2);

--@test: a failed argument of an aggregate is NULL
CREATE TABLE dst AS SELECT id, COUNT(*) AS seen, COUNT(a / b) AS divided FROM src GROUP BY id;
INSERT INTO src VALUES (1, 6, 0);
ASSERT VALUES dst VALUES (1, 1, 0);

--@test: one bad field skips the record, even if no query reads it
CREATE STREAM dst AS SELECT id, a FROM src;
INSERT INTO raw VALUES (1, '{"a":1,"b":"many"}');
INSERT INTO raw VALUES (2, '{"a":');
INSERT INTO raw VALUES (3, '{"a":3}');
ASSERT VALUES dst VALUES (3, 3);

--@test: a setting makes an unreadable record fatal
--@expected.error: many
SET 'ksql.fail.on.deserialization.error' = 'true';
CREATE STREAM dst AS SELECT id, a FROM src;
INSERT INTO raw VALUES (1, '{"a":"many"}');

--@test: a record whose time is NULL or negative is skipped
CREATE STREAM timed (id INT KEY, ms BIGINT)
  WITH (kafka_topic='timed', value_format='JSON', timestamp='ms');
CREATE STREAM dst AS SELECT * FROM timed;
INSERT INTO timed VALUES (1, NULL);
INSERT INTO timed VALUES (2, -1);
INSERT INTO timed VALUES (3, 0);
ASSERT VALUES dst (rowtime, id) VALUES (0, 3);

--@test: a DECIMAL sum that overflows stops the query
--@expected.error: query CTAS_DST_1 failed
CREATE TABLE dst AS SELECT id, SUM(CAST(a AS DECIMAL(1, 0))) AS total FROM src GROUP BY id;
INSERT INTO src VALUES (1, 6, 0);
INSERT INTO src VALUES (1, 6, 0);
