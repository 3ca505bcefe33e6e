-- Functions that take a lambda.

--@test: TRANSFORM fails whole if the lambda fails for one item
CREATE STREAM input (a ARRAY<INT>, n INT)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT CAST(TRANSFORM(a, x => n / x) AS STRING) AS shares FROM input;
INSERT INTO input (a, n) VALUES (ARRAY[1, 2], 6);
ASSERT VALUES output (shares) VALUES ('[6, 3]');
INSERT INTO input (a, n) VALUES (ARRAY[1, 0], 6);
ASSERT VALUES output (shares) VALUES (NULL);
INSERT INTO input (a, n) VALUES (NULL, 6);
ASSERT VALUES output (shares) VALUES (NULL);

--@test: TRANSFORM may change the type of an array and keep NULL items
CREATE STREAM input (a ARRAY<INT>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT CAST(TRANSFORM(a, x => FROM_DAYS(x)) AS STRING) AS dates FROM input;
INSERT INTO input (a) VALUES (ARRAY[1, NULL]);
ASSERT VALUES output (dates) VALUES ('[1970-01-02, null]');

--@test: TRANSFORM of a map fails on a duplicate key or a NULL value
CREATE STREAM input (m MAP<STRING, INT>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  CAST(TRANSFORM(m, (k, v) => UCASE(k), (k, v) => ABS(v)) AS STRING) AS changed FROM input;
INSERT INTO input (m) VALUES (MAP('a' := -1, 'b' := 2));
ASSERT VALUES output (changed) VALUES ('{A=1, B=2}');
INSERT INTO input (m) VALUES (MAP('a' := 1, 'A' := 2));
ASSERT VALUES output (changed) VALUES (NULL);
INSERT INTO input (m) VALUES (MAP('a' := 1, 'b' := NULL));
ASSERT VALUES output (changed) VALUES (NULL);

--@test: FILTER keeps items in order, and fails on a NULL condition
CREATE STREAM input (a ARRAY<INT>, flags ARRAY<BOOLEAN>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT CAST(FILTER(a, x => x > 1) AS STRING) AS large,
  CAST(FILTER(flags, x => x) AS STRING) AS raised FROM input;
INSERT INTO input (a, flags) VALUES (ARRAY[3, NULL, 1, 2], ARRAY[FALSE, TRUE]);
ASSERT VALUES output (large, raised) VALUES ('[3, 2]', '[true]');
INSERT INTO input (a, flags) VALUES (ARRAY[1], ARRAY[TRUE, NULL]);
ASSERT VALUES output (large, raised) VALUES ('[]', NULL);

--@test: FILTER of a map fails only on a NULL value that it keeps
CREATE STREAM input (m MAP<STRING, INT>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT CAST(FILTER(m, (k, v) => k <> 'a') AS STRING) AS kept FROM input;
INSERT INTO input (m) VALUES (MAP('a' := NULL, 'b' := 2));
ASSERT VALUES output (kept) VALUES ('{b=2}');
INSERT INTO input (m) VALUES (MAP('a' := 1, 'b' := NULL));
ASSERT VALUES output (kept) VALUES (NULL);

--@test: a condition must be BOOLEAN
--@expected.error: must give BOOLEAN
CREATE STREAM input (a ARRAY<INT>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT FILTER(a, x => x) AS result FROM input;

--@test: REDUCE folds from the left
CREATE STREAM input (a ARRAY<INT>, seed INT)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT REDUCE(a, seed, (s, x) => s * 10 + x) AS digits FROM input;
INSERT INTO input (a, seed) VALUES (ARRAY[2, 3], 1);
ASSERT VALUES output (digits) VALUES (123);
INSERT INTO input (a, seed) VALUES (NULL, 1);
ASSERT VALUES output (digits) VALUES (1);
INSERT INTO input (a, seed) VALUES (ARRAY[2], NULL);
ASSERT VALUES output (digits) VALUES (NULL);
INSERT INTO input (a, seed) VALUES (ARRAY[NULL, 3], 1);
ASSERT VALUES output (digits) VALUES (NULL);

--@test: REDUCE walks a map in hash order
CREATE STREAM input (m MAP<STRING, INT>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  REDUCE(m, '>', (s, k, v) => CONCAT(s, k, CAST(v AS STRING))) AS text FROM input;
INSERT INTO input (m) VALUES (MAP('b' := 2, 'a' := 1));
ASSERT VALUES output (text) VALUES ('>a1b2');
INSERT INTO input (m) VALUES (NULL);
ASSERT VALUES output (text) VALUES ('>');

--@test: an inner lambda sees the parameters of the outer one
CREATE STREAM input (a ARRAY<INT>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  CAST(TRANSFORM(a, x => REDUCE(a, 0, (s, y) => s + x * y)) AS STRING) AS products FROM input;
INSERT INTO input (a) VALUES (ARRAY[1, 2]);
ASSERT VALUES output (products) VALUES ('[3, 6]');
