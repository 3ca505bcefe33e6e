CREATE STREAM hits (page STRING KEY, status INT, ts BIGINT)
  WITH (kafka_topic='hits', value_format='JSON', timestamp='ts', idle_timeout='30 SECONDS');
-- A row here shows that nothing was written before it.
CREATE STREAM plain (page STRING KEY, ts BIGINT)
  WITH (kafka_topic='plain', value_format='JSON', timestamp='ts');

--@test: a quiet stream closes its window when the clock has brought time to the end plus the grace
CREATE TABLE t AS SELECT page, COUNT(*) AS n FROM hits
  WINDOW TUMBLING (SIZE 1 MINUTE, GRACE PERIOD 5 SECONDS) GROUP BY page EMIT FINAL;
INSERT INTO hits VALUES ('a', 200, 20000);
ADVANCE CLOCK BY 44999 MILLISECONDS;
INSERT INTO hits VALUES ('a', 200, 21000);
ADVANCE CLOCK BY 30 SECONDS;
ASSERT VALUES t (windowstart, n) VALUES (0, 2);
INSERT INTO hits VALUES ('a', 200, 22000); -- Late, and nothing comes twice.
ADVANCE CLOCK BY 1 HOUR;

--@test: time stands still until the timeout, and each record starts it anew
CREATE TABLE t AS SELECT page, COUNT(*) AS n FROM hits
  WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY page EMIT FINAL;
INSERT INTO hits VALUES ('a', 200, 1000);
ADVANCE CLOCK BY 29 SECONDS;
INSERT INTO hits VALUES ('a', 200, 2000);
ADVANCE CLOCK BY 29 SECONDS;
INSERT INTO hits VALUES ('a', 200, 3000);
ADVANCE CLOCK BY 29 SECONDS;
ADVANCE CLOCK BY 1 SECOND;
ASSERT VALUES t (n) VALUES (3);

--@test: without a timeout the clock moves nothing
CREATE TABLE t AS SELECT page, COUNT(*) AS n FROM plain
  WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY page EMIT FINAL;
INSERT INTO plain VALUES ('a', 1000);
ADVANCE CLOCK BY 1 DAY;
INSERT INTO plain VALUES ('a', 2000);
INSERT INTO plain VALUES ('a', 10000);
ASSERT VALUES t (n) VALUES (2);

--@test: records that WHERE removes move time, and so do those with no key
CREATE TABLE t AS SELECT page, COUNT(*) AS n FROM hits
  WINDOW TUMBLING (SIZE 10 SECONDS) WHERE status >= 500 GROUP BY page EMIT FINAL;
INSERT INTO hits VALUES ('a', 500, 1000);
INSERT INTO hits VALUES ('a', 200, 10000);
ASSERT VALUES t (windowstart, n) VALUES (0, 1);
INSERT INTO hits VALUES ('a', 500, 9000); -- Late.
INSERT INTO hits VALUES ('a', 500, 11000);
INSERT INTO hits VALUES (NULL, 500, 20000);
ASSERT VALUES t (windowstart, n) VALUES (10000, 1);

--@test: a removed record is not evaluated further
CREATE TABLE t AS SELECT 100 / status AS k, COUNT(*) AS n FROM hits
  WINDOW TUMBLING (SIZE 10 SECONDS) WHERE status > 0 GROUP BY 100 / status EMIT FINAL;
INSERT INTO hits VALUES ('a', 50, 1000);
INSERT INTO hits VALUES ('a', 0, 10000);
ASSERT VALUES t (k, n) VALUES (2, 1);

--@test: every kind of window closes
CREATE TABLE hopping_ AS SELECT page, COUNT(*) AS n FROM hits
  WINDOW HOPPING (SIZE 20 SECONDS, ADVANCE BY 10 SECONDS) GROUP BY page EMIT FINAL;
CREATE TABLE sliding AS SELECT page, COUNT(*) AS n FROM hits
  WINDOW SLIDING (SIZE 5 SECONDS) GROUP BY page EMIT FINAL;
CREATE TABLE sessions AS SELECT page, COUNT(*) AS n FROM hits
  WINDOW SESSION (20 SECONDS) GROUP BY page EMIT FINAL;
INSERT INTO hits VALUES ('a', 200, 15000);
ADVANCE CLOCK BY 30 SECONDS;
ASSERT VALUES hopping_ (windowstart, n) VALUES (0, 1);
ASSERT VALUES hopping_ (windowstart, n) VALUES (10000, 1);
ASSERT VALUES sliding (windowstart, n) VALUES (10000, 1);
ASSERT VALUES sessions (windowstart, n) VALUES (15000, 1);

--@test: an outer join gives the rows that wait, and they are not late for a window after it
CREATE STREAM unmatched AS SELECT h.page, p.ts FROM hits h
  LEFT JOIN plain p WITHIN 1 MINUTE GRACE PERIOD 0 SECONDS ON h.page = p.page;
CREATE TABLE t AS SELECT h.page, COUNT(*) AS n FROM hits h
  LEFT JOIN plain p WITHIN 1 MINUTE GRACE PERIOD 0 SECONDS ON h.page = p.page
  WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY h.page EMIT FINAL;
INSERT INTO hits VALUES ('a', 200, 1000);
ADVANCE CLOCK BY 40 SECONDS;
ADVANCE CLOCK BY 21 SECONDS;
ASSERT VALUES unmatched (h_page, p_ts) VALUES ('a', NULL);
ADVANCE CLOCK BY 10 SECONDS;
ASSERT VALUES t (windowstart, n) VALUES (0, 1);

--@test: a join is quiet only when both its streams are
CREATE STREAM joined AS SELECT h.page, p.ts FROM hits h
  LEFT JOIN plain p WITHIN 10 SECONDS GRACE PERIOD 0 SECONDS ON h.page = p.page;
INSERT INTO hits VALUES ('a', 200, 1000);
ADVANCE CLOCK BY 20 SECONDS;
INSERT INTO plain VALUES ('b', 2000);
ADVANCE CLOCK BY 20 SECONDS;
INSERT INTO plain VALUES ('a', 3000);
ASSERT VALUES joined (h_page, p_ts) VALUES ('a', 3000);

--@test: records that find no row in a table move time, and that table's changes do not end the quiet
CREATE TABLE pages (name STRING PRIMARY KEY, owner STRING)
  WITH (kafka_topic='pages', value_format='JSON');
CREATE TABLE t AS SELECT owner, COUNT(*) AS n FROM hits JOIN pages ON page = name
  WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY owner EMIT FINAL;
INSERT INTO pages VALUES ('a', 'ann');
INSERT INTO hits VALUES ('a', 200, 1000);
INSERT INTO hits VALUES ('unknown', 200, 10000);
ASSERT VALUES t (windowstart) VALUES (0);
INSERT INTO hits VALUES ('a', 200, 11000);
ADVANCE CLOCK BY 20 SECONDS;
INSERT INTO pages VALUES ('b', 'bo');
ADVANCE CLOCK BY 10 SECONDS;
ASSERT VALUES t (windowstart) VALUES (10000);

--@test: a stream made by a query follows that query's time, and not the clock
CREATE STREAM errors AS SELECT * FROM hits WHERE status >= 500;
CREATE TABLE t AS SELECT page, COUNT(*) AS n FROM errors
  WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY page EMIT FINAL;
INSERT INTO hits VALUES ('a', 500, 1000);
ADVANCE CLOCK BY 20 SECONDS;
INSERT INTO hits VALUES ('a', 200, 2000);
ADVANCE CLOCK BY 20 SECONDS;
INSERT INTO hits VALUES ('a', 500, 3000);
ADVANCE CLOCK BY 20 SECONDS;
INSERT INTO hits VALUES ('a', 200, 10000);
ADVANCE CLOCK BY 20 SECONDS;
ASSERT VALUES t (n) VALUES (2);

--@test: a roll-up closes with the windows below it
CREATE TABLE tens AS SELECT page, COUNT(*) AS n FROM hits
  WINDOW TUMBLING (SIZE 10 SECONDS, GRACE PERIOD 1 MINUTE) GROUP BY page;
CREATE TABLE t AS SELECT page, SUM(n) AS n FROM tens
  WINDOW TUMBLING (SIZE 1 MINUTE) GROUP BY page EMIT FINAL;
INSERT INTO hits VALUES ('a', 200, 51000);
ADVANCE CLOCK BY 68 SECONDS;
INSERT INTO hits VALUES ('a', 200, 52000);
ADVANCE CLOCK BY 30 SECONDS;
ASSERT VALUES t (windowstart, n) VALUES (0, 2);

--@test: a table with no window has no time to move
--@expected.error: takes no IDLE_TIMEOUT
CREATE TABLE t (k INT PRIMARY KEY, v INT)
  WITH (kafka_topic='t', value_format='JSON', idle_timeout='1 MINUTE');

--@test: it belongs on the source
--@expected.error: IDLE_TIMEOUT goes on the stream that this query reads
CREATE TABLE t WITH (idle_timeout='1 MINUTE') AS SELECT page, COUNT(*) AS n FROM plain
  WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY page EMIT FINAL;

--@test: a timeout needs a unit
--@expected.error: in '30'
CREATE STREAM s (v INT) WITH (kafka_topic='s', value_format='JSON', idle_timeout=30);

--@test: a timeout of nothing
--@expected.error: IDLE_TIMEOUT must be at least 1 ms
CREATE STREAM s (v INT) WITH (kafka_topic='s', value_format='JSON', idle_timeout='0 SECONDS');
