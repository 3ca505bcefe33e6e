-- Statements that define, change and remove things: types, sources, variables, settings, queries.

CREATE STREAM src (id INT KEY, n INT) WITH (kafka_topic='src', value_format='JSON', partitions=3);

--@test: named types nest, and a column outlives its type's name
CREATE TYPE point AS STRUCT<x INT, y INT>;
CREATE TYPE IF NOT EXISTS point AS STRING;
CREATE TYPE path AS ARRAY<point>;
CREATE STREAM walks (route path) WITH (kafka_topic='walks', value_format='JSON');
DROP TYPE point;
DROP TYPE IF EXISTS point;
ASSERT STREAM walks (route ARRAY<STRUCT<x INT, y INT>>);

--@test: IF NOT EXISTS keeps what there is
CREATE STREAM IF NOT EXISTS src (other STRING) WITH (kafka_topic='other', value_format='JSON');
ASSERT STREAM src (id INT KEY, n INT) WITH (kafka_topic='src');

--@test: a sink inherits formats and partitions, and its topic has its name
CREATE STREAM csv WITH (value_format='DELIMITED', value_delimiter='|') AS SELECT * FROM src;
CREATE STREAM dst AS SELECT * FROM csv;
ASSERT STREAM dst (id INT KEY, n INT) WITH (kafka_topic='DST', key_format='KAFKA',
  value_format='DELIMITED', value_delimiter='|', partitions=3);

--@test: ALTER adds columns, and a running query keeps those it began with
CREATE STREAM before AS SELECT * FROM src;
ALTER STREAM src ADD COLUMN note STRING, ADD extra INT;
CREATE STREAM after AS SELECT * FROM src;
INSERT INTO src VALUES (1, 2, 'new', 3);
ASSERT VALUES before VALUES (1, 2);
ASSERT VALUES after VALUES (1, 2, 'new', 3);

--@test: OR REPLACE adds columns to a source
CREATE OR REPLACE STREAM src (id INT KEY, n INT, note STRING)
  WITH (kafka_topic='src', value_format='JSON');
ASSERT STREAM src (id INT KEY, n INT, note STRING);

--@test: OR REPLACE swaps a query, and its readers go on
CREATE STREAM dst AS SELECT id, n FROM src WHERE n > 0;
CREATE STREAM reader AS SELECT * FROM dst;
INSERT INTO src VALUES (1, 5);
ASSERT VALUES dst VALUES (1, 5);
CREATE OR REPLACE STREAM dst AS SELECT id, n, -n AS negated FROM src WHERE n < 0;
INSERT INTO src VALUES (2, 5);
INSERT INTO src VALUES (3, -5);
ASSERT VALUES dst VALUES (3, -5, 5);
ASSERT VALUES reader VALUES (1, 5);
ASSERT VALUES reader VALUES (3, -5);

--@test: DROP stops the query and frees the name, but keeps the topic
CREATE STREAM dst AS SELECT * FROM src;
DROP STREAM dst;
DROP STREAM IF EXISTS dst;
ASSERT TOPIC 'DST';
CREATE STREAM dst AS SELECT id, n * 2 AS n FROM src;
INSERT INTO src VALUES (1, 5);
ASSERT VALUES dst VALUES (1, 10);

--@test: DELETE TOPIC removes the topic too
DROP STREAM src DELETE TOPIC;
ASSERT NOT EXISTS TOPIC 'src';

--@test: a variable stands for a name, a literal or part of a string
DEFINE sink = 'dst';
DEFINE least = '4';
CREATE STREAM ${sink} AS SELECT id, 'over ${least}' AS note FROM src WHERE n > ${least};
DEFINE least = '0';
INSERT INTO src VALUES (1, 4);
INSERT INTO src VALUES (2, 5);
ASSERT VALUES dst VALUES (2, 'over 4');

--@test: a setting holds until UNSET
SET 'auto.offset.reset' = 'earliest';
SET 'ksql.output.topic.name.prefix' = 'test-';
CREATE STREAM one AS SELECT * FROM src;
UNSET 'ksql.output.topic.name.prefix';
CREATE STREAM two AS SELECT * FROM src;
ASSERT TOPIC 'test-ONE';
ASSERT TOPIC 'TWO';

--@test: settings give the default formats
SET 'ksql.persistence.default.format.key' = 'DELIMITED';
SET 'ksql.persistence.default.format.value' = 'JSON';
SET 'ksql.persistence.wrap.single.values' = 'false';
CREATE STREAM bare (id INT KEY, n INT) WITH (kafka_topic='bare');
ASSERT STREAM bare (id INT KEY, n INT)
  WITH (key_format='DELIMITED', value_format='JSON', wrap_single_value=false);

--@test: TERMINATE stops one query, and leaves the other that writes the same stream
CREATE STREAM dst AS SELECT * FROM src WHERE n > 0;
INSERT INTO dst WITH (query_id='negatives') SELECT * FROM src WHERE n < 0;
INSERT INTO src VALUES (1, -1);
ASSERT VALUES dst (id) VALUES (1);
TERMINATE negatives;
INSERT INTO src VALUES (2, -1);
INSERT INTO src VALUES (3, 1);
ASSERT VALUES dst (id) VALUES (3);

--@test: TERMINATE ALL leaves the sinks in place
CREATE STREAM dst AS SELECT * FROM src;
TERMINATE ALL;
INSERT INTO src VALUES (1, 1);
INSERT INTO dst VALUES (2, 2);
ASSERT VALUES dst VALUES (2, 2);
