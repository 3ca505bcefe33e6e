CREATE STREAM taps (gate STRING KEY, fare INT, ts BIGINT)
  WITH (kafka_topic='taps', value_format='JSON', timestamp='ts');
CREATE TABLE changing AS SELECT gate, COUNT(*) AS n, SUM(fare) AS total FROM taps
  WINDOW TUMBLING (SIZE 10 SECONDS, GRACE PERIOD 15 SECONDS) GROUP BY gate;
CREATE TABLE settled AS SELECT gate, COUNT(*) AS n, SUM(fare) AS total FROM taps
  WINDOW TUMBLING (SIZE 10 SECONDS, GRACE PERIOD 15 SECONDS) GROUP BY gate EMIT FINAL;

--@test: an update replaces the earlier row, even in MIN and MAX
CREATE TABLE t AS SELECT gate, COUNT(*) AS parts, SUM(n) AS n, MAX(total) AS most,
  MIN(WINDOWSTART) AS first FROM changing WINDOW TUMBLING (SIZE 1 MINUTE) GROUP BY gate;
INSERT INTO taps VALUES ('a', 9, 11000);
INSERT INTO taps VALUES ('a', 5, 21000);
INSERT INTO taps VALUES ('a', -8, 12000);
ASSERT VALUES t (windowstart, parts, n, most, first) VALUES (0, 1, 1, 9, 10000);
ASSERT VALUES t (parts, n, most) VALUES (2, 2, 9);
ASSERT VALUES t (parts, n, most) VALUES (2, 3, 5);

--@test: the inner grace makes no row late
CREATE TABLE t AS SELECT gate, SUM(n) AS n FROM changing
  WINDOW TUMBLING (SIZE 1 MINUTE) GROUP BY gate EMIT FINAL;
CREATE TABLE u AS SELECT gate, SUM(n) AS n FROM settled
  WINDOW TUMBLING (SIZE 1 MINUTE) GROUP BY gate EMIT FINAL;
INSERT INTO taps VALUES ('a', 1, 1000);
INSERT INTO taps VALUES ('a', 1, 74999);
INSERT INTO taps VALUES ('a', 1, 59000);
INSERT INTO taps VALUES ('a', 1, 80000);
ASSERT VALUES t (windowstart, windowend, n) VALUES (0, 60000, 2);
INSERT INTO taps VALUES ('a', 1, 95000);
ASSERT VALUES u (windowstart, windowend, n) VALUES (0, 60000, 2);

--@test: a row belongs to the window that holds its start, wherever its records lie
CREATE TABLE t AS SELECT SUM(n) AS n FROM changing WINDOW TUMBLING (SIZE 15 SECONDS);
INSERT INTO taps VALUES ('a', 1, 19000);
INSERT INTO taps VALUES ('b', 1, 1000);
ASSERT VALUES t (windowstart, n) VALUES (0, 1);
ASSERT VALUES t (windowstart, n) VALUES (0, 2);

--@test: a row that changes its group leaves the old one, which then goes
CREATE TABLE t AS SELECT n, COUNT(*) AS gates FROM changing
  WINDOW TUMBLING (SIZE 1 MINUTE) GROUP BY n;
INSERT INTO taps VALUES ('a', 1, 1000);
INSERT INTO taps VALUES ('b', 1, 1000);
INSERT INTO taps VALUES ('a', 1, 2000);
INSERT INTO taps VALUES ('b', 1, 2000);
ASSERT VALUES t (n, gates) VALUES (1, 1);
ASSERT VALUES t (n, gates) VALUES (1, 2);
ASSERT VALUES t (n, gates) VALUES (1, 1);
ASSERT VALUES t (n, gates) VALUES (2, 1);
ASSERT NULL VALUES t (n) KEY (1);
ASSERT VALUES t (n, gates) VALUES (2, 2);

--@test: a row that stops matching WHERE is taken out, and HAVING sees that
CREATE TABLE t AS SELECT gate, SUM(total) AS total FROM changing
  WINDOW HOPPING (SIZE 1 MINUTE, ADVANCE BY 30 SECONDS) WHERE n < 2 GROUP BY gate
  HAVING SUM(total) > 5;
INSERT INTO taps VALUES ('a', 3, 1000);
INSERT INTO taps VALUES ('a', 4, 11000);
INSERT INTO taps VALUES ('a', 1, 12000);
ASSERT VALUES t (total) VALUES (7);
ASSERT NULL VALUES t (gate, windowstart) KEY ('a', 0);

--@test: merged sessions count once
CREATE TABLE visits AS SELECT gate, COUNT(*) AS n FROM taps
  WINDOW SESSION (5 SECONDS, GRACE PERIOD 10 SECONDS) GROUP BY gate;
CREATE TABLE t AS SELECT COUNT(*) AS visits, SUM(n) AS n FROM visits
  WINDOW TUMBLING (SIZE 1 MINUTE, GRACE PERIOD 1 MINUTE) EMIT FINAL;
INSERT INTO taps VALUES ('a', 1, 1000);
INSERT INTO taps VALUES ('a', 1, 10000);
INSERT INTO taps VALUES ('a', 1, 5000);
INSERT INTO taps VALUES ('b', 1, 5000);
INSERT INTO taps VALUES ('a', 1, 120000);
ASSERT VALUES t (visits, n) VALUES (2, 4);

--@test: final rows can enter any kind of window
CREATE TABLE t AS SELECT gate, SUM(n) AS n FROM settled
  WINDOW SESSION (10 SECONDS) GROUP BY gate EMIT FINAL;
INSERT INTO taps VALUES ('a', 1, 1000);
INSERT INTO taps VALUES ('a', 1, 19000);
INSERT INTO taps VALUES ('a', 1, 50000);
INSERT INTO taps VALUES ('a', 1, 100000);
ASSERT VALUES t (windowstart, windowend, n) VALUES (0, 10000, 2);

--@test: three levels
CREATE TABLE halves AS SELECT gate, SUM(n) AS n FROM changing
  WINDOW TUMBLING (SIZE 30 SECONDS) GROUP BY gate;
CREATE TABLE t AS SELECT SUM(n) AS n FROM halves WINDOW TUMBLING (SIZE 1 MINUTE) EMIT FINAL;
INSERT INTO taps VALUES ('a', 1, 1000);
INSERT INTO taps VALUES ('b', 1, 74000);
INSERT INTO taps VALUES ('b', 1, 59000);
INSERT INTO taps VALUES ('a', 1, 200000);
ASSERT VALUES t (windowstart, n) VALUES (0, 2);
ASSERT VALUES t (windowstart, n) VALUES (60000, 1);

--@test: a filter on a windowed table keeps the windows, and deletes a row that stops matching
CREATE TABLE t AS SELECT gate, total, WINDOWEND AS ends FROM changing WHERE total > 2;
INSERT INTO taps VALUES ('a', 3, 1000);
INSERT INTO taps VALUES ('a', 1, 24999);
INSERT INTO taps VALUES ('a', -3, 2000);
ASSERT VALUES t (gate, windowstart, total, ends) VALUES ('a', 0, 3, 10000);
ASSERT NULL VALUES t (gate, windowstart) KEY ('a', 0);

--@test: GROUP BY with no window totals the windows
CREATE TABLE t AS SELECT gate, SUM(n) AS n FROM changing GROUP BY gate;
CREATE TABLE u AS SELECT gate, MAX(n) AS most FROM settled GROUP BY gate;
INSERT INTO taps VALUES ('a', 1, 1000);
INSERT INTO taps VALUES ('a', 1, 2000);
INSERT INTO taps VALUES ('a', 1, 30000);
ASSERT VALUES t (n) VALUES (1);
ASSERT VALUES t (n) VALUES (2);
ASSERT VALUES t (n) VALUES (3);
ASSERT VALUES u (most) VALUES (2);

--@test: two windowed tables join window by window, and the bounds are the join's
CREATE TABLE t AS SELECT c.gate, WINDOWSTART AS opens, c.n AS so_far, s.n AS in_the_end
  FROM changing c LEFT JOIN settled s ON c.gate = s.gate;
INSERT INTO taps VALUES ('a', 1, 1000);
INSERT INTO taps VALUES ('a', 1, 25000);
ASSERT VALUES t (opens, so_far, in_the_end) VALUES (0, 1, NULL);
ASSERT VALUES t (opens, so_far, in_the_end) VALUES (0, 1, 1);
ASSERT VALUES t (opens, so_far, in_the_end) VALUES (20000, 1, NULL);

--@test: a windowed table looks up a plain one, and can be rolled up by what it finds
CREATE TABLE gates (name STRING PRIMARY KEY, zone STRING)
  WITH (kafka_topic='gates', value_format='JSON');
CREATE TABLE named AS SELECT gate, zone, n FROM changing LEFT JOIN gates ON gate = name;
CREATE TABLE t AS SELECT zone, SUM(n) AS n FROM changing JOIN gates ON gate = name
  WINDOW TUMBLING (SIZE 1 MINUTE) GROUP BY zone;
INSERT INTO gates VALUES ('a', 'east');
INSERT INTO taps VALUES ('a', 1, 11000);
INSERT INTO taps VALUES ('a', 1, 12000);
INSERT INTO taps VALUES ('b', 1, 13000);
ASSERT VALUES named (gate, windowstart, zone, n) VALUES ('a', 10000, 'east', 1);
ASSERT VALUES named (gate, windowstart, zone, n) VALUES ('a', 10000, 'east', 2);
ASSERT VALUES named (gate, windowstart, zone, n) VALUES ('b', 10000, NULL, 1);
ASSERT VALUES t (zone, n) VALUES ('east', 1);
ASSERT VALUES t (zone, n) VALUES ('east', 2);

--@test: the bounds work in HAVING
CREATE TABLE t AS SELECT gate, COUNT(*) AS n FROM taps WINDOW SESSION (5 SECONDS) GROUP BY gate
  HAVING WINDOWEND - WINDOWSTART >= 3000 EMIT FINAL;
INSERT INTO taps VALUES ('a', 1, 1000);
INSERT INTO taps VALUES ('b', 1, 1000);
INSERT INTO taps VALUES ('b', 1, 4000);
INSERT INTO taps VALUES ('c', 1, 60000);
ASSERT VALUES t (gate, n) VALUES ('b', 2);

--@test: the bounds work in a window after a join
CREATE STREAM doors (gate STRING KEY, ts BIGINT)
  WITH (kafka_topic='doors', value_format='JSON', timestamp='ts');
CREATE TABLE t AS SELECT t.gate, WINDOWEND AS ends, COUNT(*) AS n FROM taps t
  JOIN doors d WITHIN 1 SECOND ON t.gate = d.gate WINDOW TUMBLING (SIZE 10 SECONDS)
  GROUP BY t.gate HAVING WINDOWSTART > 0;
INSERT INTO taps VALUES ('a', 1, 11000);
INSERT INTO doors VALUES ('a', 11500);
ASSERT VALUES t (ends, n) VALUES (20000, 1);

--@test: with no GROUP BY the window is the key, and another query can read that
CREATE TABLE t AS SELECT COUNT(*) AS n FROM taps WINDOW TUMBLING (SIZE 10 SECONDS);
CREATE TABLE u AS SELECT n * 2 AS twice FROM t WHERE n < 2;
INSERT INTO taps VALUES ('a', 1, 11000);
INSERT INTO taps VALUES (NULL, 1, 12000);
ASSERT VALUES t (windowstart, n) VALUES (10000, 1);
ASSERT VALUES t (windowstart, n) VALUES (10000, 2);
ASSERT VALUES u (windowstart, twice) VALUES (10000, 2);
ASSERT NULL VALUES u (windowstart) KEY (10000);

--@test: rows that change cannot enter a session
--@expected.error: their source must be made with EMIT FINAL
SELECT COUNT(*) FROM changing WINDOW SESSION (1 MINUTE);

--@test: sessions have no bound on their delay
--@expected.error: needs a GRACE PERIOD, as long as the longest session
CREATE TABLE visits AS SELECT gate, COUNT(*) AS n FROM taps WINDOW SESSION (5 SECONDS) GROUP BY gate;
SELECT COUNT(*) FROM visits WINDOW TUMBLING (SIZE 1 MINUTE) EMIT FINAL;

--@test: nor has a table that is only declared
--@expected.error: needs a GRACE PERIOD, since no query here makes its source
CREATE TABLE d (k INT PRIMARY KEY, n INT)
  WITH (kafka_topic='d', value_format='JSON', window_type='TUMBLING', window_size='1 MINUTE');
SELECT SUM(n) FROM d WINDOW TUMBLING (SIZE 1 HOUR) EMIT FINAL;

--@test: a changing row cannot look up by a value
--@expected.error: only by its key columns
CREATE TABLE prices (n BIGINT PRIMARY KEY, label STRING) WITH (kafka_topic='p', value_format='JSON');
SELECT * FROM changing c JOIN prices p ON c.n = p.n;
