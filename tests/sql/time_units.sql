-- How the time column is read: TIMESTAMP_UNIT, and ISO 8601 with no TIMESTAMP_FORMAT.

CREATE STREAM raw (text STRING) WITH (kafka_topic='src', value_format='KAFKA');

--@test: a BIGINT of seconds keeps its value, and its record has the fraction too
CREATE STREAM src (ts BIGINT)
  WITH (kafka_topic='src', value_format='JSON', timestamp='ts', timestamp_unit='seconds');
CREATE STREAM dst AS SELECT * FROM src;
ASSERT STREAM src WITH (timestamp_unit='SECONDS');
INSERT INTO raw VALUES ('{"ts":1741942800}');
INSERT INTO raw VALUES ('{"ts":9223372036854775807}'); -- Out of range.
INSERT INTO raw VALUES ('{"ts":-0.0001}'); -- Before 1970.
INSERT INTO raw VALUES ('{"ts":1741942800.25}');
INSERT INTO raw VALUES ('{"ts":"1.741942801e9"}');
ASSERT VALUES dst (rowtime, ts) VALUES (1741942800000, 1741942800);
ASSERT VALUES dst (rowtime, ts) VALUES (1741942800250, 1741942800);
ASSERT VALUES dst (rowtime, ts) VALUES (1741942801000, 1741942801);

--@test: a DOUBLE is not rounded on its way to a time
CREATE STREAM src (ts DOUBLE)
  WITH (kafka_topic='src', value_format='DELIMITED', timestamp='ts', timestamp_unit='SECONDS');
CREATE STREAM dst AS SELECT * FROM src;
INSERT INTO raw VALUES ('1741942800.123999999');
INSERT INTO raw VALUES ('NaN');
INSERT INTO raw VALUES ('1e999999999999');
INSERT INTO raw VALUES ('1.005');
ASSERT VALUES dst (rowtime) VALUES (1741942800123);
ASSERT VALUES dst (rowtime, ts) VALUES (1005, 1.005);

--@test: a binary DOUBLE stands for its shortest digits
CREATE STREAM src (ts DOUBLE)
  WITH (kafka_topic='avro', value_format='AVRO', timestamp='ts', timestamp_unit='SECONDS');
CREATE STREAM dst AS SELECT * FROM src;
INSERT INTO src VALUES (1.005);
ASSERT VALUES dst (rowtime) VALUES (1005);

--@test: a TIMESTAMP is read and written in its unit
CREATE STREAM src (ts TIMESTAMP)
  WITH (kafka_topic='src', value_format='JSON', timestamp='ts', timestamp_unit='NANOSECONDS');
CREATE STREAM dst WITH (value_format='DELIMITED', timestamp='ts', timestamp_unit='SECONDS')
  AS SELECT * FROM src;
CREATE STREAM written (text STRING) WITH (kafka_topic='DST', value_format='KAFKA');
INSERT INTO raw VALUES ('{"ts":1741942800050999999}');
INSERT INTO raw VALUES ('{"ts":"2025-03-14 09:00:01"}');
INSERT INTO src VALUES ('2400-01-01T00:00:00.001');
ASSERT VALUES dst (rowtime, ts) VALUES (1741942800050, '2025-03-14T09:00:00.050');
ASSERT VALUES dst (rowtime, ts) VALUES (1741942801000, '2025-03-14T09:00:01');
ASSERT VALUES dst (rowtime, ts) VALUES (13569465600001, '2400-01-01T00:00:00.001');
ASSERT VALUES written VALUES ('1741942800.050');
ASSERT VALUES written VALUES ('1741942801');
ASSERT VALUES written VALUES ('13569465600.001');

--@test: a query's result, and a field of a STRUCT
CREATE STREAM src (meta STRUCT<sent BIGINT>, seen DECIMAL(14, 4)) WITH (kafka_topic='src',
  value_format='JSON', timestamp='meta->sent', timestamp_unit='MICROSECONDS');
CREATE STREAM dst WITH (timestamp='seen', timestamp_unit='SECONDS')
  AS SELECT ROWTIME AS sent, seen FROM src;
INSERT INTO raw VALUES ('{"meta":{"sent":1741942800123999},"seen":1741942801.9999}');
ASSERT VALUES dst (rowtime, sent) VALUES (1741942801999, 1741942800123);

--@test: a STRING with no pattern is ISO 8601
CREATE STREAM src (ts STRING) WITH (kafka_topic='src', value_format='JSON', timestamp='ts');
CREATE STREAM dst AS SELECT * FROM src;
INSERT INTO src VALUES ('1741942800');
INSERT INTO src VALUES ('2025-03-14T10:00:00.5+01:00');
ASSERT VALUES dst (rowtime) VALUES (1741942800500);

--@test: an unknown unit
--@expected.error: TIMESTAMP_UNIT must be SECONDS, MILLISECONDS, MICROSECONDS or NANOSECONDS
CREATE STREAM x (n BIGINT) WITH (kafka_topic='x', format='JSON', timestamp='n', timestamp_unit='s');

--@test: a unit with no column
--@expected.error: TIMESTAMP_UNIT needs TIMESTAMP
CREATE STREAM x (n BIGINT) WITH (kafka_topic='x', format='JSON', timestamp_unit='SECONDS');

--@test: a unit and a pattern
--@expected.error: TIMESTAMP_UNIT cannot go with TIMESTAMP_FORMAT
CREATE STREAM x (n STRING) WITH (kafka_topic='x', format='JSON', timestamp='n',
  timestamp_unit='SECONDS', timestamp_format='yyyy');

--@test: a DOUBLE with no unit
--@expected.error: a number with a TIMESTAMP_UNIT
CREATE STREAM x (n DOUBLE) WITH (kafka_topic='x', format='JSON', timestamp='n');

--@test: a TIMESTAMP whose schema has its own unit
--@expected.error: declare N as a number
CREATE STREAM x (n TIMESTAMP)
  WITH (kafka_topic='x', value_format='AVRO', timestamp='n', timestamp_unit='SECONDS');

--@test: a replacement cannot change the unit
--@expected.error: cannot change the time column
CREATE STREAM x (n BIGINT) WITH (kafka_topic='x', format='JSON', timestamp='n');
CREATE OR REPLACE STREAM x (n BIGINT)
  WITH (kafka_topic='x', format='JSON', timestamp='n', timestamp_unit='SECONDS');

--@test: a replacement cannot take the pattern away
--@expected.error: cannot change the time column
CREATE STREAM x (n STRING)
  WITH (kafka_topic='x', format='JSON', timestamp='n', timestamp_format='yyyy');
CREATE OR REPLACE STREAM x (n STRING) WITH (kafka_topic='x', format='JSON', timestamp='n');
