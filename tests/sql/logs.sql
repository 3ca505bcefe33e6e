-- The formats REGEX and COMBINED_LOG on topics.

CREATE STREAM raw (host STRING KEY, text STRING) WITH (kafka_topic='log', value_format='KAFKA');

--@test: named groups fill columns in any case, and a query over them writes JSON
CREATE STREAM app (host STRING KEY, ts TIMESTAMP, took_ms INT, message STRING)
  WITH (kafka_topic='log', value_format='REGEX', timestamp='ts',
        value_pattern='^(?<TS>\S+ \S+) (?:(?P<Took_Ms>\d*)ms )?(?<message>.*)');
CREATE STREAM dst AS SELECT * FROM app;
ASSERT STREAM dst WITH (value_format='JSON');
INSERT INTO raw VALUES ('a', '2025-03-14 09:00:00,250 12ms día');
INSERT INTO raw VALUES ('a', 'unmatched');
INSERT INTO raw VALUES ('b', '2025-03-14 09:00:01 ms ');
ASSERT VALUES dst (rowtime, host, took_ms, message) VALUES (1741942800250, 'a', 12, 'día');
ASSERT VALUES dst (rowtime, host, took_ms, message) VALUES (1741942801000, 'b', NULL, '');

--@test: with no columns declared, each group is one
CREATE STREAM app WITH (kafka_topic='log', value_format='REGEX', timestamp='ts',
  timestamp_unit='SECONDS', value_pattern='(?<ts>[\d.]+)( +)(?<rest>.*)');
ASSERT STREAM app (ts STRING, rest STRING);
CREATE STREAM dst AS SELECT * FROM app;
INSERT INTO raw VALUES ('a', '1741942800.5  hit');
ASSERT VALUES dst (rowtime, rest) VALUES (1741942800500, 'hit');

--@test: an access log adds its time to the declared columns, and its late records are JSON
CREATE STREAM access (path STRING, status BIGINT)
  WITH (kafka_topic='log', value_format='COMBINED_LOG');
ASSERT STREAM access (path STRING, status BIGINT, ts TIMESTAMP) WITH (timestamp='ts');
CREATE TABLE dst WITH (late_topic='late') AS SELECT path, MAX(status) AS worst FROM access
  WINDOW TUMBLING (SIZE 1 MINUTE, GRACE PERIOD 0 SECONDS) GROUP BY path;
INSERT INTO raw VALUES ('a', '::1 - - [14/Mar/2025:10:00:05 +0100] "GET /a?b HTTP/1.1" 503 -');
INSERT INTO raw VALUES ('a', '::1 - - [14/Mar/2025:08:00:00 +0000] "GET /old HTTP/1.1" 200 1');
ASSERT VALUES dst (rowtime, path, worst) VALUES (1741942805000, '/a', 503);
ASSERT VALUES dst_late (path, status) VALUES ('/old', 200);

--@test: a column with no group
--@expected.error: has no group (?<LEVL>...) to fill the column LEVL; did you mean level?
CREATE STREAM x (levl STRING)
  WITH (kafka_topic='x', value_format='REGEX', value_pattern='(?<level>\w+)');

--@test: a malformed pattern
--@expected.error: is not a valid regular expression: missing closing parenthesis
CREATE STREAM x (a STRING) WITH (kafka_topic='x', value_format='REGEX', value_pattern='(?<a>');

--@test: no pattern
--@expected.error: the REGEX format needs a VALUE_PATTERN
CREATE STREAM x (a STRING) WITH (kafka_topic='x', value_format='REGEX');

--@test: a pattern for another format
--@expected.error: VALUE_PATTERN needs VALUE_FORMAT='REGEX'
CREATE STREAM x (a STRING) WITH (kafka_topic='x', value_format='JSON', value_pattern='(?<a>.)');

--@test: a column that an access log lacks
--@expected.error: did you mean REFERER?
CREATE STREAM x (referrer STRING) WITH (kafka_topic='x', value_format='COMBINED_LOG');

--@test: a column of an access log with the wrong type
--@expected.error: the column STATUS of COMBINED_LOG is INTEGER, not BOOLEAN
CREATE STREAM x (status BOOLEAN) WITH (kafka_topic='x', value_format='COMBINED_LOG');

--@test: a log as a key
--@expected.error: the COMBINED_LOG format is not for keys
CREATE STREAM x WITH (kafka_topic='x', format='COMBINED_LOG');

--@test: a log as a query's result
--@expected.error: the REGEX format is only for reading
CREATE STREAM x WITH (value_format='REGEX') AS SELECT * FROM raw;

--@test: values into a log
--@expected.error: the COMBINED_LOG format is only for reading
CREATE STREAM x WITH (kafka_topic='x', value_format='COMBINED_LOG');
INSERT INTO x (status) VALUES (200);

--@test: a query into a log
--@expected.error: the REGEX format is only for reading
CREATE STREAM x (host STRING KEY, text STRING)
  WITH (kafka_topic='x', value_format='REGEX', value_pattern='(?<text>.*)');
INSERT INTO x SELECT * FROM raw;
