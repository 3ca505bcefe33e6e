-- The AVRO format on a registry that starts empty, and so numbers its schemas from 1.

--@test: every type passes through a topic
CREATE STREAM s (k STRUCT<id BIGINT, tags ARRAY<STRING>> KEY, b BOOLEAN, i INT, l BIGINT, d DOUBLE,
                 t STRING, y BYTES, price DECIMAL(30, 2), born DATE, alarm TIME, seen TIMESTAMP,
                 m MAP<STRING, ARRAY<STRUCT<n INT>>>)
  WITH (kafka_topic='s', format='AVRO');
CREATE STREAM copied AS SELECT * FROM s;
INSERT INTO s VALUES (STRUCT(id := 1, tags := ARRAY['a', NULL]), true, -2147483648,
  9223372036854775807, -1.5e0, 'é', TO_BYTES('ff00', 'hex'), -1234567890123456789012345678.90,
  '1969-12-31', '23:59:59', '2024-02-29T12:00:00.001', MAP('a' := ARRAY[STRUCT(n := 7)]));
INSERT INTO s (b) VALUES (NULL);
ASSERT VALUES copied VALUES (STRUCT(id := 1, tags := ARRAY['a', NULL]), true, -2147483648,
  9223372036854775807, -1.5e0, 'é', TO_BYTES('ff00', 'hex'), -1234567890123456789012345678.90,
  '1969-12-31', '23:59:59', '2024-02-29T12:00:00.001', MAP('a' := ARRAY[STRUCT(n := 7)]));
ASSERT VALUES copied VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);

--@test: a record is a magic byte, the id of its schema, and the data
CREATE STREAM s (k STRING KEY, n INT) WITH (kafka_topic='s', format='AVRO');
CREATE STREAM raw (k BYTES KEY, v BYTES) WITH (kafka_topic='s', format='KAFKA');
INSERT INTO s VALUES ('a', -2);
ASSERT VALUES raw VALUES (TO_BYTES('00000000010261', 'hex'), TO_BYTES('00000000020203', 'hex'));

--@test: bare bytes have no length
CREATE STREAM s (k DECIMAL(4, 2) KEY, v BYTES)
  WITH (kafka_topic='s', format='AVRO', wrap_single_value=false);
CREATE STREAM raw (k BYTES KEY, v BYTES) WITH (kafka_topic='s', format='KAFKA');
INSERT INTO s VALUES (-1.29, TO_BYTES('abcd', 'hex'));
ASSERT VALUES raw VALUES (TO_BYTES('0000000001ff7f', 'hex'), TO_BYTES('0000000002abcd', 'hex'));
ASSERT VALUES s VALUES (-1.29, TO_BYTES('abcd', 'hex'));

--@test: inferred names are in upper case, and a key is one column
CREATE STREAM s (`a` INT KEY, `b` INT KEY, `n` STRUCT<`x` DECIMAL(4, 2)>, `m` MAP<STRING, DATE>)
  WITH (kafka_topic='s', format='AVRO');
CREATE TABLE t WITH (kafka_topic='s', format='AVRO');
ASSERT TABLE t (rowkey STRUCT<a INT, b INT> PRIMARY KEY, n STRUCT<x DECIMAL(4, 2)>,
                m MAP<STRING, DATE>);
INSERT INTO s (`a`, `b`, `n`) VALUES (1, 2, STRUCT(`x` := 1.50));
ASSERT VALUES t (rowkey, n) VALUES (STRUCT(a := 1, b := 2), STRUCT(x := 1.50));

--@test: an id keeps the case of names, and puts its schema under the new subject
CREATE STREAM s (`n` INT) WITH (kafka_topic='s', value_format='AVRO');
CREATE STREAM by_id WITH (kafka_topic='other', value_format='AVRO', value_schema_id=1);
CREATE STREAM by_subject WITH (kafka_topic='other', value_format='AVRO');
ASSERT STREAM by_id (`n` INT);
INSERT INTO by_id VALUES (4);
ASSERT VALUES by_subject (n) VALUES (4);

--@test: a bare value is called ROWVAL
CREATE STREAM s (n BIGINT) WITH (kafka_topic='s', value_format='AVRO', wrap_single_value=false);
CREATE STREAM t WITH (kafka_topic='s', value_format='AVRO', wrap_single_value=false);
ASSERT STREAM t (rowval BIGINT);

--@test: the setting that unwraps single values leaves inferred columns alone
CREATE STREAM s (n INT) WITH (kafka_topic='s', value_format='AVRO');
SET 'ksql.persistence.wrap.single.values'='false';
CREATE STREAM t WITH (kafka_topic='s', value_format='AVRO');
INSERT INTO s VALUES (1);
ASSERT VALUES t (n) VALUES (1);

--@test: each record is read with the schema that wrote it
CREATE STREAM first (n INT, gone STRING) WITH (kafka_topic='s', value_format='AVRO');
CREATE STREAM second (added STRING, n INT) WITH (kafka_topic='s', value_format='AVRO');
CREATE STREAM reader (n BIGINT, added STRING) WITH (kafka_topic='s', value_format='AVRO');
INSERT INTO first VALUES (1, 'x');
INSERT INTO second VALUES ('y', 2);
INSERT INTO first VALUES (3, 'z');
ASSERT VALUES reader VALUES (1, NULL);
ASSERT VALUES reader VALUES (2, 'y');
ASSERT VALUES reader VALUES (3, NULL);

--@test: a record of a mismatched type is skipped, though no query uses that column
CREATE STREAM s (n INT, d INT) WITH (kafka_topic='s', value_format='AVRO');
CREATE STREAM wrong (n INT, d DOUBLE) WITH (kafka_topic='s', value_format='AVRO');
CREATE STREAM kept AS SELECT n FROM wrong;
INSERT INTO s VALUES (1, 1);
INSERT INTO wrong VALUES (2, 2);
ASSERT VALUES kept VALUES (2);

--@test: ALTER registers the grown schema
CREATE STREAM s (n INT) WITH (kafka_topic='s', value_format='AVRO');
ALTER STREAM s ADD COLUMN added STRING;
CREATE STREAM t WITH (kafka_topic='s', value_format='AVRO');
ASSERT STREAM t (n INT, added STRING);

--@test: CREATE OR REPLACE registers the grown schema of a sink
CREATE STREAM s (n INT) WITH (kafka_topic='s', value_format='AVRO');
CREATE STREAM out AS SELECT n FROM s;
CREATE OR REPLACE STREAM out AS SELECT n, n + 1 AS next FROM s;
CREATE STREAM t WITH (kafka_topic='OUT', value_format='AVRO');
INSERT INTO s VALUES (1);
ASSERT VALUES t (n, next) VALUES (1, 2);

--@test: a windowed table and its late records have schemas of their own
CREATE STREAM s (k STRING KEY, n INT) WITH (kafka_topic='s', format='AVRO');
CREATE TABLE counts WITH (late_topic='late') AS SELECT k, COUNT(*) AS total FROM s
  WINDOW TUMBLING (SIZE 10 SECONDS, GRACE PERIOD 0 SECONDS) GROUP BY k EMIT FINAL;
CREATE TABLE t WITH (kafka_topic='COUNTS', format='AVRO', window_type='TUMBLING',
                     window_size='10 SECONDS');
CREATE STREAM late WITH (kafka_topic='late', format='AVRO');
INSERT INTO s (rowtime, k, n) VALUES (1000, 'a', 1);
INSERT INTO s (rowtime, k, n) VALUES (10000, 'a', 2);
INSERT INTO s (rowtime, k, n) VALUES (2000, 'a', 3);
ASSERT VALUES t (rowkey, windowstart, total) VALUES ('a', 0, 1);
ASSERT VALUES late (rowkey, n) VALUES ('a', 3);

--@test: dots and dashes in a name are written as underscores
CREATE STREAM s (`a.b` INT, `c-d` INT) WITH (kafka_topic='s', value_format='AVRO');
CREATE STREAM t WITH (kafka_topic='s', value_format='AVRO');
INSERT INTO s VALUES (1, 2);
ASSERT VALUES s VALUES (1, 2);
ASSERT VALUES t (a_b, c_d) VALUES (1, 2);

--@test: nested records whose names would collide
CREATE STREAM s (a STRUCT<b STRUCT<n INT>>, a_b STRUCT<t STRING>)
  WITH (kafka_topic='s', value_format='AVRO');
INSERT INTO s VALUES (STRUCT(b := STRUCT(n := 1)), STRUCT(t := 'x'));
ASSERT VALUES s VALUES (STRUCT(b := STRUCT(n := 1)), STRUCT(t := 'x'));

--@test: DELETE TOPIC deletes the subjects
CREATE STREAM s (n INT) WITH (kafka_topic='s', value_format='AVRO');
DROP STREAM s DELETE TOPIC;
CREATE STREAM s (t STRING) WITH (kafka_topic='s', value_format='AVRO');
DROP STREAM s;
CREATE STREAM s WITH (kafka_topic='s', value_format='AVRO');
ASSERT STREAM s (t STRING);

--@test: EXPLAIN registers nothing
--@expected.message: the registry has no subject OUT-value
CREATE STREAM s (n INT) WITH (kafka_topic='s', value_format='AVRO');
EXPLAIN CREATE STREAM out AS SELECT * FROM s;
CREATE STREAM t WITH (kafka_topic='OUT', value_format='AVRO');

--@test: a sink whose schema its subject refuses
--@expected.message: cannot register s-value
--@expected.message: field N: int cannot be read as string
CREATE STREAM s (n INT) WITH (kafka_topic='s', value_format='AVRO');
CREATE STREAM t (n STRING) WITH (kafka_topic='t', value_format='AVRO');
CREATE STREAM out WITH (kafka_topic='s') AS SELECT * FROM t;

--@test: a sink inherits its source's full name
CREATE STREAM s (n INT) WITH (kafka_topic='s', value_format='AVRO', value_schema_full_name='a.B');
CREATE STREAM out AS SELECT * FROM s;
CREATE STREAM raw (v BYTES) WITH (kafka_topic='OUT', value_format='KAFKA');
INSERT INTO s VALUES (1);
ASSERT VALUES raw VALUES (TO_BYTES('00000000010202', 'hex'));

--@test: writing never adds a version of a key
--@expected.message: cannot write with schema 1 of s-key: STRING cannot be written as an Avro int
CREATE STREAM s (k INT KEY, n INT) WITH (kafka_topic='s', format='AVRO');
CREATE STREAM t (k STRING KEY, n INT) WITH (kafka_topic='s', format='AVRO');
INSERT INTO t VALUES ('a', 1);

--@test: a value beyond the schema's type
--@expected.message: field N: 5000000000 is out of range for its int
CREATE STREAM s (n INT) WITH (kafka_topic='s', value_format='AVRO');
CREATE STREAM t (n BIGINT) WITH (kafka_topic='s', value_format='AVRO');
INSERT INTO t VALUES (5000000000);

--@test: a key with neither a column nor a subject
--@expected.message: no subject s-key
--@expected.message: KEY_FORMAT='NONE'
CREATE STREAM s (n INT) WITH (kafka_topic='s', format='AVRO');

--@test: an unknown id
--@expected.message: the registry has no schema 9
CREATE STREAM s WITH (kafka_topic='s', value_format='AVRO', value_schema_id=9);

--@test: an id beside declared columns
--@expected.message: VALUE_SCHEMA_ID gives the columns
CREATE STREAM s (n INT) WITH (kafka_topic='s', value_format='AVRO', value_schema_id=1);

--@test: a sink's columns out of the order of its id's schema
--@expected.message: the query gives `B` INTEGER where the schema of VALUE_SCHEMA_ID has `A` INTEGER
CREATE STREAM s (a INT, b INT) WITH (kafka_topic='s', value_format='AVRO');
CREATE STREAM out WITH (value_schema_id=1) AS SELECT b, a FROM s;

--@test: altering what an id has given
--@expected.message: VALUE_SCHEMA_ID gives its columns
CREATE STREAM s (n INT) WITH (kafka_topic='s', value_format='AVRO');
CREATE STREAM t WITH (kafka_topic='t', value_format='AVRO', value_schema_id=1);
ALTER STREAM t ADD COLUMN added INT;

--@test: a bare schema for wrapped columns
--@expected.message: add WRAP_SINGLE_VALUE=false
CREATE STREAM s (n INT) WITH (kafka_topic='s', value_format='AVRO', wrap_single_value=false);
CREATE STREAM t WITH (kafka_topic='s', value_format='AVRO');

--@test: fields that differ only in case
--@expected.message: the fields n and N differ only in case
CREATE STREAM s (`n` INT, `N` INT) WITH (kafka_topic='s', value_format='AVRO');
CREATE STREAM t WITH (kafka_topic='s', value_format='AVRO');

--@test: a name that Avro does not allow
--@expected.message: `two words` cannot name an Avro field
CREATE STREAM s (n STRUCT<`two words` INT>) WITH (kafka_topic='s', value_format='AVRO');

--@test: a full name that Avro does not allow
--@expected.message: cannot name an Avro record
CREATE STREAM s (n INT) WITH (kafka_topic='s', value_format='AVRO', value_schema_full_name='a"b');

--@test: a full name for a format without schemas
--@expected.message: the JSON format takes no VALUE_SCHEMA_FULL_NAME
CREATE STREAM s (n INT) WITH (kafka_topic='s', value_format='JSON', value_schema_full_name='a.B');

--@test: a property of Protobuf
--@expected.message: the AVRO format takes no VALUE_PROTOBUF_NULLABLE_REPRESENTATION
CREATE STREAM s (n INT)
  WITH (kafka_topic='s', value_format='AVRO', value_protobuf_nullable_representation='OPTIONAL');
