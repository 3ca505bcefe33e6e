-- DECIMAL arithmetic, which never rounds. A cast to STRING shows the scale of a result.

--@test: sums and products have room for any operands
CREATE STREAM src (a DECIMAL(4, 2), b DECIMAL(3, 1)) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(a + b AS STRING) AS plus, CAST(a - b AS STRING) AS minus,
  CAST(a * b AS STRING) AS times, CAST(-a AS STRING) AS negated FROM src;
INSERT INTO src VALUES (99.99, 99.9);
ASSERT VALUES dst (plus, minus, times, negated) VALUES ('199.89', '0.09', '9989.001', '-99.99');
INSERT INTO src VALUES (-0.05, 0.1);
ASSERT VALUES dst (plus, minus, times, negated) VALUES ('0.05', '-0.15', '-0.005', '0.05');
INSERT INTO src VALUES (NULL, 1.0);
ASSERT VALUES dst (plus, minus, times, negated) VALUES (NULL, NULL, NULL, NULL);

--@test: a quotient is exact or NULL, and a remainder has the sign of the dividend
CREATE STREAM src (a DECIMAL(2, 1), b DECIMAL(2, 1)) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(a / b AS STRING) AS quotient,
  CAST(a % b AS STRING) AS remainder FROM src;
INSERT INTO src VALUES (1.0, 4.0);
ASSERT VALUES dst (quotient, remainder) VALUES ('0.250000', '1.0');
INSERT INTO src VALUES (-7.5, 2.0);
ASSERT VALUES dst (quotient, remainder) VALUES ('-3.750000', '-1.5');
INSERT INTO src VALUES (1.0, -0.3);
ASSERT VALUES dst (quotient, remainder) VALUES (NULL, '0.1');
INSERT INTO src VALUES (1.0, 0.0);
ASSERT VALUES dst (quotient, remainder) VALUES (NULL, NULL);

--@test: an integer becomes a DECIMAL, and a DECIMAL a DOUBLE
CREATE STREAM src (n DECIMAL(3, 2), b BIGINT, d DOUBLE)
  WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(n * b AS STRING) AS exact, CAST(n + d AS STRING) AS rough FROM src;
INSERT INTO src VALUES (0.10, 9223372036854775807, 0.2);
ASSERT VALUES dst (exact, rough) VALUES ('922337203685477580.70', '0.30000000000000004');

--@test: arithmetic goes beyond 128 bits
CREATE STREAM src (a DECIMAL(31, 0)) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(a * a AS STRING) AS square,
  CAST(a * a / a = a AS STRING) AS undone, CAST(a * a % 1000 AS STRING) AS tail FROM src;
INSERT INTO src VALUES (1000000000000000000000000000001.0);
ASSERT VALUES dst (square, undone, tail)
  VALUES ('1000000000000000000000000000002000000000000000000000000000001', 'true', '1');

--@test: comparison ignores the scale
CREATE STREAM src (a DECIMAL(3, 1), b DECIMAL(40, 30))
  WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT a = b AS same, a < b AS below FROM src;
INSERT INTO src VALUES (1.5, 1.500);
ASSERT VALUES dst (same, below) VALUES (TRUE, FALSE);
INSERT INTO src VALUES (1.5, 1.500000000000000000000000000001);
ASSERT VALUES dst (same, below) VALUES (FALSE, TRUE);
INSERT INTO src VALUES (-1.5, -2);
ASSERT VALUES dst (same, below) VALUES (FALSE, FALSE);

--@test: a key and a sum do not depend on the scale that GREATEST leaves
CREATE STREAM src (a DECIMAL(5, 1), b DECIMAL(4, 3)) WITH (kafka_topic='src', value_format='JSON');
CREATE TABLE dst WITH (key_format='JSON') AS SELECT GREATEST(a, b) AS high, COUNT(*) AS n,
  CAST(SUM(GREATEST(a, b)) AS STRING) AS total FROM src
  WINDOW TUMBLING (SIZE 1 SECOND, GRACE PERIOD 0 SECONDS) GROUP BY GREATEST(a, b) EMIT FINAL;
INSERT INTO src (rowtime, a, b) VALUES (0, 1.5, 0);
INSERT INTO src (rowtime, a, b) VALUES (1, 0, 1.500);
INSERT INTO src (rowtime, a, b) VALUES (1000, 0, 0);
ASSERT VALUES dst (high, n, total) VALUES (1.500, 2, '3.000');
