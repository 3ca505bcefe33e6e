-- The aggregates that choose or collect values.

--@test: MIN and MAX are NULL until a value arrives
CREATE STREAM input (k INT KEY, i BIGINT, d DOUBLE) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, MIN(i) AS i_min, MAX(i) AS i_max, MIN(d) AS d_min, MAX(d) AS d_max
  FROM input GROUP BY k;
INSERT INTO input (k, i, d) VALUES (1, NULL, NULL);
ASSERT VALUES output (k, i_min, i_max, d_min, d_max) VALUES (1, NULL, NULL, NULL, NULL);
INSERT INTO input (k, i, d) VALUES (1, -9223372036854775808, -2.5);
ASSERT VALUES output (k, i_min, i_max, d_min, d_max)
  VALUES (1, -9223372036854775808, -9223372036854775808, -25E-1, -25E-1);
INSERT INTO input (k, i, d) VALUES (1, 3, -7);
ASSERT VALUES output (k, i_min, i_max, d_min, d_max)
  VALUES (1, -9223372036854775808, 3, -7E0, -25E-1);

--@test: MIN and MAX order strings, decimals and dates
CREATE STREAM input (k INT KEY, s STRING, n DECIMAL(3, 1), day DATE)
  WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, MIN(s) AS s, MAX(n) AS n, MAX(day) AS day FROM input GROUP BY k;
INSERT INTO input (k, s, n, day) VALUES (1, 'pear', -1.5, '2031-04-05');
ASSERT VALUES output (k, s, n, day) VALUES (1, 'pear', -1.5, '2031-04-05');
INSERT INTO input (k, s, n, day) VALUES (1, 'Quince', NULL, '1960-01-01');
ASSERT VALUES output (k, s, n, day) VALUES (1, 'Quince', -1.5, '2031-04-05');
INSERT INTO input (k, s, n, day) VALUES (1, NULL, 0.5, NULL);
ASSERT VALUES output (k, s, n, day) VALUES (1, 'Quince', 0.5, '2031-04-05');

--@test: BOOLEAN has no order
--@expected.error: MAX does not accept (BOOLEAN)
CREATE STREAM input (k INT KEY, v BOOLEAN) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, MAX(v) AS most FROM input GROUP BY k;

--@test: MAX cannot take a row back, so it refuses a table
--@expected.error: MAX
CREATE TABLE input (id INT PRIMARY KEY, k INT, v INT)
  WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, MAX(v) AS most FROM input GROUP BY k;

--@test: EARLIEST_BY_OFFSET skips NULLs unless told not to
CREATE STREAM input (k INT KEY, v STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, EARLIEST_BY_OFFSET(v) AS skipping,
  EARLIEST_BY_OFFSET(v, FALSE) AS keeping, EARLIEST_BY_OFFSET(v, 2, FALSE) AS two
  FROM input GROUP BY k;
INSERT INTO input (k, v) VALUES (1, NULL);
ASSERT VALUES output (k, skipping, keeping, two)
  VALUES (1, NULL, NULL, ARRAY[CAST(NULL AS STRING)]);
INSERT INTO input (k, v) VALUES (1, 'a');
ASSERT VALUES output (k, skipping, keeping, two) VALUES (1, 'a', NULL, ARRAY[NULL, 'a']);
INSERT INTO input (k, v) VALUES (1, 'b');
ASSERT VALUES output (k, skipping, keeping, two) VALUES (1, 'a', NULL, ARRAY[NULL, 'a']);

--@test: LATEST_BY_OFFSET skips NULLs unless told not to
CREATE STREAM input (k INT KEY, v STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, LATEST_BY_OFFSET(v) AS skipping,
  LATEST_BY_OFFSET(v, FALSE) AS keeping, LATEST_BY_OFFSET(v, 2) AS two
  FROM input GROUP BY k;
INSERT INTO input (k, v) VALUES (1, 'a');
ASSERT VALUES output (k, skipping, keeping, two) VALUES (1, 'a', 'a', ARRAY['a']);
INSERT INTO input (k, v) VALUES (1, NULL);
ASSERT VALUES output (k, skipping, keeping, two) VALUES (1, 'a', NULL, ARRAY['a']);
INSERT INTO input (k, v) VALUES (1, 'a longer one');
ASSERT VALUES output (k, skipping, keeping, two)
  VALUES (1, 'a longer one', 'a longer one', ARRAY['a', 'a longer one']);
INSERT INTO input (k, v) VALUES (1, '');
ASSERT VALUES output (k, skipping, keeping, two) VALUES (1, '', '', ARRAY['a longer one', '']);

--@test: a count must be a literal
--@expected.error: argument 2 of TOPK, count, must be a literal
CREATE STREAM input (k INT KEY, v INT) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, TOPK(v, v) AS top FROM input GROUP BY k;

--@test: a count must be positive
--@expected.error: the count of LATEST_BY_OFFSET must be at least 1, not 0
CREATE STREAM input (k INT KEY, v INT) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, LATEST_BY_OFFSET(v, 0) AS recent FROM input GROUP BY k;

--@test: TOPK keeps repeats and TOPKDISTINCT does not
CREATE STREAM input (k INT KEY, v INT) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, TOPK(v, 2) AS top, TOPKDISTINCT(v, 2) AS apart
  FROM input GROUP BY k;
INSERT INTO input (k, v) VALUES (1, 5);
ASSERT VALUES output (k, top, apart) VALUES (1, ARRAY[5], ARRAY[5]);
INSERT INTO input (k, v) VALUES (1, NULL);
ASSERT VALUES output (k, top, apart) VALUES (1, ARRAY[5], ARRAY[5]);
INSERT INTO input (k, v) VALUES (1, 5);
ASSERT VALUES output (k, top, apart) VALUES (1, ARRAY[5, 5], ARRAY[5]);
INSERT INTO input (k, v) VALUES (1, 2);
ASSERT VALUES output (k, top, apart) VALUES (1, ARRAY[5, 5], ARRAY[5, 2]);
INSERT INTO input (k, v) VALUES (1, 8);
ASSERT VALUES output (k, top, apart) VALUES (1, ARRAY[8, 5], ARRAY[8, 5]);

--@test: TOPK carries other columns, and the earlier row wins a tie
CREATE STREAM input (k INT KEY, v INT, who STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, TOPK(v, who, 1)[1]->`sort_col` AS best,
  TOPK(v, who, 1)[1]->`col0` AS who
  FROM input GROUP BY k;
INSERT INTO input (k, v, who) VALUES (1, 5, 'ann');
ASSERT VALUES output (k, best, who) VALUES (1, 5, 'ann');
INSERT INTO input (k, v, who) VALUES (1, 5, 'bo');
ASSERT VALUES output (k, best, who) VALUES (1, 5, 'ann');
INSERT INTO input (k, v, who) VALUES (1, 6, NULL);
ASSERT VALUES output (k, best, who) VALUES (1, 6, NULL);

--@test: COLLECT_LIST and COLLECT_SET keep NULLs and the order of arrival
CREATE STREAM input (k INT KEY, v INT) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, COLLECT_LIST(v) AS every, COLLECT_SET(v) AS apart
  FROM input GROUP BY k;
INSERT INTO input (k, v) VALUES (1, 9);
ASSERT VALUES output (k, every, apart) VALUES (1, ARRAY[9], ARRAY[9]);
INSERT INTO input (k, v) VALUES (1, NULL);
ASSERT VALUES output (k, every, apart) VALUES (1, ARRAY[9, NULL], ARRAY[9, NULL]);
INSERT INTO input (k, v) VALUES (1, 9);
ASSERT VALUES output (k, every, apart) VALUES (1, ARRAY[9, NULL, 9], ARRAY[9, NULL]);

--@test: at its limit a collection ignores new items
SET 'ksql.functions.collect_list.limit'='2';
SET 'ksql.functions.collect_set.limit'='1';
CREATE STREAM input (k INT KEY, v INT) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, COLLECT_LIST(v) AS every, COLLECT_SET(v) AS apart
  FROM input GROUP BY k;
INSERT INTO input (k, v) VALUES (1, 9);
ASSERT VALUES output (k, every, apart) VALUES (1, ARRAY[9], ARRAY[9]);
INSERT INTO input (k, v) VALUES (1, 8);
ASSERT VALUES output (k, every, apart) VALUES (1, ARRAY[9, 8], ARRAY[9]);
INSERT INTO input (k, v) VALUES (1, 7);
ASSERT VALUES output (k, every, apart) VALUES (1, ARRAY[9, 8], ARRAY[9]);

--@test: HISTOGRAM counts NULL as a key
CREATE STREAM input (k INT KEY, v STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, HISTOGRAM(v)['a'] AS a,
  ARRAY_LENGTH(MAP_VALUES(HISTOGRAM(v))) AS entries
  FROM input GROUP BY k;
INSERT INTO input (k, v) VALUES (1, 'a');
ASSERT VALUES output (k, a, entries) VALUES (1, 1, 1);
INSERT INTO input (k, v) VALUES (1, NULL);
ASSERT VALUES output (k, a, entries) VALUES (1, 1, 2);
INSERT INTO input (k, v) VALUES (1, 'a');
ASSERT VALUES output (k, a, entries) VALUES (1, 2, 2);

--@test: ATTR is NULL once the values differ, even by a NULL
CREATE STREAM input (k INT KEY, v STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, ATTR(v) AS shared FROM input GROUP BY k;
INSERT INTO input (k, v) VALUES (1, 'a');
ASSERT VALUES output (k, shared) VALUES (1, 'a');
INSERT INTO input (k, v) VALUES (1, 'a');
ASSERT VALUES output (k, shared) VALUES (1, 'a');
INSERT INTO input (k, v) VALUES (1, NULL);
ASSERT VALUES output (k, shared) VALUES (1, NULL);

--@test: a row that leaves its group is taken back
CREATE TABLE input (id INT PRIMARY KEY, k INT, v STRING)
  WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, COLLECT_LIST(v) AS every, HISTOGRAM(v) AS counts, ATTR(v) AS shared
  FROM input GROUP BY k;
INSERT INTO input (id, k, v) VALUES (10, 1, 'a');
ASSERT VALUES output (k, every, counts, shared) VALUES (1, ARRAY['a'], MAP('a' := 1), 'a');
INSERT INTO input (id, k, v) VALUES (11, 1, 'b');
ASSERT VALUES output (k, every, counts, shared)
  VALUES (1, ARRAY['a', 'b'], MAP('a' := 1, 'b' := 1), NULL);
INSERT INTO input (id, k, v) VALUES (12, 1, 'a');
ASSERT VALUES output (k, every, counts, shared)
  VALUES (1, ARRAY['a', 'b', 'a'], MAP('a' := 2, 'b' := 1), NULL);
-- The list loses its last equal item, whichever row brought it.
INSERT INTO input (id, k, v) VALUES (10, 2, 'a');
ASSERT VALUES output (k, every, counts, shared)
  VALUES (1, ARRAY['a', 'b'], MAP('a' := 1, 'b' := 1), NULL);
ASSERT VALUES output (k, every, counts, shared) VALUES (2, ARRAY['a'], MAP('a' := 1), 'a');
INSERT INTO input (id, k, v) VALUES (12, 2, 'a');
ASSERT VALUES output (k, every, counts, shared) VALUES (1, ARRAY['b'], MAP('b' := 1), 'b');
ASSERT VALUES output (k, every, counts, shared) VALUES (2, ARRAY['a', 'a'], MAP('a' := 2), 'a');

--@test: in a tumbling window, arrival counts and not time
CREATE STREAM input (k INT KEY, v STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, EARLIEST_BY_OFFSET(v) AS oldest, LATEST_BY_OFFSET(v) AS newest
  FROM input WINDOW TUMBLING (SIZE 1 SECOND) GROUP BY k;
INSERT INTO input (rowtime, k, v) VALUES (900, 1, 'a');
ASSERT VALUES output (k, oldest, newest) VALUES (1, 'a', 'a');
INSERT INTO input (rowtime, k, v) VALUES (100, 1, 'b');
ASSERT VALUES output (k, oldest, newest) VALUES (1, 'a', 'b');
INSERT INTO input (rowtime, k, v) VALUES (1000, 1, 'c');
ASSERT VALUES output (k, oldest, newest) VALUES (1, 'c', 'c');

--@test: the panes of a hopping window merge in order of arrival
CREATE STREAM input (k INT KEY, v INT) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, COLLECT_LIST(v) AS every, COLLECT_SET(v) AS apart,
  LATEST_BY_OFFSET(v, 2) AS recent, TOPKDISTINCT(v, 2) AS top
  FROM input WINDOW HOPPING (SIZE 2 SECONDS, ADVANCE BY 1 SECOND, GRACE PERIOD 0 SECONDS)
  GROUP BY k EMIT FINAL;
INSERT INTO input (rowtime, k, v) VALUES (1500, 1, 3);
INSERT INTO input (rowtime, k, v) VALUES (500, 1, 7);
INSERT INTO input (rowtime, k, v) VALUES (1600, 1, 7);
INSERT INTO input (rowtime, k, v) VALUES (600, 1, 1);
INSERT INTO input (rowtime, k, v) VALUES (3000, 1, 0);
ASSERT VALUES output (k, every, apart, recent, top)
  VALUES (1, ARRAY[3, 7, 7, 1], ARRAY[3, 7, 1], ARRAY[7, 1], ARRAY[7, 3]);
ASSERT VALUES output (k, every, apart, recent, top)
  VALUES (1, ARRAY[3, 7], ARRAY[3, 7], ARRAY[3, 7], ARRAY[7, 3]);

--@test: sessions collect in order of time, but the earliest is the first to arrive
CREATE STREAM input (k INT KEY, v INT) WITH (kafka_topic='input', value_format='JSON');
CREATE TABLE output AS SELECT k, COLLECT_LIST(v) AS every, COLLECT_SET(v) AS apart,
  EARLIEST_BY_OFFSET(v) AS oldest
  FROM input WINDOW SESSION (1 SECOND) GROUP BY k;
INSERT INTO input (rowtime, k, v) VALUES (2000, 1, 6);
ASSERT VALUES output (k, every, apart, oldest) VALUES (1, ARRAY[6], ARRAY[6], 6);
INSERT INTO input (rowtime, k, v) VALUES (0, 1, 2);
ASSERT VALUES output (k, every, apart, oldest) VALUES (1, ARRAY[2], ARRAY[2], 2);
INSERT INTO input (rowtime, k, v) VALUES (1000, 1, 6);
ASSERT NULL VALUES output (k) KEY (1);
ASSERT NULL VALUES output (k) KEY (1);
ASSERT VALUES output (k, every, apart, oldest) VALUES (1, ARRAY[2, 6, 6], ARRAY[2, 6], 6);

--@test: HISTOGRAM counts a key in every pane, even in one that met 1,000 other keys first
CREATE STREAM input (k INT KEY, low INT, high INT) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM numbers AS SELECT k, EXPLODE(GENERATE_SERIES(low, high)) AS n FROM input;
CREATE TABLE output AS SELECT k, HISTOGRAM(CAST(n AS STRING))['0'] AS zeros,
  ARRAY_LENGTH(MAP_KEYS(HISTOGRAM(CAST(n AS STRING)))) AS entries
  FROM numbers WINDOW HOPPING (SIZE 2 SECONDS, ADVANCE BY 1 SECOND, GRACE PERIOD 0 SECONDS)
  GROUP BY k EMIT FINAL;
INSERT INTO input (rowtime, k, low, high) VALUES (500, 1, 0, 0);
INSERT INTO input (rowtime, k, low, high) VALUES (1500, 1, 1200, 0);
INSERT INTO input (rowtime, k, low, high) VALUES (2000, 1, 0, 0);
ASSERT VALUES output (k, zeros, entries) VALUES (1, 2, 1000);
