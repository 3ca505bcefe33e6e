-- JSON_SR, with the schemas that its columns give.

--@test: every type goes through, and so does NULL
CREATE STREAM src (id STRING KEY, flag BOOLEAN, price DECIMAL(22, 2), blob BYTES, born DATE,
    alarm TIME, seen TIMESTAMP, tags MAP<STRING, ARRAY<STRUCT<n INT>>>)
  WITH (kafka_topic='src', format='JSON_SR');
CREATE STREAM inferred WITH (kafka_topic='src', format='JSON_SR');
CREATE STREAM dst AS SELECT * FROM inferred;
INSERT INTO src VALUES ('k', true, -12345678901234567890.10, 'AP8=', '1969-12-31', '23:59:58',
  '1969-12-31T23:59:59.999', MAP('a' := ARRAY[STRUCT(n := 1)], 'b' := NULL));
INSERT INTO src (id) VALUES ('l');
ASSERT VALUES dst VALUES ('k', true, -12345678901234567890.10, 'AP8=', '1969-12-31', '23:59:58',
  '1969-12-31T23:59:59.999', MAP('a' := ARRAY[STRUCT(n := 1)], 'b' := NULL));
ASSERT VALUES dst VALUES ('l', NULL, NULL, NULL, NULL, NULL, NULL, NULL);

--@test: a MAP may be a bare value
CREATE STREAM src (rates MAP<STRING, DOUBLE>)
  WITH (kafka_topic='src', value_format='JSON_SR', wrap_single_value=false);
CREATE STREAM dst AS SELECT rates['eur'] AS eur FROM src;
INSERT INTO src VALUES (MAP('eur' := 1.5));
ASSERT VALUES dst VALUES (1.5);
