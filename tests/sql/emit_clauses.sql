CREATE STREAM views (page STRING KEY, ms INT, ts BIGINT)
  WITH (kafka_topic='views', value_format='JSON', timestamp='ts');

--@test: the top rows of each window come in order, and ties go by key
CREATE TABLE t AS SELECT page, COUNT(*) AS n FROM views WINDOW TUMBLING (SIZE 10 SECONDS)
  GROUP BY page ORDER BY n DESC EMIT FINAL LIMIT 2 PER WINDOW;
INSERT INTO views VALUES ('c', 1, 1000);
INSERT INTO views VALUES ('d', 1, 1000);
INSERT INTO views VALUES ('d', 1, 1000);
INSERT INTO views VALUES ('b', 1, 1000);
INSERT INTO views VALUES ('a', 1, 10000);
ASSERT VALUES t (windowstart, page, n) VALUES (0, 'd', 2);
ASSERT VALUES t (windowstart, page, n) VALUES (0, 'b', 1);
INSERT INTO views VALUES ('a', 1, 20000);
ASSERT VALUES t (windowstart, page, n) VALUES (10000, 'a', 1);

--@test: the order may use aggregates that are not selected, after HAVING, with NULL last
CREATE TABLE t AS SELECT page, COUNT(*) AS n FROM views
  WINDOW HOPPING (SIZE 20 SECONDS, ADVANCE BY 10 SECONDS) GROUP BY page HAVING page <> 'x'
  ORDER BY MAX(ms) DESC, 2 ASC EMIT FINAL LIMIT 3 PER WINDOW;
INSERT INTO views VALUES ('a', NULL, 1000);
INSERT INTO views VALUES ('b', 5, 1000);
INSERT INTO views VALUES ('b', 5, 1000);
INSERT INTO views VALUES ('x', 99, 1000);
INSERT INTO views VALUES ('c', 5, 11000);
INSERT INTO views VALUES ('z', 1, 90000);
ASSERT VALUES t (windowstart, page) VALUES (0, 'c');
ASSERT VALUES t (windowstart, page) VALUES (0, 'b');
ASSERT VALUES t (windowstart, page) VALUES (0, 'a');
ASSERT VALUES t (windowstart, page) VALUES (10000, 'c');

--@test: the top rows of a roll-up
CREATE TABLE tens AS SELECT page, COUNT(*) AS n FROM views
  WINDOW TUMBLING (SIZE 10 SECONDS, GRACE PERIOD 0 SECONDS) GROUP BY page;
CREATE TABLE t AS SELECT page, SUM(n) AS n FROM tens WINDOW TUMBLING (SIZE 1 MINUTE)
  GROUP BY page ORDER BY n DESC EMIT FINAL LIMIT 1 PER WINDOW;
INSERT INTO views VALUES ('a', 1, 1000);
INSERT INTO views VALUES ('b', 1, 1000);
INSERT INTO views VALUES ('b', 1, 50000);
INSERT INTO views VALUES ('a', 1, 60000);
ASSERT VALUES t (page, n) VALUES ('b', 2);

--@test: a key that goes quiet gets empty rows for a time, in the order of the others
CREATE TABLE t AS SELECT page, COUNT(*) AS n, SUM(ms) AS total, AVG(ms) AS mean, MAX(ms) AS most
  FROM views WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY page EMIT FINAL FILL EMPTY FOR 20 SECONDS;
INSERT INTO views VALUES ('a', 4, 1000);
INSERT INTO views VALUES ('c', 4, 1000);
INSERT INTO views VALUES ('b', 4, 11000);
INSERT INTO views VALUES ('c', 4, 21000);
INSERT INTO views VALUES ('z', 4, 99000);
ASSERT VALUES t (windowstart, page, n) VALUES (0, 'a', 1);
ASSERT VALUES t (windowstart, page, n) VALUES (0, 'c', 1);
ASSERT VALUES t (rowtime, windowend, page, n, total, mean, most) VALUES (10000, 20000, 'a', 0, 0, NULL, NULL);
ASSERT VALUES t (windowstart, page, n) VALUES (10000, 'b', 1);
ASSERT VALUES t (windowstart, page, n) VALUES (10000, 'c', 0);
ASSERT VALUES t (windowstart, page, n) VALUES (20000, 'a', 0);
ASSERT VALUES t (windowstart, page, n) VALUES (20000, 'b', 0);
ASSERT VALUES t (windowstart, page, n) VALUES (20000, 'c', 1);
ASSERT VALUES t (windowstart, page, n) VALUES (30000, 'b', 0);
ASSERT VALUES t (windowstart, page, n) VALUES (30000, 'c', 0);
ASSERT VALUES t (windowstart, page, n) VALUES (40000, 'c', 0);

--@test: an empty window is given when it closes, and HAVING can ask for just those
CREATE TABLE t AS SELECT page, COUNT(*) AS n FROM views
  WINDOW HOPPING (SIZE 20 SECONDS, ADVANCE BY 10 SECONDS, GRACE PERIOD 5 SECONDS) GROUP BY page
  HAVING COUNT(*) = 0 EMIT FINAL FILL EMPTY FOR 1 HOUR;
INSERT INTO views VALUES ('a', 1, 1000);
INSERT INTO views VALUES ('b', 1, 34999);
INSERT INTO views VALUES ('b', 1, 35000);
ASSERT VALUES t (page, windowstart) VALUES ('a', 10000);
INSERT INTO views VALUES ('a', 1, 39000);
INSERT INTO views VALUES ('b', 1, 45000);

--@test: silence of a whole stream shows with an idle timeout
CREATE STREAM beats (ts BIGINT)
  WITH (kafka_topic='beats', value_format='JSON', timestamp='ts', idle_timeout='5 SECONDS');
CREATE TABLE t AS SELECT COUNT(*) AS n FROM beats WINDOW TUMBLING (SIZE 10 SECONDS)
  EMIT FINAL FILL EMPTY FOR 1 HOUR;
INSERT INTO beats VALUES (1000);
ADVANCE CLOCK BY 10 SECONDS;
ASSERT VALUES t (windowstart, n) VALUES (0, 1);
ADVANCE CLOCK BY 10 SECONDS;
ASSERT VALUES t (windowstart, n) VALUES (10000, 0);

--@test: empty months
CREATE TABLE t AS SELECT page, FROM_UNIXTIME(WINDOWEND) AS ends, COUNT(*) AS n FROM views
  WINDOW TUMBLING (SIZE 1 MONTH) GROUP BY page EMIT FINAL FILL EMPTY FOR 40 DAYS;
INSERT INTO views VALUES ('a', 1, 1000);
INSERT INTO views VALUES ('b', 1, 99000000000);
ASSERT VALUES t (ends, n) VALUES ('1970-02-01', 1);
ASSERT VALUES t (ends, n) VALUES ('1970-03-01', 0);
ASSERT VALUES t (ends, n) VALUES ('1970-04-01', 0);

--@test: each changed window's latest row comes once in an interval
CREATE TABLE t AS SELECT page, COUNT(*) AS n FROM views
  WINDOW TUMBLING (SIZE 10 SECONDS, GRACE PERIOD 0 SECONDS) GROUP BY page
  EMIT CHANGES EVERY 10 SECONDS;
INSERT INTO views VALUES ('b', 1, 1000);
INSERT INTO views VALUES ('b', 1, 2000);
ADVANCE CLOCK BY 9 SECONDS;
INSERT INTO views VALUES ('b', 1, 3000);
INSERT INTO views VALUES ('a', 1, 4000);
INSERT INTO views VALUES ('a', 1, 11000);
ADVANCE CLOCK BY 1 SECOND;
ASSERT VALUES t (windowstart, page, n) VALUES (0, 'a', 1);
ASSERT VALUES t (rowtime, windowstart, page, n) VALUES (3000, 0, 'b', 3);
ASSERT VALUES t (windowstart, page, n) VALUES (10000, 'a', 1);
ADVANCE CLOCK BY 10 SECONDS;
INSERT INTO views VALUES ('a', 1, 12000);
ADVANCE CLOCK BY 10 SECONDS;
ASSERT VALUES t (windowstart, page, n) VALUES (10000, 'a', 2);

--@test: only a session that was given gets a tombstone
CREATE TABLE t AS SELECT page, COUNT(*) AS n FROM views WINDOW SESSION (10 SECONDS) GROUP BY page
  EMIT CHANGES EVERY 1 SECOND;
INSERT INTO views VALUES ('a', 1, 1000);
INSERT INTO views VALUES ('a', 1, 2000);
ADVANCE CLOCK BY 1 SECOND;
ASSERT VALUES t (windowstart, windowend, n) VALUES (1000, 2000, 2);
INSERT INTO views VALUES ('a', 1, 3000);
INSERT INTO views VALUES ('a', 1, 4000);
ADVANCE CLOCK BY 1 SECOND;
ASSERT NULL VALUES t (page, windowstart, windowend) KEY ('a', 1000, 2000);
ASSERT VALUES t (windowstart, windowend, n) VALUES (1000, 4000, 4);

--@test: it serves a table with no window too
CREATE TABLE t AS SELECT page, COUNT(*) AS n FROM views GROUP BY page HAVING COUNT(*) < 3
  EMIT CHANGES EVERY 1 SECOND;
INSERT INTO views VALUES ('a', 1, 1000);
INSERT INTO views VALUES ('a', 1, 1000);
ADVANCE CLOCK BY 1 SECOND;
ASSERT VALUES t (n) VALUES (2);
INSERT INTO views VALUES ('a', 1, 1000);
ADVANCE CLOCK BY 1 SECOND;
ASSERT NULL VALUES t (page) KEY ('a');

--@test: top rows of changes
--@expected.error: needs EMIT FINAL
SELECT page, COUNT(*) AS n FROM views WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY page
  ORDER BY n LIMIT 3 PER WINDOW;

--@test: top rows of sessions
--@expected.error: needs TUMBLING or HOPPING windows
SELECT page, COUNT(*) AS n FROM views WINDOW SESSION (1 HOUR) GROUP BY page
  ORDER BY n EMIT FINAL LIMIT 3 PER WINDOW;

--@test: top rows with no groups
--@expected.error: needs GROUP BY
SELECT COUNT(*) AS n FROM views WINDOW TUMBLING (SIZE 1 HOUR) ORDER BY n EMIT FINAL LIMIT 3 PER WINDOW;

--@test: top rows of a stream
--@expected.error: needs WINDOW and GROUP BY
SELECT * FROM views ORDER BY ms LIMIT 3 PER WINDOW;

--@test: a limit for each window with no order
--@expected.error: needs ORDER BY
SELECT page, COUNT(*) FROM views WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY page EMIT FINAL LIMIT 3 PER WINDOW;

--@test: an order with a plain limit
--@expected.error: end with EMIT FINAL LIMIT n PER WINDOW
SELECT page, COUNT(*) AS n FROM views WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY page
  ORDER BY n EMIT FINAL LIMIT 3;

--@test: an order by a column that is not grouped
--@expected.error: MS is neither in GROUP BY
SELECT page, COUNT(*) FROM views WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY page
  ORDER BY ms EMIT FINAL LIMIT 3 PER WINDOW;

--@test: an order by an array
--@expected.error: cannot order values of type ARRAY
SELECT page, COLLECT_LIST(ms) AS l FROM views WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY page
  ORDER BY l EMIT FINAL LIMIT 3 PER WINDOW;

--@test: empty sliding windows
--@expected.error: FILL EMPTY needs TUMBLING or HOPPING
SELECT COUNT(*) FROM views WINDOW SLIDING (SIZE 1 HOUR) EMIT FINAL FILL EMPTY FOR 1 HOUR;

--@test: empty changes
--@expected.error: FILL EMPTY needs EMIT FINAL
SELECT COUNT(*) FROM views WINDOW TUMBLING (SIZE 1 HOUR) EMIT CHANGES FILL EMPTY FOR 1 HOUR;

--@test: final rows at a rate
--@expected.error: EVERY needs EMIT CHANGES
SELECT COUNT(*) FROM views WINDOW TUMBLING (SIZE 1 HOUR) EMIT FINAL EVERY 1 SECOND;

--@test: a stream at a rate
--@expected.error: it needs a table
SELECT * FROM views EMIT CHANGES EVERY 1 SECOND;

--@test: the new words are still names
CREATE STREAM words (order INT, every INT, fill INT, empty INT, per INT, deduplicate INT,
  week INT, zone INT, offset INT, clock INT, desc INT) WITH (kafka_topic='w', value_format='JSON');
CREATE STREAM t AS SELECT order, every fill, empty + per AS deduplicate, week, desc FROM words order
  WHERE order.zone = offset + clock;
INSERT INTO words VALUES (1, 2, 3, 4, 5, 6, 7, 3, 1, 2, 9);
ASSERT VALUES t VALUES (1, 2, 9, 7, 9);
