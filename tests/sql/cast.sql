-- CAST between every pair of types. A value that does not convert gives NULL.

--@test: a DOUBLE is truncated and saturates
CREATE STREAM src (d DOUBLE) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(d AS INT) AS i, CAST(d AS BIGINT) AS b,
  CAST(d / 0 AS INT) AS infinite FROM src;
INSERT INTO src VALUES (-2.9);
ASSERT VALUES dst (i, b, infinite) VALUES (-2, -2, -2147483648);
INSERT INTO src VALUES (3E9);
ASSERT VALUES dst (i, b, infinite) VALUES (2147483647, 3000000000, 2147483647);
INSERT INTO src VALUES (-1E19);
ASSERT VALUES dst (i, b, infinite) VALUES (-2147483648, -9223372036854775808, -2147483648);
INSERT INTO src VALUES (0);
ASSERT VALUES dst (i, b, infinite) VALUES (0, 0, 0);

--@test: BIGINT and DECIMAL keep their low bits
CREATE STREAM src (b BIGINT, n DECIMAL(25, 1)) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(b AS INT) AS bi, CAST(n AS INT) AS ni,
  CAST(n AS BIGINT) AS nb FROM src;
INSERT INTO src VALUES (4294967301, -4294967301.9);
ASSERT VALUES dst (bi, ni, nb) VALUES (5, -5, -4294967301);
INSERT INTO src VALUES (2147483648, 18446744073709551623.0);
ASSERT VALUES dst (bi, ni, nb) VALUES (-2147483648, 7, 7);

--@test: numbers widen
CREATE STREAM src (i INT, b BIGINT, n DECIMAL(3, 2)) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(i AS BIGINT) AS ib, CAST(i AS DOUBLE) AS id,
  CAST(b AS DOUBLE) AS bd, CAST(n AS DOUBLE) AS nd FROM src;
INSERT INTO src VALUES (-1, 9007199254740993, 0.10);
ASSERT VALUES dst (ib, id, bd, nd) VALUES (-1, -1E0, 9007199254740992E0, 1E-1);

--@test: a cast to DECIMAL rounds half away from zero, and fails when too large
CREATE STREAM src (b BIGINT, d DOUBLE, n DECIMAL(6, 3), s STRING)
  WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(b AS DECIMAL(4, 2)) AS b, CAST(d AS DECIMAL(4, 2)) AS d,
  CAST(n AS DECIMAL(4, 2)) AS n, CAST(s AS DECIMAL(4, 2)) AS s FROM src;
INSERT INTO src VALUES (7, 1.005, 1.005, ' 1.005 ');
ASSERT VALUES dst (b, d, n, s) VALUES (7.00, 1.01, 1.01, 1.01);
INSERT INTO src VALUES (-99, -0.125, -0.125, '-125e-3');
ASSERT VALUES dst (b, d, n, s) VALUES (-99.00, -0.13, -0.13, -0.13);
INSERT INTO src VALUES (100, 100, 99.995, '1e999999999');
ASSERT VALUES dst (b, d, n, s) VALUES (NULL, NULL, NULL, NULL);

--@test: STRING to numbers
CREATE STREAM src (s STRING) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(s AS INT) AS i, CAST(s AS BIGINT) AS b,
  CAST(s AS DOUBLE) AS d FROM src;
INSERT INTO src VALUES (' +12 ');
ASSERT VALUES dst (i, b, d) VALUES (12, 12, 12);
INSERT INTO src VALUES ('2147483648');
ASSERT VALUES dst (i, b, d) VALUES (NULL, 2147483648, 2147483648);
INSERT INTO src VALUES ('1.5');
ASSERT VALUES dst (i, b, d) VALUES (NULL, NULL, 1.5);
INSERT INTO src VALUES ('NaN');
ASSERT VALUES dst (i, b, d) VALUES (NULL, NULL, NULL);
INSERT INTO src VALUES ('1e999');
ASSERT VALUES dst (i, b, d) VALUES (NULL, NULL, NULL);
INSERT INTO src VALUES ('');
ASSERT VALUES dst (i, b, d) VALUES (NULL, NULL, NULL);

--@test: STRING to BOOLEAN is true for a start of true or yes
CREATE STREAM src (s STRING) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(s AS BOOLEAN) AS b FROM src;
INSERT INTO src VALUES (' TR ');
ASSERT VALUES dst (b) VALUES (TRUE);
INSERT INTO src VALUES ('y');
ASSERT VALUES dst (b) VALUES (TRUE);
INSERT INTO src VALUES ('yess');
ASSERT VALUES dst (b) VALUES (FALSE);
INSERT INTO src VALUES ('1');
ASSERT VALUES dst (b) VALUES (FALSE);
INSERT INTO src VALUES ('');
ASSERT VALUES dst (b) VALUES (FALSE);
INSERT INTO src VALUES (NULL);
ASSERT VALUES dst (b) VALUES (NULL);

--@test: STRING to temporals
CREATE STREAM src (s STRING) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(s AS DATE) AS d, CAST(s AS TIME) AS t,
  CAST(s AS TIMESTAMP) AS ts FROM src;
INSERT INTO src VALUES (' 2031-04 ');
ASSERT VALUES dst (d, t, ts) VALUES ('2031-04-01', NULL, '2031-04-01T00:00:00.000');
INSERT INTO src VALUES ('06:07');
ASSERT VALUES dst (d, t, ts) VALUES (NULL, '06:07:00', NULL);
INSERT INTO src VALUES ('soon');
ASSERT VALUES dst (d, t, ts) VALUES (NULL, NULL, NULL);

--@test: STRING to BYTES is base64
CREATE STREAM src (s STRING) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT FROM_BYTES(CAST(s AS BYTES), 'utf8') AS b FROM src;
INSERT INTO src VALUES ('b3JpZWw=');
ASSERT VALUES dst (b) VALUES ('oriel');
INSERT INTO src VALUES ('b');
ASSERT VALUES dst (b) VALUES (NULL);

--@test: scalars to STRING
CREATE STREAM src (b BOOLEAN, i BIGINT, d DOUBLE, n DECIMAL(8, 7))
  WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(b AS STRING) AS b, CAST(i AS STRING) AS i, CAST(d AS STRING) AS d,
  CAST(n AS STRING) AS n FROM src;
INSERT INTO src VALUES (TRUE, -5, 100, 1.5);
ASSERT VALUES dst (b, i, d, n) VALUES ('true', '-5', '100.0', '1.5000000');
INSERT INTO src VALUES (FALSE, 0, 1E7, 0.0000001);
ASSERT VALUES dst (b, i, d, n) VALUES ('false', '0', '1.0E7', '0.0000001');
INSERT INTO src VALUES (NULL, NULL, NULL, NULL);
ASSERT VALUES dst (b, i, d, n) VALUES (NULL, NULL, NULL, NULL);

--@test: temporals convert in UTC, and a TIME prints without milliseconds or zero seconds
CREATE STREAM src (ts TIMESTAMP) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(ts AS STRING) AS ts, CAST(CAST(ts AS DATE) AS STRING) AS d,
  CAST(CAST(ts AS TIME) AS STRING) AS t,
  CAST(CAST(CAST(ts AS DATE) AS TIMESTAMP) AS STRING) AS midnight FROM src;
INSERT INTO src VALUES ('2031-04-05T06:07:08.090');
ASSERT VALUES dst (ts, d, t, midnight)
  VALUES ('2031-04-05T06:07:08.090', '2031-04-05', '06:07:08', '2031-04-05T00:00:00.000');
INSERT INTO src VALUES ('1969-12-31T23:59:00.500');
ASSERT VALUES dst (ts, d, t, midnight)
  VALUES ('1969-12-31T23:59:00.500', '1969-12-31', '23:59', '1969-12-31T00:00:00.000');

--@test: nested values to STRING
CREATE STREAM src (i INT) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(ARRAY[4, i] AS STRING) AS a,
  CAST(MAP('b' := 2, 'a' := i) AS STRING) AS m,
  CAST(STRUCT(a := i, b := 'x', c := ARRAY[1.50]) AS STRING) AS s FROM src;
INSERT INTO src VALUES (1);
ASSERT VALUES dst (a, m, s) VALUES ('[4, 1]', '{a=1, b=2}', 'Struct{A=1,B=x,C=[1.50]}');
INSERT INTO src VALUES (NULL);
ASSERT VALUES dst (a, m, s) VALUES ('[4, null]', '{a=null, b=2}', 'Struct{B=x,C=[1.50]}');

--@test: one bad item fails the cast of a collection
CREATE STREAM src (s STRING) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(ARRAY['1', s] AS ARRAY<INT>) AS a,
  CAST(MAP('k' := s) AS MAP<STRING, INT>) AS m FROM src;
INSERT INTO src VALUES ('2');
ASSERT VALUES dst (a, m) VALUES (ARRAY[1, 2], MAP('k' := 2));
INSERT INTO src VALUES ('two');
ASSERT VALUES dst (a, m) VALUES (NULL, NULL);

--@test: keys that become equal keep the last value
CREATE STREAM src (s STRING) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT
  CAST(CAST(MAP('1' := 'first', s := 'last') AS MAP<INT, STRING>) AS STRING) AS m FROM src;
INSERT INTO src VALUES ('01');
ASSERT VALUES dst (m) VALUES ('{1=last}');

--@test: a STRUCT is cast by field name
CREATE STREAM src (i INT) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT
  TO_JSON_STRING(CAST(STRUCT(a := i, b := i) AS STRUCT<b STRING, c INT>)) AS s FROM src;
INSERT INTO src VALUES (3);
ASSERT VALUES dst (s) VALUES ('{"B":"3","C":null}');

--@test: a number is not a BOOLEAN
--@expected.error: BOOLEAN
CREATE STREAM src (i INT) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(i AS BOOLEAN) FROM src;

--@test: a number is not a TIMESTAMP
--@expected.error: TIMESTAMP
CREATE STREAM src (b BIGINT) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(b AS TIMESTAMP) FROM src;

--@test: BYTES are not a STRING
--@expected.error: BYTES
CREATE STREAM src (b BYTES) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(b AS STRING) FROM src;

--@test: the items of an ARRAY must convert
--@expected.error: ARRAY<DATE>
CREATE STREAM src (a ARRAY<INT>) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(a AS ARRAY<DATE>) FROM src;
