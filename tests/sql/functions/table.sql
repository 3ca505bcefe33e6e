-- Table functions.

--@test: EXPLODE gives a row for each item, and none for a NULL or empty array
CREATE STREAM input (a ARRAY<INT>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT EXPLODE(ARRAY_REMOVE(a, 0)) AS item FROM input;
INSERT INTO input (a) VALUES (NULL);
INSERT INTO input (a) VALUES (ARRAY[0]);
INSERT INTO input (a) VALUES (ARRAY[7, NULL, 7]);
ASSERT VALUES output (item) VALUES (7);
ASSERT VALUES output (item) VALUES (NULL);
ASSERT VALUES output (item) VALUES (7);

--@test: several table functions are zipped
CREATE STREAM input (a ARRAY<INT>, b ARRAY<INT>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT EXPLODE(a) AS x, EXPLODE(b) AS y FROM input;
INSERT INTO input (a, b) VALUES (ARRAY[1], ARRAY[2, 3]);
ASSERT VALUES output (x, y) VALUES (1, 2);
ASSERT VALUES output (x, y) VALUES (NULL, 3);

--@test: EXPLODE takes only an array
--@expected.error: EXPLODE does not accept
CREATE STREAM input (m MAP<STRING, INT>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT EXPLODE(m) AS result FROM input;

--@test: CUBE_EXPLODE counts in binary over the items that are not NULL
CREATE STREAM input (a ARRAY<INT>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT CAST(CUBE_EXPLODE(a) AS STRING) AS cell FROM input;
INSERT INTO input (a) VALUES (ARRAY[1, NULL, 2]);
ASSERT VALUES output (cell) VALUES ('[null, null, null]');
ASSERT VALUES output (cell) VALUES ('[null, null, 2]');
ASSERT VALUES output (cell) VALUES ('[1, null, null]');
ASSERT VALUES output (cell) VALUES ('[1, null, 2]');

--@test: CUBE_EXPLODE gives no rows for an array that is too large
CREATE STREAM input (n INT)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  ARRAY_LENGTH(CUBE_EXPLODE(GENERATE_SERIES(1, n))) AS width FROM input;
INSERT INTO input (n) VALUES (21);
INSERT INTO input (n) VALUES (18);
INSERT INTO input (n) VALUES (1);
ASSERT VALUES output (width) VALUES (1);
ASSERT VALUES output (width) VALUES (1);
