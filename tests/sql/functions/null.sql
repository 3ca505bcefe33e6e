-- Functions that pass on one of their arguments, or NULL.

--@test: COALESCE and IFNULL give the first that is not NULL
CREATE STREAM src (a INT, b INT) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT COALESCE(a, NULL, b) AS c, IFNULL(a, -1) AS i,
  COALESCE(a) AS alone FROM src;
INSERT INTO src VALUES (1, 2);
ASSERT VALUES dst (c, i, alone) VALUES (1, 1, 1);
INSERT INTO src VALUES (NULL, 2);
ASSERT VALUES dst (c, i, alone) VALUES (2, -1, NULL);
INSERT INTO src VALUES (NULL, NULL);
ASSERT VALUES dst (c, i, alone) VALUES (NULL, -1, NULL);

--@test: COALESCE takes nested types
CREATE STREAM src (a ARRAY<INT>) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT COALESCE(a, ARRAY[0]) AS a FROM src;
INSERT INTO src VALUES (ARRAY[1, 2]);
ASSERT VALUES dst (a) VALUES (ARRAY[1, 2]);
INSERT INTO src VALUES (NULL);
ASSERT VALUES dst (a) VALUES (ARRAY[0]);

--@test: arithmetic on NULL fails the whole call, but a failed CAST is only NULL
CREATE STREAM src (i INT, s STRING) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT COALESCE(i + 1, 0) AS added,
  COALESCE(CAST(s AS INT), 0) AS parsed FROM src;
INSERT INTO src VALUES (NULL, 'x');
ASSERT VALUES dst (added, parsed) VALUES (NULL, 0);

--@test: the arguments of COALESCE must agree
--@expected.error: does not accept
CREATE STREAM src (i INT) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT COALESCE(i, 'none') FROM src;

--@test: NULLIF
CREATE STREAM src (a STRING, b STRING) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT NULLIF(a, b) AS n FROM src;
INSERT INTO src VALUES ('x', 'x');
ASSERT VALUES dst (n) VALUES (NULL);
INSERT INTO src VALUES ('x', 'y');
ASSERT VALUES dst (n) VALUES ('x');
INSERT INTO src VALUES ('x', NULL);
ASSERT VALUES dst (n) VALUES ('x');
INSERT INTO src VALUES (NULL, 'y');
ASSERT VALUES dst (n) VALUES (NULL);

--@test: AS_VALUE copies a key
CREATE STREAM src (k INT KEY, v INT) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT k, AS_VALUE(k) AS copied FROM src;
INSERT INTO src VALUES (4, 0);
ASSERT VALUES dst (k, copied) VALUES (4, 4);
