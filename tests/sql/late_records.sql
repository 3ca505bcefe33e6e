CREATE STREAM taps (gate STRING KEY, fare INT, card STRING, ts BIGINT)
  WITH (kafka_topic='taps', value_format='JSON', timestamp='ts');

--@test: a late record goes whole to the late topic, with its own key and time
CREATE TABLE t WITH (late_topic='missed') AS SELECT fare, COUNT(*) AS n FROM taps
  WINDOW TUMBLING (SIZE 10 SECONDS, GRACE PERIOD 2 SECONDS) GROUP BY fare EMIT FINAL;
ASSERT STREAM t_late (gate STRING KEY, fare INT, card STRING, ts BIGINT, stream_time BIGINT,
  late_by_ms BIGINT, closed_at BIGINT) WITH (kafka_topic='missed', value_format='JSON');
INSERT INTO taps VALUES ('north', 3, 'c1', 11999);
INSERT INTO taps VALUES ('north', 3, 'c2', 9000);
INSERT INTO taps VALUES ('north', 3, 'c3', 15000);
INSERT INTO taps VALUES ('south', 4, 'c4', 8000);
INSERT INTO taps VALUES ('south', NULL, 'no group, and so not late', 7000);
ASSERT VALUES t_late (rowtime, gate, fare, card, ts, stream_time, late_by_ms, closed_at)
  VALUES (8000, 'south', 4, 'c4', 8000, 15000, 7000, 12000);

--@test: only a record that misses all its windows is late
CREATE TABLE h WITH (late_topic='h_missed') AS SELECT gate, COUNT(*) AS n FROM taps
  WINDOW HOPPING (SIZE 10 SECONDS, ADVANCE BY 5 SECONDS) GROUP BY gate EMIT FINAL;
CREATE TABLE s WITH (late_topic='s_missed') AS SELECT gate, COUNT(*) AS n FROM taps
  WINDOW SLIDING (SIZE 7 SECONDS, GRACE PERIOD 0 SECONDS) GROUP BY gate;
CREATE TABLE v WITH (late_topic='v_missed') AS SELECT gate, COUNT(*) AS n FROM taps
  WINDOW SESSION (6 SECONDS, GRACE PERIOD 0 SECONDS) GROUP BY gate;
INSERT INTO taps VALUES ('a', 1, 'c', 12000);
INSERT INTO taps VALUES ('b', 1, 'c', 6000);
INSERT INTO taps VALUES ('c', 1, 'c', 4000);
ASSERT VALUES h_late (gate, closed_at) VALUES ('c', 10000);
ASSERT VALUES s_late (gate, closed_at) VALUES ('c', 11001);
ASSERT VALUES v_late (gate, closed_at) VALUES ('c', 10001);

--@test: another query can read the late records
CREATE TABLE t WITH (late_topic='missed') AS SELECT gate, SUM(fare) AS total FROM taps
  WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY gate EMIT FINAL;
CREATE TABLE lost AS SELECT gate, SUM(fare) AS total, MAX(late_by_ms) AS worst FROM t_late
  GROUP BY gate;
INSERT INTO taps VALUES ('a', 1, 'c', 20000);
INSERT INTO taps VALUES ('a', 2, 'c', 5000);
INSERT INTO taps VALUES ('a', 3, 'c', 15000);
ASSERT VALUES lost (total, worst) VALUES (2, 15000);
ASSERT VALUES lost (total, worst) VALUES (5, 15000);

--@test: after a join it has the columns of every source, and a name that is taken gets a number
CREATE TABLE stream_ (id STRING PRIMARY KEY, time INT) WITH (kafka_topic='g', value_format='JSON');
CREATE TABLE t WITH (late_topic='missed') AS SELECT time, COUNT(*) AS n
  FROM taps JOIN stream_ ON gate = id WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY time EMIT FINAL;
CREATE TABLE u WITH (late_topic='missed_again') AS SELECT taps_gate, COUNT(*) AS n FROM t_late
  WINDOW TUMBLING (SIZE 1 SECOND) GROUP BY taps_gate EMIT FINAL;
INSERT INTO stream_ VALUES ('a', 7);
INSERT INTO taps VALUES ('a', 1, 'c', 20000);
INSERT INTO taps VALUES ('a', 2, 'c', 5000);
INSERT INTO taps VALUES ('a', 3, 'c', 1000);
ASSERT VALUES u_late (taps_gate, taps_fare, stream__time, stream_time, stream_time_1)
  VALUES ('a', 3, 7, 20000, 5000);

--@test: adding a late topic keeps the state
CREATE TABLE t AS SELECT gate, COUNT(*) AS n FROM taps
  WINDOW TUMBLING (SIZE 10 SECONDS, GRACE PERIOD 0 SECONDS) GROUP BY gate;
INSERT INTO taps VALUES ('a', 1, 'c', 10000);
ASSERT VALUES t (n) VALUES (1);
CREATE OR REPLACE TABLE t WITH (late_topic='missed') AS SELECT gate, COUNT(*) AS n FROM taps
  WINDOW TUMBLING (SIZE 10 SECONDS, GRACE PERIOD 0 SECONDS) GROUP BY gate;
INSERT INTO taps VALUES ('a', 1, 'c', 9000);
INSERT INTO taps VALUES ('a', 1, 'c', 11000);
ASSERT VALUES t (n) VALUES (2);
ASSERT VALUES t_late (ts) VALUES (9000);

--@test: the late stream goes with its table
--@expected.error: T_LATE
CREATE TABLE t WITH (late_topic='missed') AS SELECT gate, COUNT(*) AS n FROM taps
  WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY gate;
DROP TABLE t;
SELECT * FROM t_late;

--@test: and not without it
--@expected.error: T_LATE is the stream on the LATE_TOPIC of T
CREATE TABLE t WITH (late_topic='missed') AS SELECT gate, COUNT(*) AS n FROM taps
  WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY gate;
DROP STREAM t_late;

--@test: a query with no window
--@expected.error: LATE_TOPIC needs a WINDOW clause
CREATE TABLE t WITH (late_topic='missed') AS SELECT gate, COUNT(*) AS n FROM taps GROUP BY gate;

--@test: late records cannot go back to their source
--@expected.error: would read its own rows again
CREATE TABLE t WITH (late_topic='taps') AS SELECT gate, COUNT(*) AS n FROM taps
  WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY gate;

--@test: nor among the results
--@expected.error: LATE_TOPIC cannot be the topic of the result
CREATE TABLE t WITH (late_topic='T') AS SELECT gate, COUNT(*) AS n FROM taps
  WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY gate;

--@test: a record too far ahead of the clock is set aside, and moves no time
CREATE STREAM guarded (gate STRING KEY, ts BIGINT)
  WITH (kafka_topic='guarded', value_format='JSON', timestamp='ts', timestamp_max_ahead='1 HOUR');
CREATE TABLE t AS SELECT gate, COUNT(*) AS n FROM guarded
  WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY gate EMIT FINAL;
INSERT INTO guarded VALUES ('a', 1000);
INSERT INTO guarded VALUES ('a', UNIX_TIMESTAMP() + 2 * 3600000);
INSERT INTO guarded VALUES ('a', 2000);
INSERT INTO guarded VALUES ('a', UNIX_TIMESTAMP() + 3000000);
ASSERT VALUES t (windowstart, n) VALUES (0, 2);
