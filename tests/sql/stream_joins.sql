-- Joins of two streams: the window, padding, grace, and the key of the result.

CREATE STREAM asks (id INT KEY, item STRING) WITH (kafka_topic='asks', value_format='JSON');
CREATE STREAM bids (id INT KEY, price INT) WITH (kafka_topic='bids', value_format='JSON');

--@test: records match at up to the window's distance, and the row has the later time
CREATE STREAM deals AS SELECT a.id AS id, item, price FROM asks a
  JOIN bids b WITHIN 10 MILLISECONDS GRACE PERIOD 1 SECOND ON a.id = b.id;
INSERT INTO bids (rowtime, id, price) VALUES (9, 1, 1);
INSERT INTO bids (rowtime, id, price) VALUES (10, 1, 2);
INSERT INTO asks (rowtime, id, item) VALUES (20, 1, 'oak');
INSERT INTO bids (rowtime, id, price) VALUES (25, 2, 3);
INSERT INTO bids (rowtime, id, price) VALUES (30, 1, 4);
INSERT INTO bids (rowtime, id, price) VALUES (31, 1, 5);
ASSERT VALUES deals (rowtime, id, item, price) VALUES (20, 1, 'oak', 2);
ASSERT VALUES deals (rowtime, id, item, price) VALUES (30, 1, 'oak', 4);

--@test: the window can differ before and after, and matches come in order of time
CREATE STREAM deals AS SELECT a.id, price FROM asks a
  JOIN bids b WITHIN (1 MILLISECOND, 5 MILLISECONDS) GRACE PERIOD 1 SECOND ON a.id = b.id;
INSERT INTO bids (rowtime, id, price) VALUES (26, 1, 26);
INSERT INTO bids (rowtime, id, price) VALUES (25, 1, 25);
INSERT INTO bids (rowtime, id, price) VALUES (19, 1, 19);
INSERT INTO bids (rowtime, id, price) VALUES (18, 1, 18);
INSERT INTO asks (rowtime, id, item) VALUES (20, 1, 'oak');
ASSERT VALUES deals (price) VALUES (19);
ASSERT VALUES deals (price) VALUES (25);

--@test: with a grace period, LEFT pads a record only once no match can come
CREATE STREAM deals AS SELECT a.id AS id, item, price FROM asks a
  LEFT JOIN bids b WITHIN 10 MILLISECONDS GRACE PERIOD 5 MILLISECONDS ON a.id = b.id;
INSERT INTO asks (rowtime, id, item) VALUES (0, 1, 'oak');
INSERT INTO asks (rowtime, id, item) VALUES (0, 2, 'elm');
INSERT INTO bids (rowtime, id, price) VALUES (15, 9, 1);
INSERT INTO bids (rowtime, id, price) VALUES (10, 2, 2);
INSERT INTO bids (rowtime, id, price) VALUES (16, 9, 3);
ASSERT VALUES deals (rowtime, id, item, price) VALUES (10, 2, 'elm', 2);
ASSERT VALUES deals (rowtime, id, item, price) VALUES (0, 1, 'oak', NULL);

--@test: without a grace period, LEFT pads at once and a match may follow
CREATE STREAM deals AS SELECT a.id, price FROM asks a
  LEFT JOIN bids b WITHIN 10 MILLISECONDS ON a.id = b.id;
INSERT INTO asks (rowtime, id, item) VALUES (0, 1, 'oak');
INSERT INTO bids (rowtime, id, price) VALUES (1, 1, 7);
ASSERT VALUES deals (price) VALUES (NULL);
ASSERT VALUES deals (price) VALUES (7);

--@test: RIGHT pads the right side, and the key is set whichever side names it
CREATE STREAM deals AS SELECT a.id AS id, item, price FROM asks a
  RIGHT JOIN bids b WITHIN 10 MILLISECONDS ON a.id = b.id;
INSERT INTO asks (rowtime, id, item) VALUES (0, 1, 'oak');
INSERT INTO bids (rowtime, id, price) VALUES (1, 2, 7);
ASSERT VALUES deals (id, item, price) VALUES (2, NULL, 7);

--@test: FULL pads both sides under a new key
CREATE STREAM deals AS SELECT * FROM asks a
  FULL JOIN bids b WITHIN 10 MILLISECONDS GRACE PERIOD 0 SECONDS ON a.id = b.id;
ASSERT STREAM deals (rowkey INT KEY, a_id INT, a_item STRING, b_id INT, b_price INT);
INSERT INTO asks (rowtime, id, item) VALUES (0, 1, 'oak');
INSERT INTO bids (rowtime, id, price) VALUES (1, 2, 7);
INSERT INTO bids (rowtime, id, price) VALUES (50, 3, 8);
ASSERT VALUES deals VALUES (1, 1, 'oak', NULL, NULL);
ASSERT VALUES deals VALUES (2, NULL, NULL, 2, 7);

--@test: a NULL key matches nothing, not even another
CREATE STREAM deals AS SELECT a.id, item, price FROM asks a
  LEFT JOIN bids b WITHIN 10 MILLISECONDS GRACE PERIOD 1 SECOND ON a.id = b.id;
INSERT INTO bids (rowtime, id, price) VALUES (0, NULL, 7);
INSERT INTO asks (rowtime, id, item) VALUES (1, NULL, 'oak');
ASSERT VALUES deals VALUES (NULL, 'oak', NULL);

--@test: a join on expressions has the key ROWKEY, whichever way round ON is
CREATE STREAM deals AS SELECT ROWKEY, a.id, b.id FROM asks a
  JOIN bids b WITHIN 1 SECOND ON price / 10 = LEN(item);
INSERT INTO asks (rowtime, id, item) VALUES (0, 1, 'oak');
INSERT INTO bids (rowtime, id, price) VALUES (1, 2, 35);
ASSERT VALUES deals (rowkey, a_id, b_id) VALUES (3, 1, 2);

--@test: the left column of ON is the key if it is selected, else the right
CREATE STREAM both AS SELECT b.id, a.id FROM asks a JOIN bids b WITHIN 1 SECOND ON a.id = b.id;
ASSERT STREAM both (a_id INT KEY, b_id INT);
CREATE STREAM one AS SELECT b.* FROM asks a JOIN bids b WITHIN 1 SECOND ON a.id = b.id;
ASSERT STREAM one (b_id INT KEY, b_price INT);

--@test: WHERE sees the joined row, and each side keeps its ROWTIME
CREATE STREAM deals AS SELECT a.id, b.ROWTIME - a.ROWTIME AS waited FROM asks a
  JOIN bids b WITHIN 1 SECOND ON a.id = b.id WHERE price > LEN(item);
INSERT INTO asks (rowtime, id, item) VALUES (10, 1, 'oak');
INSERT INTO bids (rowtime, id, price) VALUES (20, 1, 3);
INSERT INTO bids (rowtime, id, price) VALUES (45, 1, 4);
ASSERT VALUES deals (waited) VALUES (35);

--@test: each join of three streams has its own window
CREATE STREAM payments (id INT KEY, paid INT) WITH (kafka_topic='payments', value_format='JSON');
CREATE STREAM deals AS SELECT p.id AS id, item, price, paid FROM asks a
  JOIN bids b WITHIN 5 MILLISECONDS ON a.id = b.id
  JOIN payments p WITHIN 50 MILLISECONDS ON b.id = p.id;
INSERT INTO asks (rowtime, id, item) VALUES (0, 1, 'oak');
INSERT INTO bids (rowtime, id, price) VALUES (5, 1, 7);
INSERT INTO bids (rowtime, id, price) VALUES (6, 1, 8);
INSERT INTO payments (rowtime, id, paid) VALUES (55, 1, 70);
INSERT INTO payments (rowtime, id, paid) VALUES (56, 1, 80);
ASSERT VALUES deals VALUES (1, 'oak', 7, 70);

--@test: a join can feed a window
CREATE TABLE best AS SELECT item, MAX(price) AS price FROM asks a
  JOIN bids b WITHIN 1 SECOND ON a.id = b.id WINDOW TUMBLING (SIZE 10 MILLISECONDS) GROUP BY item;
INSERT INTO asks (rowtime, id, item) VALUES (0, 1, 'oak');
INSERT INTO bids (rowtime, id, price) VALUES (12, 1, 7);
INSERT INTO bids (rowtime, id, price) VALUES (13, 1, 5);
ASSERT VALUES best (item, windowstart, price) VALUES ('oak', 10, 7);
ASSERT VALUES best (item, windowstart, price) VALUES ('oak', 10, 7);
