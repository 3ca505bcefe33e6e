CREATE STREAM payments (shop STRING KEY, id INT, amount INT, ts BIGINT)
  WITH (kafka_topic='payments', value_format='JSON', timestamp='ts');

--@test: the first record wins and keeps its key, and a duplicate prolongs nothing
CREATE STREAM t AS SELECT * FROM payments DEDUPLICATE BY id WITHIN 10 SECONDS;
ASSERT STREAM t (shop STRING KEY, id INT, amount INT, ts BIGINT);
INSERT INTO payments VALUES ('a', 1, 10, 1000);
INSERT INTO payments VALUES ('b', 1, 20, 11000);
INSERT INTO payments VALUES ('a', 2, 30, 11000);
INSERT INTO payments VALUES (NULL, 1, 40, 11001);
INSERT INTO payments VALUES ('a', 1, 50, 11002);
ASSERT VALUES t (shop, amount) VALUES ('a', 10);
ASSERT VALUES t (shop, amount) VALUES ('a', 30);
ASSERT VALUES t (shop, amount) VALUES (NULL, 40);

--@test: first means first to arrive, and an old record's duplicates go too
CREATE STREAM t AS SELECT * FROM payments DEDUPLICATE BY id WITHIN 10 SECONDS;
INSERT INTO payments VALUES ('a', 1, 10, 100000);
INSERT INTO payments VALUES ('a', 1, 20, 90000);
INSERT INTO payments VALUES ('a', 1, 30, 5000);
INSERT INTO payments VALUES ('a', 1, 40, 5000);
INSERT INTO payments VALUES ('a', 2, 50, 110001);
INSERT INTO payments VALUES ('a', 1, 60, 5000);
ASSERT VALUES t (amount) VALUES (10);
ASSERT VALUES t (amount) VALUES (30);
ASSERT VALUES t (amount) VALUES (50);
ASSERT VALUES t (amount) VALUES (60);

--@test: several values, of which none may be NULL
CREATE STREAM t AS SELECT * FROM payments DEDUPLICATE BY shop, id % 10 WITHIN 1 HOUR;
INSERT INTO payments VALUES ('a', 1, 10, 1000);
INSERT INTO payments VALUES ('b', 1, 20, 1000);
INSERT INTO payments VALUES ('a', 11, 30, 1000);
INSERT INTO payments VALUES (NULL, 1, 40, 1000);
INSERT INTO payments VALUES (NULL, 1, 50, 1000);
ASSERT VALUES t (amount) VALUES (10);
ASSERT VALUES t (amount) VALUES (20);
ASSERT VALUES t (amount) VALUES (40);
ASSERT VALUES t (amount) VALUES (50);

--@test: it acts before WHERE and the window
CREATE TABLE t AS SELECT shop, SUM(amount) AS total FROM payments p DEDUPLICATE BY p.id WITHIN 1 HOUR
  WINDOW TUMBLING (SIZE 10 SECONDS) WHERE amount > 0 GROUP BY shop EMIT FINAL;
INSERT INTO payments VALUES ('a', 1, 0, 1000);
INSERT INTO payments VALUES ('a', 1, 7, 1000);
INSERT INTO payments VALUES ('a', 2, 5, 2000);
INSERT INTO payments VALUES ('a', 2, 5, 3000);
INSERT INTO payments VALUES ('a', 3, 1, 10000);
ASSERT VALUES t (total) VALUES (5);

--@test: another span is another query
--@expected.error: its span of duplicates was WITHIN 1 HOUR
CREATE STREAM t AS SELECT * FROM payments DEDUPLICATE BY id WITHIN 1 HOUR;
INSERT INTO payments VALUES ('a', 1, 0, 1000);
ASSERT VALUES t (id) VALUES (1);
CREATE OR REPLACE STREAM t AS SELECT * FROM payments DEDUPLICATE BY id WITHIN 2 HOURS;

--@test: with no span
--@expected.error: needs to know how long to remember
SELECT * FROM payments DEDUPLICATE BY id;

--@test: on a table
--@expected.error: DEDUPLICATE BY is for streams
CREATE TABLE shops (name STRING PRIMARY KEY, v INT) WITH (kafka_topic='s', value_format='JSON');
SELECT * FROM shops DEDUPLICATE BY v WITHIN 1 HOUR;
