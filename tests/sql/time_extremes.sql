-- The greatest time of a record, 2^62 ms, with the longest span, 2^56 ms.

DEFINE last = '4611686018427387904';
DEFINE longest = '72057594037927936';
CREATE STREAM src (k STRING KEY, ts BIGINT) WITH (kafka_topic='src', value_format='JSON',
  timestamp='ts', idle_timeout='1 MILLISECOND');

--@test: a time out of range is skipped
CREATE STREAM dst AS SELECT * FROM src;
INSERT INTO src VALUES ('a', -1);
INSERT INTO src VALUES ('a', 4611686018427387905);
INSERT INTO src VALUES ('a', 9223372036854775807);
INSERT INTO src VALUES ('a', ${last});
ASSERT VALUES dst (rowtime) VALUES (${last});

--@test: a longer span is refused
--@expected.error: cannot exceed 2^56 ms
CREATE STREAM dst AS SELECT * FROM src DEDUPLICATE BY k WITHIN 72057594037927937 MILLISECONDS;

--@test: tumbling, with the longest grace, and its late records
CREATE TABLE dst WITH (late_topic='late') AS SELECT k, COUNT(*) AS n FROM src
  WINDOW TUMBLING (SIZE ${longest} MILLISECONDS, GRACE PERIOD ${longest} MILLISECONDS) GROUP BY k;
INSERT INTO src VALUES ('a', ${last});
INSERT INTO src VALUES ('a', 0);
ASSERT VALUES dst (windowstart, windowend) VALUES (${last}, 4683743612465315840);
ASSERT VALUES dst_late (late_by_ms, closed_at) VALUES (${last}, 144115188075855872);

--@test: hopping windows of a millisecond's advance leap the whole range
CREATE TABLE dst AS SELECT k, COUNT(*) AS n FROM src WINDOW HOPPING (SIZE 2 MILLISECONDS,
  ADVANCE BY 1 MILLISECOND, RETENTION ${longest} MILLISECONDS, GRACE PERIOD 0 SECONDS)
  GROUP BY k EMIT FINAL;
INSERT INTO src VALUES ('a', 0);
INSERT INTO src VALUES ('a', 4611686018427387903);
INSERT INTO src VALUES ('a', ${last});
ASSERT VALUES dst (windowstart, n) VALUES (0, 1);
ASSERT VALUES dst (windowend, n) VALUES (${last}, 1);

--@test: sliding
CREATE TABLE dst AS SELECT k, COUNT(*) AS n FROM src
  WINDOW SLIDING (SIZE ${longest} MILLISECONDS, GRACE PERIOD ${longest} MILLISECONDS) GROUP BY k;
INSERT INTO src VALUES ('a', ${last});
ASSERT VALUES dst (windowstart, windowend, n) VALUES (4539628424389459968, ${last}, 1);

--@test: a session
CREATE TABLE dst AS SELECT k, COUNT(*) AS n FROM src
  WINDOW SESSION (${longest} MILLISECONDS, GRACE PERIOD ${longest} MILLISECONDS)
  GROUP BY k EMIT FINAL;
INSERT INTO src VALUES ('a', 0);
INSERT INTO src VALUES ('a', 72057594037927936);
INSERT INTO src VALUES ('a', ${last});
ASSERT VALUES dst (windowstart, windowend, n) VALUES (0, 72057594037927936, 2);

--@test: a calendar's month, in April of the year 146,140,482
CREATE TABLE dst AS SELECT k, COUNT(*) AS n FROM src
  WINDOW TUMBLING (SIZE 1 MONTH, TIME ZONE '+09:00', GRACE PERIOD ${longest} MILLISECONDS)
  GROUP BY k;
INSERT INTO src VALUES ('a', ${last});
ASSERT VALUES dst (windowstart, windowend) VALUES (4611686016351600000, 4611686018943600000);

--@test: windows over windows
CREATE TABLE parts AS SELECT k, COUNT(*) AS n FROM src
  WINDOW TUMBLING (SIZE ${longest} MILLISECONDS, GRACE PERIOD ${longest} MILLISECONDS) GROUP BY k;
CREATE TABLE dst AS SELECT k, SUM(n) AS n FROM parts
  WINDOW TUMBLING (SIZE ${longest} MILLISECONDS) GROUP BY k;
INSERT INTO src VALUES ('a', ${last});
ASSERT VALUES dst (windowstart, n) VALUES (${last}, 1);

--@test: a join pads a row from the other end, and matches at exactly its reach
CREATE STREAM other (k STRING KEY, ts BIGINT)
  WITH (kafka_topic='other', value_format='JSON', timestamp='ts');
CREATE STREAM dst AS SELECT src.k, src.ts AS a, other.ts AS b FROM src
  LEFT JOIN other WITHIN ${longest} MILLISECONDS GRACE PERIOD ${longest} MILLISECONDS
  ON src.k = other.k;
INSERT INTO src VALUES ('a', 0);
INSERT INTO other VALUES ('a', 4539628424389459968);
INSERT INTO src VALUES ('a', ${last});
ASSERT VALUES dst (a, b) VALUES (0, NULL);
ASSERT VALUES dst (a, b) VALUES (${last}, 4539628424389459968);

--@test: duplicates
CREATE STREAM dst AS SELECT * FROM src DEDUPLICATE BY k WITHIN ${longest} MILLISECONDS;
INSERT INTO src VALUES ('a', 4539628424389459968);
INSERT INTO src VALUES ('a', ${last});
ASSERT VALUES dst (ts) VALUES (4539628424389459968);

--@test: the longest quiet takes stream time no further than the greatest time
CREATE TABLE dst AS SELECT k, COUNT(*) AS n FROM src
  WINDOW TUMBLING (SIZE 1 MILLISECOND, GRACE PERIOD 0 SECONDS) GROUP BY k
  EMIT FINAL FILL EMPTY FOR 1 DAY;
INSERT INTO src VALUES ('a', 4611686018427387902);
ADVANCE CLOCK BY ${longest} MILLISECONDS;
ASSERT VALUES dst (windowstart, n) VALUES (4611686018427387902, 1);
ASSERT VALUES dst (windowstart, n) VALUES (4611686018427387903, 0);

--@test: more empty windows than a run could give are refused
--@expected.error: FILL EMPTY can give a key at most 100000000 empty windows
CREATE TABLE dst AS SELECT k, COUNT(*) AS n FROM src WINDOW TUMBLING (SIZE 1 MILLISECOND)
  GROUP BY k EMIT FINAL FILL EMPTY FOR ${longest} MILLISECONDS;

--@test: the date functions take any TIMESTAMP
CREATE STREAM instants (ms BIGINT) WITH (kafka_topic='instants', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(FROM_UNIXTIME(ms) AS STRING) AS text,
  FORMAT_TIMESTAMP(FROM_UNIXTIME(ms), 'MM-dd HH:mm', '+18:00') AS east,
  FORMAT_TIMESTAMP(FROM_UNIXTIME(ms), 'MM-dd HH:mm', '-18:00') AS west FROM instants;
INSERT INTO instants VALUES (9223372036854775807);
INSERT INTO instants VALUES (-9223372036854775808);
ASSERT VALUES dst VALUES ('+292278994-08-17T07:12:55.807', '08-18 01:12', '08-16 13:12');
ASSERT VALUES dst VALUES ('-292275055-05-16T16:47:04.192', '05-17 10:47', '05-15 22:47');
