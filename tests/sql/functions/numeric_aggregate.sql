-- The aggregates that count and sum.

--@test: COUNT counts rows, or values that are not NULL, by key
CREATE STREAM input (k INT KEY, v STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, COUNT(*) AS star, COUNT() AS bare, COUNT(v) AS present
  FROM input GROUP BY k;
INSERT INTO input (k, v) VALUES (1, 'a');
ASSERT VALUES output (k, star, bare, present) VALUES (1, 1, 1, 1);
INSERT INTO input (k, v) VALUES (2, NULL);
ASSERT VALUES output (k, star, bare, present) VALUES (2, 1, 1, 0);
INSERT INTO input (k, v) VALUES (1, NULL);
ASSERT VALUES output (k, star, bare, present) VALUES (1, 2, 2, 1);

--@test: COUNT_DISTINCT skips repeats and NULLs, of any type
CREATE STREAM input (k INT KEY, v STRING, a ARRAY<INT>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, COUNT_DISTINCT(v) AS texts, COUNT_DISTINCT(a) AS arrays
  FROM input GROUP BY k;
INSERT INTO input (k, v, a) VALUES (1, NULL, ARRAY[1, 2]);
ASSERT VALUES output (k, texts, arrays) VALUES (1, 0, 1);
INSERT INTO input (k, v, a) VALUES (1, '', ARRAY[2, 1]);
ASSERT VALUES output (k, texts, arrays) VALUES (1, 1, 2);
INSERT INTO input (k, v, a) VALUES (1, '', ARRAY[1, 2]);
ASSERT VALUES output (k, texts, arrays) VALUES (1, 1, 2);

--@test: SUM starts at zero and keeps its type
CREATE STREAM input (k INT KEY, i INT, d DOUBLE, n DECIMAL(5, 2))
  WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, SUM(i) AS i, SUM(d) AS d, SUM(n) AS n FROM input GROUP BY k;
INSERT INTO input (k, i, d, n) VALUES (1, NULL, NULL, NULL);
ASSERT VALUES output (k, i, d, n) VALUES (1, 0, 0E0, 0.00);
INSERT INTO input (k, i, d, n) VALUES (1, 4, 0.5, 1.25);
ASSERT VALUES output (k, i, d, n) VALUES (1, 4, 5E-1, 1.25);
INSERT INTO input (k, i, d, n) VALUES (1, -9, 0.25, -3.50);
ASSERT VALUES output (k, i, d, n) VALUES (1, -5, 75E-2, -2.25);

--@test: an integer SUM wraps, and so does the sum inside AVG
CREATE STREAM input (k INT KEY, i INT) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, SUM(i) AS narrow, SUM(CAST(i AS BIGINT)) AS wide, AVG(i) AS mean
  FROM input GROUP BY k;
INSERT INTO input (k, i) VALUES (1, 2147483647);
ASSERT VALUES output (k, narrow, wide, mean) VALUES (1, 2147483647, 2147483647, 2147483647E0);
INSERT INTO input (k, i) VALUES (1, 1);
ASSERT VALUES output (k, narrow, wide, mean) VALUES (1, -2147483648, 2147483648, -1073741824E0);

--@test: a DECIMAL SUM is exact past 64 bits
CREATE STREAM input (k INT KEY, n DECIMAL(30, 2)) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, SUM(n) AS total FROM input GROUP BY k;
INSERT INTO input (k, n) VALUES (1, 90000000000000000.01);
ASSERT VALUES output (k, total) VALUES (1, 90000000000000000.01);
INSERT INTO input (k, n) VALUES (1, 90000000000000000.01);
ASSERT VALUES output (k, total) VALUES (1, 180000000000000000.02);
INSERT INTO input (k, n) VALUES (1, -180000000000000000.00);
ASSERT VALUES output (k, total) VALUES (1, 0.02);

--@test: a DECIMAL SUM that overflows says what to do
--@expected.error: CAST its argument to a wider DECIMAL, such as DECIMAL(13, 1)
CREATE STREAM input (k INT KEY, n DECIMAL(3, 1)) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, SUM(n) AS total FROM input GROUP BY k;
INSERT INTO input (k, n) VALUES (1, 99.9);
INSERT INTO input (k, n) VALUES (1, 0.1);

--@test: SUM_LIST skips NULL arrays and NULL items
CREATE STREAM input (k INT KEY, i ARRAY<INT>, d ARRAY<DOUBLE>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, SUM_LIST(i) AS i, SUM_LIST(d) AS d FROM input GROUP BY k;
INSERT INTO input (k, i, d) VALUES (1, NULL, NULL);
ASSERT VALUES output (k, i, d) VALUES (1, 0, 0E0);
INSERT INTO input (k, i, d) VALUES (1, ARRAY[3, NULL, 4], ARRAY[5E-1, NULL]);
ASSERT VALUES output (k, i, d) VALUES (1, 7, 5E-1);
INSERT INTO input (k, i, d) VALUES (1, ARRAY[-1], ARRAY[1E0, 2E0]);
ASSERT VALUES output (k, i, d) VALUES (1, 6, 35E-1);

--@test: AVG is zero without values, and skips NULLs
CREATE STREAM input (k INT KEY, i BIGINT, d DOUBLE) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, AVG(i) AS i, AVG(d) AS d FROM input GROUP BY k;
INSERT INTO input (k, i, d) VALUES (1, NULL, NULL);
ASSERT VALUES output (k, i, d) VALUES (1, 0E0, 0E0);
INSERT INTO input (k, i, d) VALUES (1, 3, 0.5);
ASSERT VALUES output (k, i, d) VALUES (1, 3E0, 5E-1);
INSERT INTO input (k, i, d) VALUES (1, 4, NULL);
ASSERT VALUES output (k, i, d) VALUES (1, 35E-1, 5E-1);

--@test: an aggregate casts nothing unasked
--@expected.error: AVG does not accept (DECIMAL(3, 1))
CREATE STREAM input (k INT KEY, n DECIMAL(3, 1)) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, AVG(n) AS mean FROM input GROUP BY k;

--@test: STDDEV_SAMP is the square of STDDEV_SAMPLE
CREATE STREAM input (k INT KEY, v DOUBLE) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, STDDEV_SAMPLE(v) AS deviation, STDDEV_SAMP(v) AS variance
  FROM input GROUP BY k;
INSERT INTO input (k, v) VALUES (1, 5);
ASSERT VALUES output (k, deviation, variance) VALUES (1, 0E0, 0E0);
INSERT INTO input (k, v) VALUES (1, 11);
ASSERT VALUES output (k, deviation, variance) VALUES (1, 4242640687119285E-15, 18E0);
INSERT INTO input (k, v) VALUES (1, NULL);
ASSERT VALUES output (k, deviation, variance) VALUES (1, 4242640687119285E-15, 18E0);
INSERT INTO input (k, v) VALUES (1, 8);
ASSERT VALUES output (k, deviation, variance) VALUES (1, 3E0, 9E0);

--@test: the spread of large integers that are close is exact
CREATE STREAM input (k INT KEY, v BIGINT) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, STDDEV_SAMP(v) AS variance FROM input GROUP BY k;
INSERT INTO input (k, v) VALUES (1, 9000000000000000001);
ASSERT VALUES output (k, variance) VALUES (1, 0E0);
INSERT INTO input (k, v) VALUES (1, 9000000000000000003);
ASSERT VALUES output (k, variance) VALUES (1, 2E0);

--@test: CORRELATION skips a pair with a NULL, and is NaN until it is defined
CREATE STREAM input (k INT KEY, x INT, y INT) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, CAST(CORRELATION(x, y) AS STRING) AS r FROM input GROUP BY k;
INSERT INTO input (k, x, y) VALUES (1, 1, 1);
ASSERT VALUES output (k, r) VALUES (1, 'NaN');
INSERT INTO input (k, x, y) VALUES (1, 2, 3);
ASSERT VALUES output (k, r) VALUES (1, '1.0');
INSERT INTO input (k, x, y) VALUES (1, 50, NULL);
ASSERT VALUES output (k, r) VALUES (1, '1.0');
INSERT INTO input (k, x, y) VALUES (1, 3, 2);
ASSERT VALUES output (k, r) VALUES (1, '0.5');

--@test: a row that leaves its group is taken back
CREATE TABLE input (id INT PRIMARY KEY, k INT, v INT)
  WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, COUNT(*) AS n, SUM(v) AS total, AVG(v) AS mean,
  STDDEV_SAMP(v) AS variance
  FROM input GROUP BY k;
INSERT INTO input (id, k, v) VALUES (10, 1, 2);
ASSERT VALUES output (k, n, total, mean, variance) VALUES (1, 1, 2, 2E0, 0E0);
INSERT INTO input (id, k, v) VALUES (11, 1, 6);
ASSERT VALUES output (k, n, total, mean, variance) VALUES (1, 2, 8, 4E0, 8E0);
INSERT INTO input (id, k, v) VALUES (10, 2, 5);
ASSERT VALUES output (k, n, total, mean, variance) VALUES (1, 1, 6, 6E0, 0E0);
ASSERT VALUES output (k, n, total, mean, variance) VALUES (2, 1, 5, 5E0, 0E0);

--@test: each tumbling window starts empty
CREATE STREAM input (k INT KEY, v INT) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, COUNT_DISTINCT(v) AS n, SUM(v) AS total
  FROM input WINDOW TUMBLING (SIZE 1 SECOND) GROUP BY k;
INSERT INTO input (rowtime, k, v) VALUES (0, 1, 4);
ASSERT VALUES output (k, n, total) VALUES (1, 1, 4);
INSERT INTO input (rowtime, k, v) VALUES (999, 1, 5);
ASSERT VALUES output (k, n, total) VALUES (1, 2, 9);
INSERT INTO input (rowtime, k, v) VALUES (1000, 1, 4);
ASSERT VALUES output (k, n, total) VALUES (1, 1, 4);

--@test: a hopping window merges its panes
CREATE STREAM input (k INT KEY, v INT) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, COUNT_DISTINCT(v) AS n, SUM(v) AS total, AVG(v) AS mean,
  STDDEV_SAMP(v) AS variance
  FROM input WINDOW HOPPING (SIZE 2 SECONDS, ADVANCE BY 1 SECOND, GRACE PERIOD 0 SECONDS)
  GROUP BY k EMIT FINAL;
INSERT INTO input (rowtime, k, v) VALUES (1500, 1, 1);
INSERT INTO input (rowtime, k, v) VALUES (500, 1, 1);
INSERT INTO input (rowtime, k, v) VALUES (1600, 1, 4);
INSERT INTO input (rowtime, k, v) VALUES (3000, 1, 0);
ASSERT VALUES output (k, n, total, mean, variance) VALUES (1, 2, 6, 2E0, 3E0);
ASSERT VALUES output (k, n, total, mean, variance) VALUES (1, 2, 5, 25E-1, 45E-1);

--@test: a row between two sessions adds them up
CREATE STREAM input (k INT KEY, v INT) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, COUNT(v) AS n, SUM(v) AS total, STDDEV_SAMP(v) AS variance
  FROM input WINDOW SESSION (1 SECOND) GROUP BY k;
INSERT INTO input (rowtime, k, v) VALUES (0, 1, 2);
ASSERT VALUES output (k, n, total, variance) VALUES (1, 1, 2, 0E0);
INSERT INTO input (rowtime, k, v) VALUES (2000, 1, 6);
ASSERT VALUES output (k, n, total, variance) VALUES (1, 1, 6, 0E0);
INSERT INTO input (rowtime, k, v) VALUES (1000, 1, 4);
ASSERT NULL VALUES output (k) KEY (1);
ASSERT NULL VALUES output (k) KEY (1);
ASSERT VALUES output (k, n, total, variance) VALUES (1, 3, 12, 4E0);
