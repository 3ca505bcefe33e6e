-- Session windows: merging, tombstones, grace and EMIT FINAL.

CREATE STREAM taps (gate STRING KEY, fare INT) WITH (kafka_topic='taps', value_format='JSON');

--@test: a distance of exactly the gap extends a session, whose old row is deleted
CREATE TABLE visits AS SELECT gate, SUM(fare) AS total FROM taps
  WINDOW SESSION (10 MILLISECONDS) GROUP BY gate;
INSERT INTO taps (rowtime, gate, fare) VALUES (5, 'a', 1);
ASSERT VALUES visits (windowstart, windowend, total) VALUES (5, 5, 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (15, 'a', 2);
ASSERT NULL VALUES visits (gate, windowstart, windowend) KEY ('a', 5, 5);
ASSERT VALUES visits (windowstart, windowend, total) VALUES (5, 15, 3);
INSERT INTO taps (rowtime, gate, fare) VALUES (26, 'a', 4);
ASSERT VALUES visits (windowstart, windowend, total) VALUES (26, 26, 4);

--@test: a session that stays a single point needs no tombstone
CREATE TABLE visits AS SELECT gate, SUM(fare) AS total FROM taps
  WINDOW SESSION (10 MILLISECONDS) GROUP BY gate;
INSERT INTO taps (rowtime, gate, fare) VALUES (5, 'a', 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (5, 'a', 2);
ASSERT VALUES visits (total) VALUES (1);
ASSERT VALUES visits (total) VALUES (3);

--@test: a record between two sessions merges them
CREATE TABLE visits AS SELECT gate, SUM(fare) AS total, LATEST_BY_OFFSET(fare) AS latest FROM taps
  WINDOW SESSION (10 MILLISECONDS) GROUP BY gate;
INSERT INTO taps (rowtime, gate, fare) VALUES (40, 'a', 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (22, 'a', 2);
INSERT INTO taps (rowtime, gate, fare) VALUES (31, 'a', 4);
ASSERT VALUES visits (windowstart, total) VALUES (40, 1);
ASSERT VALUES visits (windowstart, total) VALUES (22, 2);
ASSERT NULL VALUES visits (gate, windowstart) KEY ('a', 22);
ASSERT NULL VALUES visits (gate, windowstart) KEY ('a', 40);
ASSERT VALUES visits (rowtime, windowstart, windowend, total, latest) VALUES (40, 22, 40, 7, 4);

--@test: a record is dropped if its session would be closed
CREATE TABLE visits AS SELECT gate, SUM(fare) AS total FROM taps
  WINDOW SESSION (10 MILLISECONDS, GRACE PERIOD 5 MILLISECONDS) GROUP BY gate;
INSERT INTO taps (rowtime, gate, fare) VALUES (100, 'a', 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (84, 'b', 2);
INSERT INTO taps (rowtime, gate, fare) VALUES (85, 'c', 4);
ASSERT VALUES visits (gate) VALUES ('a');
ASSERT VALUES visits (gate) VALUES ('c');

--@test: HAVING deletes only the sessions that it let through
CREATE TABLE visits AS SELECT gate, COUNT(*) AS n FROM taps
  WINDOW SESSION (10 MILLISECONDS) GROUP BY gate HAVING COUNT(*) > 1;
INSERT INTO taps (rowtime, gate, fare) VALUES (1, 'a', 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (2, 'a', 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (3, 'a', 1);
ASSERT VALUES visits (windowend, n) VALUES (2, 2);
ASSERT NULL VALUES visits (gate, windowend) KEY ('a', 2);
ASSERT VALUES visits (windowend, n) VALUES (3, 3);

--@test: EMIT FINAL gives a session once time is past its gap, with no tombstones
CREATE TABLE visits AS SELECT gate, WINDOWEND - WINDOWSTART AS lasted, SUM(fare) AS total FROM taps
  WINDOW SESSION (10 MILLISECONDS) GROUP BY gate EMIT FINAL;
INSERT INTO taps (rowtime, gate, fare) VALUES (1, 'a', 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (11, 'b', 2);
INSERT INTO taps (rowtime, gate, fare) VALUES (11, 'a', 4);
INSERT INTO taps (rowtime, gate, fare) VALUES (15, 'b', 8);
INSERT INTO taps (rowtime, gate, fare) VALUES (22, 'c', 16);
ASSERT VALUES visits (gate, lasted, total) VALUES ('a', 10, 5);
