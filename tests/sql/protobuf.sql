-- PROTOBUF and PROTOBUF_NOSR, with the schemas that their columns give.

--@test: every type goes through
CREATE STREAM src (id INT KEY, flag BOOLEAN, big BIGINT, ratio DOUBLE, price DECIMAL(22, 2),
    blob BYTES, born DATE, alarm TIME, seen TIMESTAMP, tags MAP<STRING, ARRAY<STRUCT<n INT>>>)
  WITH (kafka_topic='src', format='PROTOBUF');
CREATE STREAM dst WITH (format='PROTOBUF_NOSR') AS SELECT * FROM src;
INSERT INTO src VALUES (-1, true, -5000000000, -0.5, -12345678901234567890.10, 'AP8=',
  '1969-12-31', '23:59:58', '1969-12-31T23:59:59.999', MAP('a' := ARRAY[STRUCT(n := 1)]));
ASSERT VALUES dst VALUES (-1, true, -5000000000, -0.5, -12345678901234567890.10, 'AP8=',
  '1969-12-31', '23:59:58', '1969-12-31T23:59:59.999', MAP('a' := ARRAY[STRUCT(n := 1)]));

--@test: NULL becomes zero, except in place of a message
CREATE STREAM src (n INT, s STRING, list ARRAY<INT>, box STRUCT<n INT>, seen TIMESTAMP)
  WITH (kafka_topic='src', value_format='PROTOBUF_NOSR');
CREATE STREAM dst AS SELECT * FROM src;
INSERT INTO src (list) VALUES (ARRAY[1, NULL]);
ASSERT VALUES dst VALUES (0, '', ARRAY[1, 0], NULL, NULL);

--@test: a nullable representation tells NULL from zero
CREATE STREAM src (n INT, s STRING, m MAP<STRING, INT>) WITH (kafka_topic='src',
  value_format='PROTOBUF_NOSR', value_protobuf_nullable_representation='OPTIONAL');
CREATE STREAM dst WITH (value_format='PROTOBUF_NOSR',
  value_protobuf_nullable_representation='WRAPPER') AS SELECT * FROM src;
INSERT INTO src VALUES (0, NULL, MAP('' := 0, 'b' := NULL));
ASSERT VALUES dst VALUES (0, NULL, MAP('' := 0, 'b' := NULL));

--@test: without a registry, a STRUCT may be the message itself
CREATE STREAM src (id INT KEY, box STRUCT<n INT>)
  WITH (kafka_topic='src', format='PROTOBUF_NOSR', wrap_single_value=false);
CREATE STREAM same (id INT KEY, n INT) WITH (kafka_topic='src', format='PROTOBUF_NOSR');
CREATE STREAM dst AS SELECT * FROM same;
INSERT INTO src VALUES (0, STRUCT(n := 7));
ASSERT VALUES dst VALUES (0, 7);

--@test: an ARRAY of ARRAY
--@expected.error: column GRID: Protobuf has no ARRAY of ARRAY
CREATE STREAM src (grid ARRAY<ARRAY<INT>>) WITH (kafka_topic='src', value_format='PROTOBUF_NOSR');

--@test: a name that Protobuf cannot have
--@expected.error: column BOX: field a b: Protobuf takes only letters
CREATE STREAM src (box STRUCT<`a b` INT>) WITH (kafka_topic='src', value_format='PROTOBUF_NOSR');
