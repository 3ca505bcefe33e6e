-- Functions on maps. Results are cast to text, which shows their order.

--@test: AS_MAP pads with NULL, and the last of equal keys wins
CREATE STREAM input (names ARRAY<STRING>, numbers ARRAY<INT>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT CAST(AS_MAP(names, numbers) AS STRING) AS m FROM input;
INSERT INTO input (names, numbers) VALUES (ARRAY['a', 'b'], ARRAY[1]);
ASSERT VALUES output (m) VALUES ('{a=1, b=null}');
INSERT INTO input (names, numbers) VALUES (ARRAY['a', 'a'], ARRAY[1, 2, 3]);
ASSERT VALUES output (m) VALUES ('{a=2}');
INSERT INTO input (names, numbers) VALUES (ARRAY['a'], NULL);
ASSERT VALUES output (m) VALUES (NULL);

--@test: MAP_KEYS and MAP_VALUES follow hash order
CREATE STREAM input (m MAP<STRING, INT>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT CAST(MAP_KEYS(m) AS STRING) AS names,
  CAST(MAP_VALUES(m) AS STRING) AS numbers FROM input;
INSERT INTO input (m) VALUES (MAP('c' := 3, 'a' := 1, 'b' := NULL));
ASSERT VALUES output (names, numbers) VALUES ('[a, b, c]', '[1, null, 3]');
INSERT INTO input (m) VALUES (NULL);
ASSERT VALUES output (names, numbers) VALUES (NULL, NULL);

--@test: in MAP_UNION the right side wins
CREATE STREAM input (m MAP<STRING, INT>, other MAP<STRING, INT>)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT CAST(MAP_UNION(m, other) AS STRING) AS merged FROM input;
INSERT INTO input (m, other) VALUES (MAP('a' := 1, 'b' := 2), MAP('b' := NULL, 'c' := 3));
ASSERT VALUES output (merged) VALUES ('{a=1, b=null, c=3}');
INSERT INTO input (m, other) VALUES (NULL, MAP('c' := 3));
ASSERT VALUES output (merged) VALUES ('{c=3}');
INSERT INTO input (m, other) VALUES (MAP('a' := 1), NULL);
ASSERT VALUES output (merged) VALUES ('{a=1}');
INSERT INTO input (m, other) VALUES (NULL, NULL);
ASSERT VALUES output (merged) VALUES (NULL);

--@test: ENTRIES sorts by key if asked
CREATE STREAM input (m MAP<STRING, INT>, sorted BOOLEAN)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT CAST(ENTRIES(m, sorted) AS STRING) AS pairs FROM input;
INSERT INTO input (m, sorted) VALUES (MAP('a' := 1, 'p' := 2), TRUE);
ASSERT VALUES output (pairs) VALUES ('[Struct{K=a,V=1}, Struct{K=p,V=2}]');
INSERT INTO input (m, sorted) VALUES (MAP('a' := 1, 'p' := 2), FALSE);
ASSERT VALUES output (pairs) VALUES ('[Struct{K=p,V=2}, Struct{K=a,V=1}]');
INSERT INTO input (m, sorted) VALUES (NULL, TRUE);
ASSERT VALUES output (pairs) VALUES (NULL);
