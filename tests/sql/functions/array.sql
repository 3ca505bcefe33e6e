-- Functions on arrays. Results are cast to text, which can show an empty array.

--@test: ARRAY_LENGTH counts NULL items
CREATE STREAM input (a ARRAY<INT>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT ARRAY_LENGTH(a) AS n FROM input;
INSERT INTO input (a) VALUES (ARRAY[1, NULL]);
ASSERT VALUES output (n) VALUES (2);
INSERT INTO input (a) VALUES (NULL);
ASSERT VALUES output (n) VALUES (NULL);

--@test: ARRAY_CONTAINS and ARRAY_REMOVE take NULL as an item
CREATE STREAM input (a ARRAY<INT>, item INT)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT ARRAY_CONTAINS(a, item) AS found,
  CAST(ARRAY_REMOVE(a, item) AS STRING) AS rest FROM input;
INSERT INTO input (a, item) VALUES (ARRAY[1, NULL, 2, 1], 1);
ASSERT VALUES output (found, rest) VALUES (TRUE, '[null, 2]');
INSERT INTO input (a, item) VALUES (ARRAY[1, NULL], NULL);
ASSERT VALUES output (found, rest) VALUES (TRUE, '[1]');
INSERT INTO input (a, item) VALUES (ARRAY[1], 2);
ASSERT VALUES output (found, rest) VALUES (FALSE, '[1]');
INSERT INTO input (a, item) VALUES (ARRAY[1], 1);
ASSERT VALUES output (found, rest) VALUES (TRUE, '[]');
INSERT INTO input (a, item) VALUES (NULL, NULL);
ASSERT VALUES output (found, rest) VALUES (FALSE, NULL);

--@test: ARRAY_CONCAT takes one NULL side as empty
CREATE STREAM input (a ARRAY<INT>, b ARRAY<INT>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT CAST(ARRAY_CONCAT(a, b) AS STRING) AS joined FROM input;
INSERT INTO input (a, b) VALUES (ARRAY[1, 2], ARRAY[2, NULL]);
ASSERT VALUES output (joined) VALUES ('[1, 2, 2, null]');
INSERT INTO input (a, b) VALUES (NULL, ARRAY[2]);
ASSERT VALUES output (joined) VALUES ('[2]');
INSERT INTO input (a, b) VALUES (ARRAY[1], NULL);
ASSERT VALUES output (joined) VALUES ('[1]');
INSERT INTO input (a, b) VALUES (NULL, NULL);
ASSERT VALUES output (joined) VALUES (NULL);

--@test: ARRAY_DISTINCT keeps first occurrences, of nested items too
CREATE STREAM input (a ARRAY<ARRAY<STRING>>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT CAST(ARRAY_DISTINCT(a) AS STRING) AS once FROM input;
INSERT INTO input (a) VALUES (ARRAY[ARRAY['y'], NULL, ARRAY['x'], ARRAY['y'], NULL]);
ASSERT VALUES output (once) VALUES ('[[y], null, [x]]');
INSERT INTO input (a) VALUES (NULL);
ASSERT VALUES output (once) VALUES (NULL);

--@test: the set functions drop duplicates and keep the left order
CREATE STREAM input (a ARRAY<INT>, b ARRAY<INT>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT CAST(ARRAY_UNION(a, b) AS STRING) AS either,
  CAST(ARRAY_INTERSECT(a, b) AS STRING) AS shared,
  CAST(ARRAY_EXCEPT(a, b) AS STRING) AS only_left FROM input;
INSERT INTO input (a, b) VALUES (ARRAY[3, 1, NULL, 3, 2], ARRAY[4, NULL, 3, 4]);
ASSERT VALUES output (either, shared, only_left)
  VALUES ('[3, 1, null, 2, 4]', '[3, null]', '[1, 2]');
INSERT INTO input (a, b) VALUES (ARRAY[1], ARRAY[2]);
ASSERT VALUES output (either, shared, only_left) VALUES ('[1, 2]', '[]', '[1]');
INSERT INTO input (a, b) VALUES (ARRAY[1], NULL);
ASSERT VALUES output (either, shared, only_left) VALUES (NULL, NULL, NULL);

--@test: the set functions take large arrays
CREATE STREAM input (n INT)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  ARRAY_LENGTH(ARRAY_EXCEPT(GENERATE_SERIES(1, n), GENERATE_SERIES(n, 1, -4))) AS kept FROM input;
INSERT INTO input (n) VALUES (100000);
ASSERT VALUES output (kept) VALUES (75000);

--@test: ARRAY_MIN and ARRAY_MAX skip NULL items
CREATE STREAM input (a ARRAY<STRING>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT ARRAY_MIN(a) AS lowest, ARRAY_MAX(a) AS highest FROM input;
INSERT INTO input (a) VALUES (ARRAY[NULL, 'b', 'B', 'ba']);
ASSERT VALUES output (lowest, highest) VALUES ('B', 'ba');
INSERT INTO input (a) VALUES (ARRAY[CAST(NULL AS STRING)]);
ASSERT VALUES output (lowest, highest) VALUES (NULL, NULL);

--@test: ARRAY_SORT puts NULL items last in both directions
CREATE STREAM input (a ARRAY<INT>, direction STRING)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT CAST(ARRAY_SORT(a) AS STRING) AS plain,
  CAST(ARRAY_SORT(a, direction) AS STRING) AS directed FROM input;
INSERT INTO input (a, direction) VALUES (ARRAY[2, NULL, -1, 10], 'Descending');
ASSERT VALUES output (plain, directed) VALUES ('[-1, 2, 10, null]', '[10, 2, -1, null]');
INSERT INTO input (a, direction) VALUES (ARRAY[2, 1], 'asc');
ASSERT VALUES output (plain, directed) VALUES ('[1, 2]', '[1, 2]');
INSERT INTO input (a, direction) VALUES (ARRAY[2, 1], 'up');
ASSERT VALUES output (plain, directed) VALUES ('[1, 2]', NULL);

--@test: arrays have no order to sort by
--@expected.error: ARRAY_SORT does not accept
CREATE STREAM input (a ARRAY<ARRAY<INT>>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT ARRAY_SORT(a) AS result FROM input;

--@test: ARRAY_JOIN writes NULL items and takes a NULL separator as empty
CREATE STREAM input (a ARRAY<DOUBLE>, sep STRING)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT ARRAY_JOIN(a) AS plain, ARRAY_JOIN(a, sep) AS joined FROM input;
INSERT INTO input (a, sep) VALUES (ARRAY[1E0, NULL], ' & ');
ASSERT VALUES output (plain, joined) VALUES ('1.0,null', '1.0 & null');
INSERT INTO input (a, sep) VALUES (ARRAY[1E0, 2E7], NULL);
ASSERT VALUES output (plain, joined) VALUES ('1.0,2.0E7', '1.02.0E7');
INSERT INTO input (a, sep) VALUES (NULL, ',');
ASSERT VALUES output (plain, joined) VALUES (NULL, NULL);

--@test: ARRAY_JOIN fails on nested items
CREATE STREAM input (a ARRAY<INT>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT ARRAY_JOIN(ARRAY[a]) AS joined FROM input;
INSERT INTO input (a) VALUES (ARRAY[1]);
ASSERT VALUES output (joined) VALUES (NULL);

--@test: SLICE includes both ends
CREATE STREAM input (first_at INT, last_at INT)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  CAST(SLICE(ARRAY[10, 20, 30], first_at, last_at) AS STRING) AS part FROM input;
INSERT INTO input (first_at, last_at) VALUES (2, 3);
ASSERT VALUES output (part) VALUES ('[20, 30]');
INSERT INTO input (first_at, last_at) VALUES (NULL, 1);
ASSERT VALUES output (part) VALUES ('[10]');
INSERT INTO input (first_at, last_at) VALUES (3, NULL);
ASSERT VALUES output (part) VALUES ('[30]');
INSERT INTO input (first_at, last_at) VALUES (2, 1);
ASSERT VALUES output (part) VALUES ('[]');
INSERT INTO input (first_at, last_at) VALUES (3, 1);
ASSERT VALUES output (part) VALUES (NULL);
INSERT INTO input (first_at, last_at) VALUES (0, 1);
ASSERT VALUES output (part) VALUES (NULL);
INSERT INTO input (first_at, last_at) VALUES (1, 4);
ASSERT VALUES output (part) VALUES (NULL);

--@test: GENERATE_SERIES steps towards its end
CREATE STREAM input (a INT, b INT, step INT)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT CAST(GENERATE_SERIES(a, b) AS STRING) AS plain,
  CAST(GENERATE_SERIES(a, b, step) AS STRING) AS stepped FROM input;
INSERT INTO input (a, b, step) VALUES (1, 4, 2);
ASSERT VALUES output (plain, stepped) VALUES ('[1, 2, 3, 4]', '[1, 3]');
INSERT INTO input (a, b, step) VALUES (1, -1, -2);
ASSERT VALUES output (plain, stepped) VALUES ('[1, 0, -1]', '[1, -1]');
INSERT INTO input (a, b, step) VALUES (1, 1, -5);
ASSERT VALUES output (plain, stepped) VALUES ('[1]', '[1]');
INSERT INTO input (a, b, step) VALUES (1, 2, 0);
ASSERT VALUES output (plain, stepped) VALUES ('[1, 2]', NULL);
INSERT INTO input (a, b, step) VALUES (1, 2, -1);
ASSERT VALUES output (plain, stepped) VALUES ('[1, 2]', NULL);
INSERT INTO input (a, b, step) VALUES (-2147483648, 2147483647, 2147483647);
ASSERT VALUES output (plain, stepped) VALUES (NULL, '[-2147483648, -1, 2147483646]');

--@test: GENERATE_SERIES reaches the end of BIGINT, but not from its start
CREATE STREAM input (a BIGINT)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  CAST(GENERATE_SERIES(a, 9223372036854775807) AS STRING) AS series FROM input;
INSERT INTO input (a) VALUES (9223372036854775806);
ASSERT VALUES output (series) VALUES ('[9223372036854775806, 9223372036854775807]');
INSERT INTO input (a) VALUES (-9223372036854775808);
ASSERT VALUES output (series) VALUES (NULL);
