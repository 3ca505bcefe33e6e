-- Sliding windows. A record defines the window that ends at it and the one that starts just after.

CREATE STREAM taps (gate STRING KEY, fare INT) WITH (kafka_topic='taps', value_format='JSON');

--@test: a window holds both its bounds
CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps
  WINDOW SLIDING (SIZE 10 MILLISECONDS, GRACE PERIOD 0 SECONDS) GROUP BY gate;
INSERT INTO taps (rowtime, gate, fare) VALUES (30, 'a', 1);
ASSERT VALUES takings (windowstart, windowend, total) VALUES (20, 30, 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (40, 'a', 2);
ASSERT VALUES takings (windowstart, windowend, total) VALUES (31, 41, 2);
ASSERT VALUES takings (windowstart, windowend, total) VALUES (30, 40, 3);

--@test: early records share the window that starts in 1970
CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps
  WINDOW SLIDING (SIZE 10 MILLISECONDS, GRACE PERIOD 0 SECONDS) GROUP BY gate;
INSERT INTO taps (rowtime, gate, fare) VALUES (3, 'a', 1);
ASSERT VALUES takings (windowstart, total) VALUES (0, 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (5, 'a', 2);
ASSERT VALUES takings (windowstart, total) VALUES (4, 2);
ASSERT VALUES takings (windowstart, total) VALUES (0, 3);

--@test: a late record creates only those of its windows that are open
CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps
  WINDOW SLIDING (SIZE 10 MILLISECONDS, GRACE PERIOD 0 SECONDS) GROUP BY gate;
INSERT INTO taps (rowtime, gate, fare) VALUES (50, 'a', 1);
ASSERT VALUES takings (windowstart, total) VALUES (40, 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (47, 'a', 2);
ASSERT VALUES takings (windowstart, total) VALUES (40, 3);
ASSERT VALUES takings (windowstart, total) VALUES (48, 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (39, 'a', 4);

--@test: EMIT FINAL gives each window once, and none that is empty
CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps
  WINDOW SLIDING (SIZE 10 MILLISECONDS, GRACE PERIOD 5 MILLISECONDS) GROUP BY gate EMIT FINAL;
INSERT INTO taps (rowtime, gate, fare) VALUES (34, 'a', 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (30, 'a', 2);
INSERT INTO taps (rowtime, gate, fare) VALUES (500, 'b', 4);
ASSERT VALUES takings (rowtime, windowstart, total) VALUES (30, 20, 2);
ASSERT VALUES takings (rowtime, windowstart, total) VALUES (34, 24, 3);
ASSERT VALUES takings (rowtime, windowstart, total) VALUES (34, 31, 1);

--@test: HAVING finds a burst that straddles any fixed boundary
CREATE TABLE bursts AS SELECT gate, COUNT(*) AS n FROM taps
  WINDOW SLIDING (SIZE 10 MILLISECONDS, GRACE PERIOD 0 SECONDS) GROUP BY gate HAVING COUNT(*) > 2;
INSERT INTO taps (rowtime, gate, fare) VALUES (96, 'a', 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (99, 'a', 1);
INSERT INTO taps (rowtime, gate, fare) VALUES (104, 'a', 1);
ASSERT VALUES bursts (windowstart, windowend, n) VALUES (94, 104, 3);
