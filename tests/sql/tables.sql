-- Tables: tombstones, WHERE, and aggregates that take rows back. SOLD writes tombstones for STOCK.

CREATE TABLE stock (id INT PRIMARY KEY, kind STRING, units INT)
  WITH (kafka_topic='stock', value_format='JSON');
CREATE STREAM sold (id INT KEY) WITH (kafka_topic='stock', value_format='NONE');

--@test: a projection forwards every tombstone, and drops a record with no key
CREATE TABLE doubled AS SELECT id AS item, units * 2 AS units FROM stock;
INSERT INTO stock VALUES (1, 'nut', 4);
INSERT INTO sold VALUES (NULL);
INSERT INTO sold VALUES (1);
INSERT INTO sold VALUES (2);
ASSERT VALUES doubled VALUES (1, 8);
ASSERT NULL VALUES doubled (item) KEY (1);
ASSERT NULL VALUES doubled (item) KEY (2);

--@test: a row of NULLs is no tombstone
CREATE TABLE copy AS SELECT * FROM stock;
INSERT INTO stock (id) VALUES (1);
ASSERT VALUES copy VALUES (1, NULL, NULL);

--@test: WHERE deletes only a row that matched before
CREATE TABLE scarce AS SELECT id, units FROM stock WHERE units < 5;
INSERT INTO stock VALUES (1, 'nut', 9);
INSERT INTO stock VALUES (1, 'nut', 4);
INSERT INTO stock VALUES (1, 'nut', 6);
INSERT INTO stock VALUES (1, 'nut', 7);
INSERT INTO sold VALUES (1);
INSERT INTO stock VALUES (2, 'nut', 1);
INSERT INTO sold VALUES (2);
ASSERT VALUES scarce VALUES (1, 4);
ASSERT NULL VALUES scarce (id) KEY (1);
ASSERT VALUES scarce VALUES (2, 1);
ASSERT NULL VALUES scarce (id) KEY (2);

--@test: a change within a group gives one row, and a move gives two
CREATE TABLE kinds AS SELECT kind, COUNT(*) AS n, SUM(units) AS units FROM stock GROUP BY kind;
INSERT INTO stock VALUES (1, 'nut', 4);
ASSERT VALUES kinds VALUES ('nut', 1, 4);
INSERT INTO stock VALUES (1, 'nut', 6);
ASSERT VALUES kinds VALUES ('nut', 1, 6);
INSERT INTO stock VALUES (1, 'bolt', 6);
ASSERT VALUES kinds VALUES ('nut', 0, 0);
ASSERT VALUES kinds VALUES ('bolt', 1, 6);
INSERT INTO sold VALUES (1);
ASSERT VALUES kinds VALUES ('bolt', 0, 0);

--@test: a row leaves its group when it stops matching or its grouping column becomes NULL
CREATE TABLE kinds AS SELECT kind, COUNT(*) AS n FROM stock WHERE units > 0 GROUP BY kind;
INSERT INTO stock VALUES (1, 'nut', 4);
INSERT INTO stock VALUES (2, 'nut', 4);
INSERT INTO stock VALUES (1, 'nut', 0);
INSERT INTO sold VALUES (1);
INSERT INTO stock VALUES (2, NULL, 4);
ASSERT VALUES kinds VALUES ('nut', 1);
ASSERT VALUES kinds VALUES ('nut', 2);
ASSERT VALUES kinds VALUES ('nut', 1);
ASSERT VALUES kinds VALUES ('nut', 0);

--@test: HAVING removes an emptied group
CREATE TABLE kinds AS SELECT kind, SUM(units) AS units FROM stock GROUP BY kind
  HAVING COUNT(*) > 0;
INSERT INTO stock VALUES (1, 'nut', 4);
INSERT INTO sold VALUES (1);
ASSERT VALUES kinds VALUES ('nut', 4);
ASSERT NULL VALUES kinds (kind) KEY ('nut');

--@test: the result of an aggregate can be aggregated again
CREATE TABLE kinds AS SELECT kind, COUNT(*) AS n FROM stock GROUP BY kind;
CREATE TABLE sizes AS SELECT n, COLLECT_LIST(kind) AS kinds FROM kinds GROUP BY n;
INSERT INTO stock VALUES (1, 'nut', 4);
INSERT INTO stock VALUES (2, 'bolt', 4);
INSERT INTO stock VALUES (3, 'nut', 4);
ASSERT VALUES sizes VALUES (1, ARRAY['nut']);
ASSERT VALUES sizes VALUES (1, ARRAY['nut', 'bolt']);
ASSERT VALUES sizes VALUES (1, ARRAY['bolt']);
ASSERT VALUES sizes VALUES (2, ARRAY['nut']);

--@test: a SOURCE table can be read
CREATE SOURCE TABLE listed (id INT PRIMARY KEY, units INT)
  WITH (kafka_topic='stock', value_format='JSON');
CREATE TABLE copy AS SELECT * FROM listed;
INSERT INTO stock VALUES (1, 'nut', 4);
ASSERT VALUES copy VALUES (1, 4);

--@test: in a stream, a record with no value passes a projection, but not WHERE or GROUP BY
CREATE STREAM changes (id INT KEY, units INT) WITH (kafka_topic='stock', value_format='JSON');
CREATE STREAM projected AS SELECT id, 1 AS one FROM changes;
CREATE STREAM filtered AS SELECT * FROM changes WHERE id = 1;
CREATE TABLE counted AS SELECT id, COUNT(*) AS n FROM changes GROUP BY id;
INSERT INTO sold VALUES (1);
INSERT INTO stock VALUES (1, 'nut', 4);
ASSERT NULL VALUES projected (id) KEY (1);
ASSERT VALUES projected VALUES (1, 1);
ASSERT VALUES filtered VALUES (1, 4);
ASSERT VALUES counted VALUES (1, 1);
