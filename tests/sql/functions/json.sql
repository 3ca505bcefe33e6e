-- Functions on JSON that is held in a STRING.

--@test: EXTRACTJSONFIELD follows a path
CREATE STREAM src (path STRING) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT
  EXTRACTJSONFIELD('{"a": {"b": [1.50, "x\u0021y", null]}, "c d": true}', path) AS f FROM src;
INSERT INTO src VALUES ('$.a');
ASSERT VALUES dst (f) VALUES ('{"b":[1.50,"x!y",null]}');
INSERT INTO src VALUES ('$.a.b[0]');
ASSERT VALUES dst (f) VALUES ('1.50');
INSERT INTO src VALUES ('$[a].b.1');
ASSERT VALUES dst (f) VALUES ('x!y');
INSERT INTO src VALUES ('$.a.b[2]');
ASSERT VALUES dst (f) VALUES ('null');
INSERT INTO src VALUES ('$["c\ d"]');
ASSERT VALUES dst (f) VALUES ('true');
INSERT INTO src VALUES ('$.a.b[3]');
ASSERT VALUES dst (f) VALUES (NULL);
INSERT INTO src VALUES ('$.a.b[-1]');
ASSERT VALUES dst (f) VALUES (NULL);
INSERT INTO src VALUES ('$.A.b');
ASSERT VALUES dst (f) VALUES (NULL);
INSERT INTO src VALUES ('$.a.b[0].c');
ASSERT VALUES dst (f) VALUES (NULL);
INSERT INTO src VALUES ('a');
ASSERT VALUES dst (f) VALUES (NULL);
INSERT INTO src VALUES ('$.a.*');
ASSERT VALUES dst (f) VALUES (NULL);
INSERT INTO src VALUES ('$["a');
ASSERT VALUES dst (f) VALUES (NULL);

--@test: EXTRACTJSONFIELD reads only the first value
CREATE STREAM src (j STRING) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT EXTRACTJSONFIELD(j, '$') AS f FROM src;
INSERT INTO src VALUES ('[ 1 ]] more');
ASSERT VALUES dst (f) VALUES ('[1]');
INSERT INTO src VALUES ('12 more');
ASSERT VALUES dst (f) VALUES ('12');
INSERT INTO src VALUES ('12more');
ASSERT VALUES dst (f) VALUES (NULL);
INSERT INTO src VALUES ('[1');
ASSERT VALUES dst (f) VALUES (NULL);
INSERT INTO src VALUES (' ');
ASSERT VALUES dst (f) VALUES (NULL);
INSERT INTO src VALUES (NULL);
ASSERT VALUES dst (f) VALUES (NULL);

--@test: IS_JSON_STRING
CREATE STREAM src (s STRING) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT IS_JSON_STRING(s) AS valid FROM src;
INSERT INTO src VALUES (' {} ');
ASSERT VALUES dst (valid) VALUES (TRUE);
INSERT INTO src VALUES ('null');
ASSERT VALUES dst (valid) VALUES (TRUE);
INSERT INTO src VALUES ('word');
ASSERT VALUES dst (valid) VALUES (FALSE);
INSERT INTO src VALUES ('{} {}');
ASSERT VALUES dst (valid) VALUES (FALSE);
INSERT INTO src VALUES ('');
ASSERT VALUES dst (valid) VALUES (FALSE);
INSERT INTO src VALUES (NULL);
ASSERT VALUES dst (valid) VALUES (FALSE);

--@test: JSON_ARRAY_CONTAINS matches items of the same kind
CREATE STREAM src (j STRING) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT JSON_ARRAY_CONTAINS(j, 2) AS i, JSON_ARRAY_CONTAINS(j, 2E0) AS d,
  JSON_ARRAY_CONTAINS(j, 2.0) AS n, JSON_ARRAY_CONTAINS(j, '2') AS s,
  JSON_ARRAY_CONTAINS(j, FALSE) AS b, JSON_ARRAY_CONTAINS(j, NULL) AS z FROM src;
INSERT INTO src VALUES ('[2, false]');
ASSERT VALUES dst (i, d, n, s, b, z) VALUES (TRUE, FALSE, FALSE, FALSE, TRUE, FALSE);
INSERT INTO src VALUES ('[2.00, true, null]');
ASSERT VALUES dst (i, d, n, s, b, z) VALUES (FALSE, TRUE, TRUE, FALSE, FALSE, TRUE);
INSERT INTO src VALUES ('[[2], "2"]');
ASSERT VALUES dst (i, d, n, s, b, z) VALUES (FALSE, FALSE, FALSE, TRUE, FALSE, FALSE);
INSERT INTO src VALUES ('2');
ASSERT VALUES dst (i, d, n, s, b, z) VALUES (FALSE, FALSE, FALSE, FALSE, FALSE, FALSE);
INSERT INTO src VALUES ('[oops');
ASSERT VALUES dst (i, d, n, s, b, z) VALUES (FALSE, FALSE, FALSE, FALSE, FALSE, FALSE);
INSERT INTO src VALUES (NULL);
ASSERT VALUES dst (i, d, n, s, b, z) VALUES (FALSE, FALSE, FALSE, FALSE, FALSE, FALSE);

--@test: JSON_ARRAY_LENGTH and JSON_ITEMS
CREATE STREAM src (j STRING) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT JSON_ARRAY_LENGTH(j) AS n,
  CAST(JSON_ITEMS(j) AS STRING) AS items FROM src;
INSERT INTO src VALUES ('["a", [1, 2], null]');
ASSERT VALUES dst (n, items) VALUES (3, '["a", [1,2], null]');
INSERT INTO src VALUES ('[]');
ASSERT VALUES dst (n, items) VALUES (0, '[]');
INSERT INTO src VALUES ('{}');
ASSERT VALUES dst (n, items) VALUES (NULL, NULL);
INSERT INTO src VALUES ('[');
ASSERT VALUES dst (n, items) VALUES (NULL, NULL);

--@test: JSON_KEYS and JSON_RECORDS
CREATE STREAM src (j STRING) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT JSON_KEYS(j) AS names, JSON_RECORDS(j) AS members FROM src;
INSERT INTO src VALUES ('{"z": 1, "a": {"b": null}, "z": "last"}');
ASSERT VALUES dst (names, members)
  VALUES (ARRAY['z', 'a'], MAP('a' := '{"b":null}', 'z' := 'last'));
INSERT INTO src VALUES ('[1]');
ASSERT VALUES dst (names, members) VALUES (NULL, NULL);
INSERT INTO src VALUES ('');
ASSERT VALUES dst (names, members) VALUES (NULL, NULL);

--@test: JSON_CONCAT merges objects and joins anything else
CREATE STREAM src (a STRING, b STRING) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT JSON_CONCAT(a, b) AS j FROM src;
INSERT INTO src VALUES ('{"x": {"p": 1}, "y": 2}', '{"x": {"q": "3"}}');
ASSERT VALUES dst (j) VALUES ('{"x":{"q":"3"},"y":2}');
INSERT INTO src VALUES ('[1, [2]]', '[3]');
ASSERT VALUES dst (j) VALUES ('[1,[2],3]');
INSERT INTO src VALUES ('[]', '{}');
ASSERT VALUES dst (j) VALUES ('[{}]');
INSERT INTO src VALUES ('"s"', 'null');
ASSERT VALUES dst (j) VALUES ('["s",null]');
INSERT INTO src VALUES ('[1]', '');
ASSERT VALUES dst (j) VALUES (NULL);
INSERT INTO src VALUES ('[1]', '[2');
ASSERT VALUES dst (j) VALUES (NULL);
INSERT INTO src VALUES ('[1]', NULL);
ASSERT VALUES dst (j) VALUES (NULL);

--@test: TO_JSON_STRING of scalars
CREATE STREAM src (s STRING, d DOUBLE, n DECIMAL(4, 2), b BYTES, t TIME)
  WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT TO_JSON_STRING(s) AS s, TO_JSON_STRING(1 / d) AS d,
  TO_JSON_STRING(n) AS n, TO_JSON_STRING(b) AS b, TO_JSON_STRING(t) AS t FROM src;
INSERT INTO src VALUES ('a"b', 0, 1.50, 'b3I=', '06:07:08');
ASSERT VALUES dst (s, d, n, b, t) VALUES ('"a\"b"', '"Infinity"', '1.50', '"b3I="', '"06:07:08"');
INSERT INTO src VALUES (NULL, 4, NULL, NULL, NULL);
ASSERT VALUES dst (s, d, n, b, t) VALUES ('null', '0.25', 'null', 'null', 'null');

--@test: TO_JSON_STRING sorts fields and keys
CREATE STREAM src (i INT) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT
  TO_JSON_STRING(STRUCT(z := ARRAY[i, 2], m := MAP('b' := TRUE, 'a' := FALSE))) AS nested,
  TO_JSON_STRING(MAP(10 := i, 9 := i)) AS numbered FROM src;
INSERT INTO src VALUES (NULL);
ASSERT VALUES dst (nested, numbered)
  VALUES ('{"M":{"a":false,"b":true},"Z":[null,2]}', '{"9":null,"10":null}');
