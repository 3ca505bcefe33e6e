-- MEDIAN, PERCENTILE and APPROX_PERCENTILE.

CREATE STREAM input (k INT KEY, i INT, l BIGINT, d DOUBLE, n DECIMAL(30, 2), s STRING)
  WITH (kafka_topic='input', value_format='JSON');

--@test: a percentile lies between the closest ranks, and skips NULLs
CREATE TABLE output AS SELECT k, MEDIAN(i) AS median, PERCENTILE(i, 0.75) AS upper,
  PERCENTILE(i, 0) AS least, PERCENTILE(i, 1E0) AS most FROM input GROUP BY k;
INSERT INTO input (k, i) VALUES (1, NULL);
ASSERT VALUES output VALUES (1, NULL, NULL, NULL, NULL);
INSERT INTO input (k, i) VALUES (1, 40);
ASSERT VALUES output VALUES (1, 40E0, 40E0, 40E0, 40E0);
INSERT INTO input (k, i) VALUES (1, 10);
ASSERT VALUES output VALUES (1, 25E0, 32.5E0, 10E0, 40E0);
INSERT INTO input (k, i) VALUES (1, 90);
ASSERT VALUES output VALUES (1, 40E0, 65E0, 10E0, 90E0);
INSERT INTO input (k, i) VALUES (1, 20);
ASSERT VALUES output VALUES (1, 30E0, 52.5E0, 10E0, 90E0);
INSERT INTO input (k, i) VALUES (1, NULL);
ASSERT VALUES output VALUES (1, 30E0, 52.5E0, 10E0, 90E0);

--@test: every type of number gives a DOUBLE, and none overflows
CREATE TABLE output AS SELECT k, MEDIAN(l) AS l, MEDIAN(d) AS d, MEDIAN(n) AS n
  FROM input GROUP BY k;
ASSERT TABLE output (k INT PRIMARY KEY, l DOUBLE, d DOUBLE, n DOUBLE);
INSERT INTO input (k, l, d, n) VALUES (1, 9000000000000000000, -1.5E308, 1.25);
ASSERT VALUES output VALUES (1, 9E18, -1.5E308, 1.25E0);
INSERT INTO input (k, l, d, n) VALUES (1, -7000000000000000000, 1.5E308, 2000000000000000000000.00);
ASSERT VALUES output VALUES (1, 1E18, 0E0, 1E21);

--@test: NaN is the greatest value, and an infinity takes over what lies next to it
CREATE TABLE output AS SELECT k, CAST(MEDIAN(i / d) AS STRING) AS median,
  CAST(PERCENTILE(i / d, 1) AS STRING) AS most FROM input GROUP BY k;
INSERT INTO input (k, i, d) VALUES (1, 1, 1);
ASSERT VALUES output VALUES (1, '1.0', '1.0');
INSERT INTO input (k, i, d) VALUES (1, 1, 0);
ASSERT VALUES output VALUES (1, 'Infinity', 'Infinity');
INSERT INTO input (k, i, d) VALUES (1, 0, 0);
ASSERT VALUES output VALUES (1, 'Infinity', 'NaN');

--@test: APPROX_PERCENTILE rounds each value to 7 significant bits, whatever its sign
CREATE TABLE output AS SELECT k, APPROX_PERCENTILE(i, 0.5) AS median,
  APPROX_PERCENTILE(i, 0) AS least FROM input GROUP BY k;
INSERT INTO input (k, i) VALUES (1, NULL);
ASSERT VALUES output VALUES (1, NULL, NULL);
INSERT INTO input (k, i) VALUES (1, 5000);
ASSERT VALUES output VALUES (1, 4992E0, 4992E0);
INSERT INTO input (k, i) VALUES (1, 3);
ASSERT VALUES output VALUES (1, 2497.5E0, 3E0);
INSERT INTO input (k, i) VALUES (1, 1001);
ASSERT VALUES output VALUES (1, 1000E0, 3E0);
INSERT INTO input (k, i) VALUES (1, 0);
ASSERT VALUES output VALUES (1, 501.5E0, 0E0);
INSERT INTO input (k, i) VALUES (1, -1001);
ASSERT VALUES output VALUES (1, 3E0, -1000E0);

--@test: each tumbling window has its own values
CREATE TABLE output AS SELECT k, MEDIAN(i) AS exact, APPROX_PERCENTILE(i, 0.5) AS rough
  FROM input WINDOW TUMBLING (SIZE 10 MILLISECONDS, GRACE PERIOD 0 SECONDS)
  GROUP BY k;
INSERT INTO input (rowtime, k, i) VALUES (1, 1, 10);
INSERT INTO input (rowtime, k, i) VALUES (2, 1, 1001);
INSERT INTO input (rowtime, k, i) VALUES (3, 1, 10);
INSERT INTO input (rowtime, k, i) VALUES (11, 1, 40);
ASSERT VALUES output (windowstart, exact, rough) VALUES (0, 10E0, 10E0);
ASSERT VALUES output (windowstart, exact, rough) VALUES (0, 505.5E0, 505E0);
ASSERT VALUES output (windowstart, exact, rough) VALUES (0, 10E0, 10E0);
ASSERT VALUES output (windowstart, exact, rough) VALUES (10, 40E0, 40E0);

--@test: a record updates each of its hopping windows
CREATE TABLE output AS SELECT k, MEDIAN(i) AS exact, APPROX_PERCENTILE(i, 0.5) AS rough
  FROM input WINDOW HOPPING (SIZE 30 MILLISECONDS, ADVANCE BY 10 MILLISECONDS, GRACE PERIOD 0 SECONDS)
  GROUP BY k;
INSERT INTO input (rowtime, k, i) VALUES (1, 1, 10);
INSERT INTO input (rowtime, k, i) VALUES (11, 1, 1001);
ASSERT VALUES output (windowstart, exact, rough) VALUES (0, 10E0, 10E0);
ASSERT VALUES output (windowstart, exact, rough) VALUES (0, 505.5E0, 505E0);
ASSERT VALUES output (windowstart, exact, rough) VALUES (10, 1001E0, 1000E0);

--@test: final hopping windows merge their panes
CREATE TABLE output AS SELECT k, MEDIAN(i) AS exact, APPROX_PERCENTILE(i, 0.5) AS rough
  FROM input WINDOW HOPPING (SIZE 30 MILLISECONDS, ADVANCE BY 10 MILLISECONDS, GRACE PERIOD 0 SECONDS)
  GROUP BY k EMIT FINAL;
INSERT INTO input (rowtime, k, i) VALUES (1, 1, 10);
INSERT INTO input (rowtime, k, i) VALUES (11, 1, 20);
INSERT INTO input (rowtime, k, i) VALUES (12, 1, 10);
INSERT INTO input (rowtime, k, i) VALUES (21, 1, 1001);
INSERT INTO input (rowtime, k, i) VALUES (31, 1, 20);
INSERT INTO input (rowtime, k, i) VALUES (41, 1, 40);
INSERT INTO input (rowtime, k, i) VALUES (500, 2, 0);
ASSERT VALUES output (windowstart, exact, rough) VALUES (0, 15E0, 15E0);
ASSERT VALUES output (windowstart, exact, rough) VALUES (10, 20E0, 20E0);
ASSERT VALUES output (windowstart, exact, rough) VALUES (20, 40E0, 40E0);
ASSERT VALUES output (windowstart, exact, rough) VALUES (30, 30E0, 30E0);
ASSERT VALUES output (windowstart, exact, rough) VALUES (40, 40E0, 40E0);

--@test: sliding windows follow each record
CREATE TABLE output AS SELECT k, MEDIAN(i) AS exact, APPROX_PERCENTILE(i, 0.5) AS rough
  FROM input WINDOW SLIDING (SIZE 10 MILLISECONDS, GRACE PERIOD 0 SECONDS)
  GROUP BY k;
INSERT INTO input (rowtime, k, i) VALUES (30, 1, 10);
INSERT INTO input (rowtime, k, i) VALUES (40, 1, 1001);
ASSERT VALUES output (windowstart, exact, rough) VALUES (20, 10E0, 10E0);
ASSERT VALUES output (windowstart, exact, rough) VALUES (31, 1001E0, 1000E0);
ASSERT VALUES output (windowstart, exact, rough) VALUES (30, 505.5E0, 505E0);

--@test: final sliding windows drop the values that leave them
CREATE TABLE output AS SELECT k, MEDIAN(i) AS exact, APPROX_PERCENTILE(i, 0.5) AS rough
  FROM input WINDOW SLIDING (SIZE 10 MILLISECONDS, GRACE PERIOD 5 MILLISECONDS)
  GROUP BY k EMIT FINAL;
INSERT INTO input (rowtime, k, i) VALUES (34, 1, 1001);
INSERT INTO input (rowtime, k, i) VALUES (30, 1, 10);
INSERT INTO input (rowtime, k, i) VALUES (38, 1, 10);
INSERT INTO input (rowtime, k, i) VALUES (43, 1, 40);
INSERT INTO input (rowtime, k, i) VALUES (500, 2, 0);
ASSERT VALUES output (windowstart, exact, rough) VALUES (20, 10E0, 10E0);
ASSERT VALUES output (windowstart, exact, rough) VALUES (24, 505.5E0, 505E0);
ASSERT VALUES output (windowstart, exact, rough) VALUES (28, 10E0, 10E0);
ASSERT VALUES output (windowstart, exact, rough) VALUES (31, 505.5E0, 505E0);
ASSERT VALUES output (windowstart, exact, rough) VALUES (33, 40E0, 40E0);
ASSERT VALUES output (windowstart, exact, rough) VALUES (35, 25E0, 25E0);
ASSERT VALUES output (windowstart, exact, rough) VALUES (39, 40E0, 40E0);

--@test: sessions that meet pool their values
CREATE TABLE output AS SELECT k, MEDIAN(i) AS exact, APPROX_PERCENTILE(i, 0.5) AS rough
  FROM input WINDOW SESSION (10 MILLISECONDS, GRACE PERIOD 50 MILLISECONDS)
  GROUP BY k EMIT FINAL;
INSERT INTO input (rowtime, k, i) VALUES (40, 1, 10);
INSERT INTO input (rowtime, k, i) VALUES (41, 1, 1001);
INSERT INTO input (rowtime, k, i) VALUES (22, 1, 10);
INSERT INTO input (rowtime, k, i) VALUES (21, 1, 40);
INSERT INTO input (rowtime, k, i) VALUES (31, 1, 20);
INSERT INTO input (rowtime, k, i) VALUES (500, 2, 0);
ASSERT VALUES output (windowstart, exact, rough) VALUES (21, 20E0, 20E0);

--@test: a table's update takes back the old value
CREATE TABLE stock (id INT PRIMARY KEY, shelf INT, units INT)
  WITH (kafka_topic='stock', value_format='JSON');
CREATE TABLE output AS SELECT shelf, MEDIAN(units) AS exact, APPROX_PERCENTILE(units, 0.5) AS rough
  FROM stock GROUP BY shelf;
INSERT INTO stock VALUES (1, 7, 10);
ASSERT VALUES output VALUES (7, 10E0, 10E0);
INSERT INTO stock VALUES (2, 7, 1001);
ASSERT VALUES output VALUES (7, 505.5E0, 505E0);
INSERT INTO stock VALUES (2, 7, 20);
ASSERT VALUES output VALUES (7, 15E0, 15E0);
INSERT INTO stock VALUES (1, 8, 10);
ASSERT VALUES output VALUES (7, 20E0, 20E0);
ASSERT VALUES output VALUES (8, 10E0, 10E0);
INSERT INTO stock VALUES (2, 8, NULL);
ASSERT VALUES output VALUES (7, NULL, NULL);
ASSERT VALUES output VALUES (8, 10E0, 10E0);

--@test: a roll-up sees only the latest total of each key
CREATE TABLE totals AS SELECT k, SUM(i) AS total FROM input GROUP BY k;
CREATE TABLE output AS SELECT k % 2 AS parity, MEDIAN(total) AS median FROM totals GROUP BY k % 2;
INSERT INTO input (k, i) VALUES (1, 10);
ASSERT VALUES output VALUES (1, 10E0);
INSERT INTO input (k, i) VALUES (3, 20);
ASSERT VALUES output VALUES (1, 15E0);
INSERT INTO input (k, i) VALUES (1, 30);
ASSERT VALUES output VALUES (1, 30E0);

--@test: a percentage gets a hint
--@expected.error: the fraction of PERCENTILE must be from 0 to 1, not 99; for 99%, write 0.99
CREATE TABLE output AS SELECT k, PERCENTILE(i, 99) AS result FROM input GROUP BY k;

--@test: so does one with a point
--@expected.error: APPROX_PERCENTILE must be from 0 to 1, not 99.9; for 99.9%, write 0.999
CREATE TABLE output AS SELECT k, APPROX_PERCENTILE(i, 99.9) AS result FROM input GROUP BY k;

--@test: a negative fraction
--@expected.error: must be from 0 to 1, not -0.5
CREATE TABLE output AS SELECT k, PERCENTILE(i, -0.5) AS result FROM input GROUP BY k;

--@test: a fraction that varies
--@expected.error: argument 2 of PERCENTILE, fraction, must be a literal
CREATE TABLE output AS SELECT k, PERCENTILE(i, d) AS result FROM input GROUP BY k;

--@test: a NULL fraction
--@expected.error: must be a literal other than NULL
CREATE TABLE output AS SELECT k, PERCENTILE(i, NULL) AS result FROM input GROUP BY k;

--@test: no fraction
--@expected.error: PERCENTILE does not accept (INTEGER)
CREATE TABLE output AS SELECT k, PERCENTILE(i) AS result FROM input GROUP BY k;

--@test: a value that is no number
--@expected.error: MEDIAN does not accept (STRING)
CREATE TABLE output AS SELECT k, MEDIAN(s) AS result FROM input GROUP BY k;
