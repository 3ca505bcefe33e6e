-- COUNT(DISTINCT x).

CREATE STREAM input (k INT KEY, i INT, s STRING, n DECIMAL(30, 2), a ARRAY<INT>, m MAP<STRING, INT>)
  WITH (kafka_topic='input', value_format='JSON');

--@test: it skips repeats and NULLs, and is neither COUNT nor COUNT_DISTINCT
CREATE TABLE output AS SELECT k, COUNT(DISTINCT s) AS kinds, COUNT(s) AS present,
  COUNT_DISTINCT(s) AS estimate FROM input GROUP BY k;
INSERT INTO input (k, s) VALUES (1, NULL);
ASSERT VALUES output VALUES (1, 0, 0, 0);
INSERT INTO input (k, s) VALUES (1, 'a');
ASSERT VALUES output VALUES (1, 1, 1, 1);
INSERT INTO input (k, s) VALUES (1, 'b');
ASSERT VALUES output VALUES (1, 2, 2, 2);
INSERT INTO input (k, s) VALUES (1, 'a');
ASSERT VALUES output VALUES (1, 2, 3, 2);

--@test: it tells apart wide DECIMALs and nested values, but not the orders of a MAP
CREATE TABLE output AS SELECT k, COUNT(DISTINCT n) AS n, COUNT(DISTINCT a) AS a,
  COUNT(DISTINCT m) AS m, COUNT(DISTINCT STRUCT(x := i, y := s)) AS pairs FROM input GROUP BY k;
INSERT INTO input VALUES (1, 1, NULL, 900000000000000000000.01, ARRAY[1, 2], MAP('p' := 1, 'q' := 2));
ASSERT VALUES output VALUES (1, 1, 1, 1, 1);
INSERT INTO input VALUES (1, 1, 'a', 900000000000000000000.02, ARRAY[2, 1], MAP('q' := 2, 'p' := 1));
ASSERT VALUES output VALUES (1, 2, 2, 1, 2);
INSERT INTO input VALUES (1, 1, NULL, 900000000000000000000.01, ARRAY[1, 2], MAP('p' := 2));
ASSERT VALUES output VALUES (1, 2, 2, 2, 2);

--@test: it takes an expression, and stands in HAVING
CREATE TABLE output AS SELECT k, COUNT(i % 10) AS n FROM input GROUP BY k
  HAVING COUNT(DISTINCT i % 10) > 1;
INSERT INTO input (k, i) VALUES (1, 3);
INSERT INTO input (k, i) VALUES (1, 13);
INSERT INTO input (k, i) VALUES (1, 4);
ASSERT VALUES output VALUES (1, 3);

--@test: each tumbling window has its own values
CREATE TABLE output AS SELECT k, COUNT(DISTINCT i) AS kinds
  FROM input WINDOW TUMBLING (SIZE 10 MILLISECONDS, GRACE PERIOD 0 SECONDS)
  GROUP BY k;
INSERT INTO input (rowtime, k, i) VALUES (1, 1, 10);
INSERT INTO input (rowtime, k, i) VALUES (2, 1, 1001);
INSERT INTO input (rowtime, k, i) VALUES (3, 1, 10);
INSERT INTO input (rowtime, k, i) VALUES (11, 1, 40);
ASSERT VALUES output (windowstart, kinds) VALUES (0, 1);
ASSERT VALUES output (windowstart, kinds) VALUES (0, 2);
ASSERT VALUES output (windowstart, kinds) VALUES (0, 2);
ASSERT VALUES output (windowstart, kinds) VALUES (10, 1);

--@test: a record updates each of its hopping windows
CREATE TABLE output AS SELECT k, COUNT(DISTINCT i) AS kinds
  FROM input WINDOW HOPPING (SIZE 30 MILLISECONDS, ADVANCE BY 10 MILLISECONDS, GRACE PERIOD 0 SECONDS)
  GROUP BY k;
INSERT INTO input (rowtime, k, i) VALUES (1, 1, 10);
INSERT INTO input (rowtime, k, i) VALUES (11, 1, 1001);
ASSERT VALUES output (windowstart, kinds) VALUES (0, 1);
ASSERT VALUES output (windowstart, kinds) VALUES (0, 2);
ASSERT VALUES output (windowstart, kinds) VALUES (10, 1);

--@test: final hopping windows merge their panes
CREATE TABLE output AS SELECT k, COUNT(DISTINCT i) AS kinds
  FROM input WINDOW HOPPING (SIZE 30 MILLISECONDS, ADVANCE BY 10 MILLISECONDS, GRACE PERIOD 0 SECONDS)
  GROUP BY k EMIT FINAL;
INSERT INTO input (rowtime, k, i) VALUES (1, 1, 10);
INSERT INTO input (rowtime, k, i) VALUES (11, 1, 20);
INSERT INTO input (rowtime, k, i) VALUES (12, 1, 10);
INSERT INTO input (rowtime, k, i) VALUES (21, 1, 1001);
INSERT INTO input (rowtime, k, i) VALUES (31, 1, 20);
INSERT INTO input (rowtime, k, i) VALUES (41, 1, 40);
INSERT INTO input (rowtime, k, i) VALUES (500, 2, 0);
ASSERT VALUES output (windowstart, kinds) VALUES (0, 3);
ASSERT VALUES output (windowstart, kinds) VALUES (10, 3);
ASSERT VALUES output (windowstart, kinds) VALUES (20, 3);
ASSERT VALUES output (windowstart, kinds) VALUES (30, 2);
ASSERT VALUES output (windowstart, kinds) VALUES (40, 1);

--@test: sliding windows follow each record
CREATE TABLE output AS SELECT k, COUNT(DISTINCT i) AS kinds
  FROM input WINDOW SLIDING (SIZE 10 MILLISECONDS, GRACE PERIOD 0 SECONDS)
  GROUP BY k;
INSERT INTO input (rowtime, k, i) VALUES (30, 1, 10);
INSERT INTO input (rowtime, k, i) VALUES (40, 1, 1001);
ASSERT VALUES output (windowstart, kinds) VALUES (20, 1);
ASSERT VALUES output (windowstart, kinds) VALUES (31, 1);
ASSERT VALUES output (windowstart, kinds) VALUES (30, 2);

--@test: final sliding windows drop the values that leave them
CREATE TABLE output AS SELECT k, COUNT(DISTINCT i) AS kinds
  FROM input WINDOW SLIDING (SIZE 10 MILLISECONDS, GRACE PERIOD 5 MILLISECONDS)
  GROUP BY k EMIT FINAL;
INSERT INTO input (rowtime, k, i) VALUES (34, 1, 1001);
INSERT INTO input (rowtime, k, i) VALUES (30, 1, 10);
INSERT INTO input (rowtime, k, i) VALUES (38, 1, 10);
INSERT INTO input (rowtime, k, i) VALUES (43, 1, 40);
INSERT INTO input (rowtime, k, i) VALUES (500, 2, 0);
ASSERT VALUES output (windowstart, kinds) VALUES (20, 1);
ASSERT VALUES output (windowstart, kinds) VALUES (24, 2);
ASSERT VALUES output (windowstart, kinds) VALUES (28, 2);
ASSERT VALUES output (windowstart, kinds) VALUES (31, 2);
ASSERT VALUES output (windowstart, kinds) VALUES (33, 3);
ASSERT VALUES output (windowstart, kinds) VALUES (35, 2);
ASSERT VALUES output (windowstart, kinds) VALUES (39, 1);

--@test: sessions that meet pool their values
CREATE TABLE output AS SELECT k, COUNT(DISTINCT i) AS kinds
  FROM input WINDOW SESSION (10 MILLISECONDS, GRACE PERIOD 50 MILLISECONDS)
  GROUP BY k EMIT FINAL;
INSERT INTO input (rowtime, k, i) VALUES (40, 1, 10);
INSERT INTO input (rowtime, k, i) VALUES (41, 1, 1001);
INSERT INTO input (rowtime, k, i) VALUES (22, 1, 10);
INSERT INTO input (rowtime, k, i) VALUES (21, 1, 40);
INSERT INTO input (rowtime, k, i) VALUES (31, 1, 20);
INSERT INTO input (rowtime, k, i) VALUES (500, 2, 0);
ASSERT VALUES output (windowstart, kinds) VALUES (21, 4);

--@test: over a table, a value counts until its last row has changed
CREATE TABLE stock (id INT PRIMARY KEY, shelf INT, item STRING)
  WITH (kafka_topic='stock', value_format='JSON');
CREATE TABLE output AS SELECT shelf, COUNT(DISTINCT item) AS kinds FROM stock GROUP BY shelf;
INSERT INTO stock VALUES (1, 7, 'nut');
ASSERT VALUES output VALUES (7, 1);
INSERT INTO stock VALUES (2, 7, 'nut');
ASSERT VALUES output VALUES (7, 1);
INSERT INTO stock VALUES (1, 7, 'bolt');
ASSERT VALUES output VALUES (7, 2);
INSERT INTO stock VALUES (2, 7, NULL);
ASSERT VALUES output VALUES (7, 1);
INSERT INTO stock VALUES (2, 8, 'nut');
ASSERT VALUES output VALUES (7, 1);
ASSERT VALUES output VALUES (8, 1);

--@test: no other aggregate takes DISTINCT
--@expected.error: only COUNT takes DISTINCT
CREATE TABLE output AS SELECT k, SUM(DISTINCT i) AS result FROM input GROUP BY k;

--@test: nor does a scalar function
--@expected.error: only COUNT takes DISTINCT
CREATE TABLE output AS SELECT k, MAX(ABS(DISTINCT i)) AS result FROM input GROUP BY k;

--@test: it takes one argument
--@expected.error: COUNT does not accept (DISTINCT INTEGER, STRING)
CREATE TABLE output AS SELECT k, COUNT(DISTINCT i, s) AS result FROM input GROUP BY k;

--@test: it takes no star
--@expected.error: expected an expression
CREATE TABLE output AS SELECT k, COUNT(DISTINCT *) AS result FROM input GROUP BY k;

--@test: a message shows the call as it was written
--@expected.error: COUNT(DISTINCT I)
CREATE TABLE output AS SELECT k, COUNT(DISTINCT i)->x AS result FROM input GROUP BY k;
