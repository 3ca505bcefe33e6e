-- CREATE OR REPLACE hands a query's state to its successor, or is refused.
CREATE STREAM taps (gate INT KEY, fare INT, card STRING) WITH (kafka_topic='taps', format='JSON');
CREATE STREAM exits (gate INT KEY, lane INT, note STRING) WITH (kafka_topic='exits', format='JSON');
CREATE TABLE gates (gate INT PRIMARY KEY, zone INT, name STRING)
  WITH (kafka_topic='gates', format='JSON');

--@test: a new WHERE and HAVING keep the totals
CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps GROUP BY gate;
INSERT INTO taps (gate, fare) VALUES (1, 5);
ASSERT VALUES takings (gate, total) VALUES (1, 5);
CREATE OR REPLACE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps WHERE fare > 0
  GROUP BY gate HAVING SUM(fare) < 10;
INSERT INTO taps (gate, fare) VALUES (1, -100);
INSERT INTO taps (gate, fare) VALUES (1, 2);
INSERT INTO taps (gate, fare) VALUES (1, 3);
ASSERT VALUES takings (gate, total) VALUES (1, 7);
ASSERT NULL VALUES takings (gate) KEY (1);

--@test: an aggregate keeps its own state wherever it moves in the query
CREATE TABLE takings AS SELECT gate, 0 * MIN(fare) + SUM(fare) AS total FROM taps GROUP BY gate;
INSERT INTO taps (gate, fare) VALUES (1, 5);
INSERT INTO taps (gate, fare) VALUES (1, 6);
ASSERT VALUES takings (total) VALUES (5);
ASSERT VALUES takings (total) VALUES (11);
CREATE OR REPLACE TABLE takings AS SELECT t.gate, sum(t.fare) AS total, min(t.fare) AS least_fare
  FROM taps t GROUP BY t.gate;
INSERT INTO taps (gate, fare) VALUES (1, 7);
ASSERT VALUES takings (total, least_fare) VALUES (18, 5);

--@test: open windows and stream time are kept
CREATE TABLE counts AS SELECT gate, COUNT(*) AS n FROM taps
  WINDOW TUMBLING (SIZE 1 SECOND, GRACE PERIOD 0 SECONDS) GROUP BY gate EMIT FINAL;
INSERT INTO taps (rowtime, gate) VALUES (500, 1);
INSERT INTO taps (rowtime, gate) VALUES (1500, 1);
ASSERT VALUES counts (windowstart, n) VALUES (0, 1);
CREATE OR REPLACE TABLE counts AS SELECT gate, COUNT(*) AS n, COUNT(*) * 2 AS twice FROM taps
  WINDOW TUMBLING (SIZE 1000 MILLISECONDS) GROUP BY gate EMIT FINAL;
INSERT INTO taps (rowtime, gate) VALUES (600, 1); -- Late.
INSERT INTO taps (rowtime, gate) VALUES (1600, 1);
INSERT INTO taps (rowtime, gate) VALUES (2000, 1);
ASSERT VALUES counts (windowstart, n, twice) VALUES (1000, 2, 4);

--@test: a join's rows are kept when its sources gain columns and it needs fewer
CREATE STREAM trips AS SELECT taps.gate, fare, lane FROM taps
  JOIN exits WITHIN 1 MINUTE GRACE PERIOD 0 SECONDS ON taps.gate = exits.gate WHERE card <> 'staff';
INSERT INTO taps (rowtime, gate, fare, card) VALUES (1, 1, 5, 'staff');
INSERT INTO taps (rowtime, gate, fare, card) VALUES (2, 2, 6, 'adult');
INSERT INTO exits (rowtime, gate, lane) VALUES (3, 2, 8);
ASSERT VALUES trips (fare, lane) VALUES (6, 8);
ALTER STREAM taps ADD COLUMN discount INT;
CREATE OR REPLACE STREAM trips AS SELECT taps.gate, fare, lane FROM taps
  JOIN exits WITHIN 1 MINUTE GRACE PERIOD 0 SECONDS ON taps.gate = exits.gate;
INSERT INTO exits (rowtime, gate, lane) VALUES (4, 1, 9);
ASSERT VALUES trips (fare, lane) VALUES (5, 9);

--@test: a table's rows are kept when its WHERE changes
CREATE TABLE inner_gates AS SELECT * FROM gates WHERE zone < 3;
INSERT INTO gates VALUES (1, 1, 'Bank');
ASSERT VALUES inner_gates VALUES (1, 1, 'Bank');
CREATE OR REPLACE TABLE inner_gates AS SELECT * FROM gates WHERE zone < 2;
INSERT INTO gates VALUES (1, 2, 'Bank');
ASSERT NULL VALUES inner_gates (gate) KEY (1);

--@test: dropping a table discards its query's state
CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps GROUP BY gate;
INSERT INTO taps (gate, fare) VALUES (1, 5);
ASSERT VALUES takings (total) VALUES (5);
DROP TABLE takings;
CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps GROUP BY gate;
INSERT INTO taps (gate, fare) VALUES (1, 2);
ASSERT VALUES takings (total) VALUES (2);

--@test: a query that no record has reached has nothing to lose
CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps GROUP BY gate;
CREATE OR REPLACE TABLE takings AS SELECT gate, MAX(fare) AS total FROM taps GROUP BY gate;
INSERT INTO taps (gate, fare) VALUES (1, 5);
ASSERT VALUES takings (total) VALUES (5);

--@test: a new aggregate is refused
--@expected.error: it has a new aggregate: COUNT(*)
CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps GROUP BY gate;
INSERT INTO taps (gate, fare) VALUES (1, 5);
ASSERT VALUES takings (total) VALUES (5);
CREATE OR REPLACE TABLE takings AS SELECT gate, SUM(fare) AS total, COUNT(*) AS n FROM taps
  GROUP BY gate;

--@test: another gap is refused
--@expected.error: its window was SESSION (1 MINUTE), and is now SESSION (90 SECONDS)
CREATE TABLE visits AS SELECT gate, COUNT(*) AS n FROM taps WINDOW SESSION (1 MINUTE) GROUP BY gate;
INSERT INTO taps (gate) VALUES (1);
ASSERT VALUES visits (n) VALUES (1);
CREATE OR REPLACE TABLE visits AS SELECT gate, COUNT(*) AS n FROM taps WINDOW SESSION (90 SECONDS)
  GROUP BY gate;

--@test: a column that a join did not keep is refused
--@expected.error: it now needs the column GATES.NAME STRING, which its stored rows lack
CREATE STREAM zoned AS SELECT taps.gate, zone FROM taps JOIN gates ON taps.gate = gates.gate;
INSERT INTO gates VALUES (1, 2, 'Bank');
INSERT INTO taps (gate) VALUES (1);
ASSERT VALUES zoned (zone) VALUES (2);
CREATE OR REPLACE STREAM zoned AS SELECT taps.gate, zone, name FROM taps
  JOIN gates ON taps.gate = gates.gate;

--@test: a first WHERE on a table is refused
--@expected.error: it has a new step with state: a table's latest rows
CREATE TABLE copy AS SELECT * FROM gates;
INSERT INTO gates VALUES (1, 2, 'Bank');
ASSERT VALUES copy (zone) VALUES (2);
CREATE OR REPLACE TABLE copy AS SELECT * FROM gates WHERE zone < 2;
