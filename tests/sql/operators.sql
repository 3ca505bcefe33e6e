-- Operators and NULL. There is no three-valued logic: a comparison with NULL is false.

CREATE STREAM src (a INT, b INT, s STRING, p BOOLEAN) WITH (kafka_topic='src', value_format='JSON');

--@test: precedence
CREATE STREAM dst AS SELECT a + b * 2 - -a AS n, a - b - 1 AS m,
  NOT a = b OR p AND false AS t FROM src;
INSERT INTO src VALUES (5, 3, '', true);
ASSERT VALUES dst VALUES (16, 1, true);

--@test: integers wrap and truncate, and a remainder has the dividend's sign
CREATE STREAM dst AS SELECT a + b AS total, a / b AS ratio, a % b AS rest,
  a + CAST(b AS BIGINT) AS wide FROM src;
INSERT INTO src (a, b) VALUES (-7, 2);
ASSERT VALUES dst VALUES (-5, -3, -1, -5);
INSERT INTO src (a, b) VALUES (-2147483648, -1);
ASSERT VALUES dst VALUES (2147483647, -2147483648, 0, -2147483649);

--@test: doubles follow IEEE 754
CREATE STREAM dst AS SELECT CAST(a / 0E0 AS STRING) AS ratio, a % 2E0 AS rest,
  a / 0E0 = a / 0E0 AS is_equal FROM src;
INSERT INTO src (a) VALUES (-3);
ASSERT VALUES dst VALUES ('-Infinity', -1E0, true);
INSERT INTO src (a) VALUES (0);
ASSERT VALUES dst VALUES ('NaN', 0E0, false);

--@test: || skips a NULL, and + spells it out
CREATE STREAM dst AS SELECT s || '!' AS piped, s + '!' AS added FROM src;
INSERT INTO src (s) VALUES (NULL);
ASSERT VALUES dst VALUES ('!', 'null!');

--@test: a comparison with NULL is false, so its negation is true
CREATE STREAM dst AS SELECT a = b AS eq, a <> b AS ne, a < b AS lt, NOT (a = b) AS not_eq,
  a BETWEEN 0 AND b AS inside, a NOT BETWEEN 0 AND b AS outside FROM src;
INSERT INTO src (a, b) VALUES (1, NULL);
ASSERT VALUES dst VALUES (false, false, false, true, false, true);
INSERT INTO src (a, b) VALUES (1, 1);
ASSERT VALUES dst VALUES (true, false, false, false, true, false);

--@test: IS NULL and IS DISTINCT FROM see NULL
CREATE STREAM dst AS SELECT a IS NULL AS absent, b IS NOT NULL AS present,
  a IS DISTINCT FROM b AS differs FROM src;
INSERT INTO src (a, b) VALUES (NULL, NULL);
ASSERT VALUES dst VALUES (true, false, false);
INSERT INTO src (a, b) VALUES (NULL, 1);
ASSERT VALUES dst VALUES (true, true, true);

--@test: numbers compare across types, and times with text
CREATE STREAM dst AS SELECT a = 2.00 AS exact, a < 25E-1 AS approximate, a < 3000000000 AS wide,
  CAST(s AS DATE) < '2031-04-06' AS dated, CAST(s AS DATE) = CAST(s AS TIMESTAMP) AS midnight
  FROM src;
INSERT INTO src (a, s) VALUES (2, '2031-04-05');
ASSERT VALUES dst VALUES (true, true, true, true, true);

--@test: collections are equal item by item
CREATE STREAM dst AS SELECT ARRAY[a, b] = ARRAY[b, a] AS arrays,
  MAP('x' := a, 'y' := 1) = MAP('y' := 1, 'x' := b) AS maps,
  STRUCT(x := a) <> STRUCT(x := b) AS structs FROM src;
INSERT INTO src (a, b) VALUES (1, 1);
ASSERT VALUES dst VALUES (true, true, false);
INSERT INTO src (a, b) VALUES (1, 2);
ASSERT VALUES dst VALUES (false, false, true);

--@test: AND and OR stop early, and fail on reaching a NULL
CREATE STREAM dst AS SELECT a = 1 AND p AS conjunction, a = 1 OR p AS disjunction,
  NOT p AS negation FROM src;
INSERT INTO src (a) VALUES (1);
ASSERT VALUES dst VALUES (NULL, true, NULL);
INSERT INTO src (a) VALUES (2);
ASSERT VALUES dst VALUES (false, NULL, NULL);

--@test: arrays count from 1 or from the end, and what is missing is NULL
CREATE STREAM dst AS SELECT ARRAY[10, 20][a] AS item, MAP('x' := 1)[s] AS entry FROM src;
INSERT INTO src (a, s) VALUES (1, 'x');
ASSERT VALUES dst VALUES (10, 1);
INSERT INTO src (a, s) VALUES (-1, 'X');
ASSERT VALUES dst VALUES (20, NULL);
INSERT INTO src (a) VALUES (0);
ASSERT VALUES dst VALUES (NULL, NULL);
INSERT INTO src (a) VALUES (-3);
ASSERT VALUES dst VALUES (NULL, NULL);

--@test: CASE takes the first match, evaluates no other branch, and is NULL without one
CREATE STREAM dst AS SELECT CASE WHEN b = 0 THEN -1 WHEN a > 9 THEN NULL ELSE a / b END AS ratio,
  CASE WHEN a > 5 THEN 'many' WHEN a > 1 THEN 'some' END AS amount FROM src;
INSERT INTO src (a, b) VALUES (6, 0);
ASSERT VALUES dst VALUES (-1, 'many');
INSERT INTO src (a, b) VALUES (1, 1);
ASSERT VALUES dst VALUES (1, NULL);
INSERT INTO src (a, b) VALUES (10, 1);
ASSERT VALUES dst VALUES (NULL, 'many');

--@test: IN never matches NULL
CREATE STREAM dst AS SELECT a IN (1, b, NULL) AS found, a NOT IN (1, b) AS missing FROM src;
INSERT INTO src (a, b) VALUES (2, 2);
ASSERT VALUES dst VALUES (true, false);
INSERT INTO src (a, b) VALUES (NULL, NULL);
ASSERT VALUES dst VALUES (false, true);

--@test: a literal in a list takes the kind of what came before it
CREATE STREAM dst AS SELECT a IN ('4', 2.5) AS number, s IN (7, true) AS text,
  p IN ('yes') AS flag, ARRAY[a] IN (ARRAY['4']) AS nested FROM src;
INSERT INTO src VALUES (4, 0, '7', true);
ASSERT VALUES dst VALUES (true, true, true, true);
INSERT INTO src VALUES (2, 0, '07', false);
ASSERT VALUES dst VALUES (false, false, false, false);

--@test: the items of a list widen to one type
CREATE STREAM dst AS SELECT ARRAY[a, NULL, 3000000000] AS longs, ARRAY[10.5, 1.25] AS decimals,
  MAP(s := 1, 'y' := 2E0) AS doubles, ARRAY[STRUCT(x := 1), STRUCT(y := s)] AS structs FROM src;
ASSERT STREAM dst (longs ARRAY<BIGINT>, decimals ARRAY<DECIMAL(4, 2)>, doubles MAP<STRING, DOUBLE>,
  structs ARRAY<STRUCT<x INT, y STRING>>);
