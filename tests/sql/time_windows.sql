-- Tumbling and hopping windows: bounds, grace, EMIT CHANGES and EMIT FINAL, HAVING.

CREATE STREAM taps (gate STRING KEY, fare INT) WITH (kafka_topic='taps', value_format='JSON');

--@test: a tumbling window holds its start but not its end
CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps
  WINDOW TUMBLING (SIZE 10 MILLISECONDS) GROUP BY gate;
INSERT INTO taps (rowtime, gate, fare) VALUES (10, 'a', 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (19, 'a', 2);
INSERT INTO taps (rowtime, gate, fare) VALUES (19, 'b', 4);
INSERT INTO taps (rowtime, gate, fare) VALUES (20, 'a', 8);
ASSERT VALUES takings (gate, windowstart, windowend, total) VALUES ('a', 10, 20, 1);
ASSERT VALUES takings (gate, windowstart, windowend, total) VALUES ('a', 10, 20, 3);
ASSERT VALUES takings (gate, windowstart, windowend, total) VALUES ('b', 10, 20, 4);
ASSERT VALUES takings (gate, windowstart, windowend, total) VALUES ('a', 20, 30, 8);

--@test: a row has the greatest time in its window
CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps
  WINDOW TUMBLING (SIZE 10 MILLISECONDS) GROUP BY gate;
INSERT INTO taps (rowtime, gate, fare) VALUES (7, 'a', 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (3, 'a', 2);
ASSERT VALUES takings (rowtime, total) VALUES (7, 1);
ASSERT VALUES takings (rowtime, total) VALUES (7, 3);

--@test: a record of any key closes a window, at exactly its end plus grace
CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps
  WINDOW TUMBLING (SIZE 10 MILLISECONDS, GRACE PERIOD 5 MILLISECONDS) GROUP BY gate;
INSERT INTO taps (rowtime, gate, fare) VALUES (14, 'b', 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (9, 'a', 2);
INSERT INTO taps (rowtime, gate, fare) VALUES (15, 'b', 4);
INSERT INTO taps (rowtime, gate, fare) VALUES (9, 'a', 8);
ASSERT VALUES takings (gate, total) VALUES ('b', 1);
ASSERT VALUES takings (gate, total) VALUES ('a', 2);
ASSERT VALUES takings (gate, total) VALUES ('b', 5);

--@test: by default a window stays open for a day from its start
CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps
  WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY gate;
INSERT INTO taps (rowtime, gate, fare) VALUES (86399999, 'b', 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (0, 'a', 2);
INSERT INTO taps (rowtime, gate, fare) VALUES (86400000, 'b', 4);
INSERT INTO taps (rowtime, gate, fare) VALUES (0, 'a', 8);
ASSERT VALUES takings (gate, total) VALUES ('b', 1);
ASSERT VALUES takings (gate, total) VALUES ('a', 2);
ASSERT VALUES takings (gate, total) VALUES ('b', 4);

--@test: a record that is filtered out or has no key does not move time
CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps
  WINDOW TUMBLING (SIZE 10 MILLISECONDS, GRACE PERIOD 0 SECONDS) WHERE fare > 0 GROUP BY gate;
INSERT INTO taps (rowtime, gate, fare) VALUES (500, 'a', 0);
INSERT INTO taps (rowtime, gate, fare) VALUES (500, NULL, 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (1, 'a', 2);
ASSERT VALUES takings (windowstart, total) VALUES (0, 2);

--@test: the bounds can be selected, alone or in expressions
CREATE TABLE takings AS SELECT gate, WINDOWSTART AS opens, WINDOWEND - MAX(ROWTIME) AS remaining
  FROM taps WINDOW TUMBLING (SIZE 1 SECOND) GROUP BY gate;
INSERT INTO taps (rowtime, gate, fare) VALUES (2300, 'a', 1);
ASSERT VALUES takings (opens, remaining) VALUES (2000, 700);

--@test: HAVING deletes a window that stops matching, once
CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps
  WINDOW TUMBLING (SIZE 10 MILLISECONDS) GROUP BY gate HAVING SUM(fare) > 5;
INSERT INTO taps (rowtime, gate, fare) VALUES (11, 'a', 3);
INSERT INTO taps (rowtime, gate, fare) VALUES (12, 'a', 3);
INSERT INTO taps (rowtime, gate, fare) VALUES (13, 'a', -2);
INSERT INTO taps (rowtime, gate, fare) VALUES (14, 'a', -2);
ASSERT VALUES takings (gate, total) VALUES ('a', 6);
ASSERT NULL VALUES takings (gate, windowstart) KEY ('a', 10);

--@test: EMIT FINAL has no grace by default, and gives a window's keys in order
CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps
  WINDOW TUMBLING (SIZE 10 MILLISECONDS) GROUP BY gate EMIT FINAL;
INSERT INTO taps (rowtime, gate, fare) VALUES (1, 'b', 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (2, 'a', 2);
INSERT INTO taps (rowtime, gate, fare) VALUES (9, 'b', 4);
INSERT INTO taps (rowtime, gate, fare) VALUES (10, 'a', 8);
INSERT INTO taps (rowtime, gate, fare) VALUES (9, 'a', 16);
ASSERT VALUES takings (rowtime, gate, total) VALUES (2, 'a', 2);
ASSERT VALUES takings (rowtime, gate, total) VALUES (9, 'b', 5);

--@test: EMIT FINAL waits for the grace period, and loses no window when time jumps
CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps
  WINDOW TUMBLING (SIZE 10 MILLISECONDS, GRACE PERIOD 5 MILLISECONDS) GROUP BY gate EMIT FINAL;
INSERT INTO taps (rowtime, gate, fare) VALUES (1, 'a', 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (14, 'a', 2);
INSERT INTO taps (rowtime, gate, fare) VALUES (2, 'a', 4);
INSERT INTO taps (rowtime, gate, fare) VALUES (9000000000, 'a', 8);
ASSERT VALUES takings (windowstart, total) VALUES (0, 5);
ASSERT VALUES takings (windowstart, total) VALUES (10, 2);

--@test: under EMIT FINAL, HAVING sees only the final row
CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps
  WINDOW TUMBLING (SIZE 10 MILLISECONDS) GROUP BY gate HAVING COUNT(*) = 1 EMIT FINAL;
INSERT INTO taps (rowtime, gate, fare) VALUES (1, 'a', 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (2, 'a', 2);
INSERT INTO taps (rowtime, gate, fare) VALUES (3, 'b', 4);
INSERT INTO taps (rowtime, gate, fare) VALUES (10, 'a', 8);
ASSERT VALUES takings (gate, total) VALUES ('b', 4);

--@test: a record enters its open hopping windows, oldest first, and none starts before 1970
CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps
  WINDOW HOPPING (SIZE 7 MILLISECONDS, ADVANCE BY 3 MILLISECONDS, GRACE PERIOD 0 SECONDS)
  GROUP BY gate;
INSERT INTO taps (rowtime, gate, fare) VALUES (1, 'a', 1);
ASSERT VALUES takings (windowstart, windowend, total) VALUES (0, 7, 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (7, 'a', 2);
ASSERT VALUES takings (windowstart, windowend, total) VALUES (3, 10, 2);
ASSERT VALUES takings (windowstart, windowend, total) VALUES (6, 13, 2);
INSERT INTO taps (rowtime, gate, fare) VALUES (4, 'a', 4);
ASSERT VALUES takings (windowstart, windowend, total) VALUES (3, 10, 6);

--@test: final hopping windows keep the order of arrival, and skip what came too late for them
CREATE TABLE takings AS SELECT gate, COLLECT_LIST(fare) AS fares FROM taps
  WINDOW HOPPING (SIZE 10 MILLISECONDS, ADVANCE BY 5 MILLISECONDS) GROUP BY gate EMIT FINAL;
INSERT INTO taps (rowtime, gate, fare) VALUES (8, 'a', 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (2, 'a', 2);
INSERT INTO taps (rowtime, gate, fare) VALUES (11, 'a', 3);
INSERT INTO taps (rowtime, gate, fare) VALUES (6, 'a', 4);
INSERT INTO taps (rowtime, gate, fare) VALUES (100, 'b', 5);
ASSERT VALUES takings (windowstart, fares) VALUES (0, ARRAY[1, 2]);
ASSERT VALUES takings (windowstart, fares) VALUES (5, ARRAY[1, 3, 4]);
ASSERT VALUES takings (windowstart, fares) VALUES (10, ARRAY[3]);

--@test: windows follow the column that TIMESTAMP names
CREATE STREAM trips (line INT KEY, began STRING) WITH (kafka_topic='trips', value_format='JSON',
  timestamp='began', timestamp_format='yyyy-MM-dd HH:mmX');
CREATE TABLE daily AS SELECT line, COUNT(*) AS n FROM trips
  WINDOW TUMBLING (SIZE 1 DAY) GROUP BY line;
INSERT INTO trips (rowtime, line, began) VALUES (5, 1, '1970-01-03 00:30+01');
ASSERT VALUES daily (windowstart, n) VALUES (86400000, 1);
