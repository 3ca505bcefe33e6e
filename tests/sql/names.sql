-- Identifiers, pseudocolumns, stars, and the names that a query makes up.

CREATE STREAM boats (id INT KEY, name STRING, hull STRUCT<name STRING, beam INT, mast_2 INT>)
  WITH (kafka_topic='boats', value_format='JSON');
CREATE TABLE berths (id INT PRIMARY KEY, pier STRING)
  WITH (kafka_topic='berths', value_format='JSON');

--@test: quotes keep case, and allow reserved words
CREATE STREAM `log` (`id` INT KEY, id INT, "from" STRING, `a``b` INT)
  WITH (kafka_topic='log', value_format='JSON');
CREATE STREAM dst AS SELECT l.`id`, Id + `a``b` AS `Sum`, `from` FROM `log` l;
ASSERT STREAM dst (`id` INT KEY, `Sum` INT, `from` STRING);
INSERT INTO `log` VALUES (1, 2, 'Ely', 3);
ASSERT VALUES dst VALUES (1, 5, 'Ely');

--@test: pseudocolumns describe the record
CREATE STREAM dst AS SELECT id, ROWTIME AS t, ROWOFFSET AS o, ROWPARTITION AS p FROM boats;
ASSERT STREAM dst (id INT KEY, t BIGINT, o BIGINT, p INT);
INSERT INTO boats (rowtime, id) VALUES (50, 1);
INSERT INTO boats (rowtime, id) VALUES (40, 1);
ASSERT VALUES dst VALUES (1, 50, 0, 0);
ASSERT VALUES dst VALUES (1, 40, 1, 0);

--@test: ROWTIME compares with the text of a time
CREATE STREAM dst AS SELECT id, name FROM boats
  WHERE ROWTIME BETWEEN '1970-01-02' AND '1970-01-02T02:00+01:00';
INSERT INTO boats (rowtime, id) VALUES (86399999, 1);
INSERT INTO boats (rowtime, id) VALUES (90000000, 2);
INSERT INTO boats (rowtime, id) VALUES (90000001, 3);
ASSERT VALUES dst (id) VALUES (2);

--@test: only unnamed expressions are numbered, skipping the names of the source
CREATE STREAM one AS SELECT id, LEN(name), 1 AS named, 2 FROM boats;
ASSERT STREAM one (id INT KEY, ksql_col_0 INT, named INT, ksql_col_1 INT);
CREATE STREAM two AS SELECT id, 3, ksql_col_1 FROM one;
ASSERT STREAM two (id INT KEY, ksql_col_2 INT, ksql_col_1 INT);

--@test: a field keeps its name, less any number, unless that is taken
CREATE STREAM dst AS SELECT id, hull->beam, hull->beam, hull->name, hull->mast_2 FROM boats;
ASSERT STREAM dst (id INT KEY, beam INT, beam_1 INT, name_1 STRING, mast INT);

--@test: a star after an arrow gives every field
CREATE STREAM dst AS SELECT id, hull->* FROM boats;
ASSERT STREAM dst (id INT KEY, name STRING, beam INT, mast_2 INT);
INSERT INTO boats VALUES (1, 'Wren', STRUCT(beam := 3));
INSERT INTO boats VALUES (2, 'Tern', NULL);
ASSERT VALUES dst VALUES (1, NULL, 3, NULL);
ASSERT VALUES dst VALUES (2, NULL, NULL, NULL);

--@test: in a join, a star prefixes every column, but a name only if it is shared
CREATE STREAM starred AS SELECT berths.* FROM boats JOIN berths ON boats.id = berths.id;
ASSERT STREAM starred (berths_id INT KEY, berths_pier STRING);
CREATE STREAM listed AS SELECT a.id, a.name, pier, b.ROWTIME FROM boats a
  JOIN berths b ON a.id = b.id;
ASSERT STREAM listed (a_id INT KEY, name STRING, pier STRING, b_rowtime BIGINT);

--@test: the key that a join makes avoids the names of columns
CREATE STREAM old (rowkey INT KEY, n INT) WITH (kafka_topic='old', value_format='JSON');
CREATE STREAM dst AS SELECT rowkey_1, name FROM old
  FULL JOIN boats WITHIN 1 SECOND ON rowkey = id;
ASSERT STREAM dst (rowkey_1 INT KEY, name STRING);

--@test: header columns are empty without headers, and become values in a result
CREATE STREAM tagged (id INT KEY, tag BYTES HEADER('tag'))
  WITH (kafka_topic='boats', value_format='JSON');
CREATE STREAM dst AS SELECT * FROM tagged;
ASSERT STREAM dst (id INT KEY, tag BYTES);
INSERT INTO boats (id) VALUES (1);
ASSERT VALUES dst VALUES (1, NULL);
