-- The key of a query's result: projection, PARTITION BY and GROUP BY.

CREATE STREAM parcels (id INT KEY, town STRING, grams INT, box STRUCT<width INT, depth INT>)
  WITH (kafka_topic='parcels', format='JSON');

--@test: the key comes first, an alias renames it, and AS_VALUE copies it
CREATE STREAM dst AS SELECT town, AS_VALUE(id) AS copy, id AS parcel FROM parcels;
ASSERT STREAM dst (parcel INT KEY, town STRING, copy INT);
INSERT INTO parcels (id, town) VALUES (1, 'Ely');
ASSERT VALUES dst VALUES (1, 'Ely', 1);

--@test: after PARTITION BY, a star has the old key last
CREATE STREAM dst AS SELECT * FROM parcels PARTITION BY town;
ASSERT STREAM dst (town STRING KEY, grams INT, box STRUCT<width INT, depth INT>, id INT);
INSERT INTO parcels (id, town, grams) VALUES (1, 'Ely', 20);
INSERT INTO parcels (id, town, grams) VALUES (2, NULL, 30);
ASSERT VALUES dst VALUES ('Ely', 20, NULL, 1);
ASSERT VALUES dst VALUES (NULL, 30, NULL, 2);

--@test: a star names a key that is a field or an expression
CREATE STREAM dst AS SELECT * FROM parcels PARTITION BY box->width, grams / 10;
INSERT INTO parcels VALUES (1, 'Ely', 25, STRUCT(width := 3));
ASSERT VALUES dst (width, ksql_col_0, grams) VALUES (3, 2, 25);

--@test: key columns are in the order of PARTITION BY, which reads the input and not aliases
CREATE STREAM dst AS SELECT grams AS id, town, id AS grams FROM parcels PARTITION BY town, grams;
ASSERT STREAM dst (town STRING KEY, id INT KEY, grams INT);
INSERT INTO parcels (id, town, grams) VALUES (1, 'Ely', 20);
ASSERT VALUES dst VALUES ('Ely', 20, 1);

--@test: PARTITION BY NULL drops the key, and a later key gets the default format
CREATE STREAM loose AS SELECT id, town FROM parcels PARTITION BY NULL;
ASSERT STREAM loose (id INT, town STRING) WITH (key_format='NONE');
CREATE STREAM keyed AS SELECT * FROM loose PARTITION BY town;
ASSERT STREAM keyed (town STRING KEY, id INT) WITH (key_format='KAFKA');
INSERT INTO parcels (id, town) VALUES (1, 'Ely');
ASSERT VALUES keyed VALUES ('Ely', 1);

--@test: key columns are in the order of GROUP BY, and a NULL in any drops the row
CREATE TABLE dst AS SELECT COUNT(*) AS n, town, grams / 10 AS band FROM parcels
  GROUP BY grams / 10, town;
ASSERT TABLE dst (band INT PRIMARY KEY, town STRING PRIMARY KEY, n BIGINT);
INSERT INTO parcels (town, grams) VALUES ('Ely', 21);
INSERT INTO parcels (town, grams) VALUES (NULL, 22);
INSERT INTO parcels (town, grams) VALUES ('Ely', NULL);
INSERT INTO parcels (town, grams) VALUES ('Ely', 29);
ASSERT VALUES dst VALUES (2, 'Ely', 1);
ASSERT VALUES dst VALUES (2, 'Ely', 2);

--@test: a STRUCT can be a key, and items can compute with what is grouped
CREATE TABLE dst AS SELECT box, box->width * SUM(grams) AS moment FROM parcels GROUP BY box;
INSERT INTO parcels (grams, box) VALUES (10, STRUCT(width := 2));
INSERT INTO parcels (grams, box) VALUES (5, STRUCT(width := 2, depth := 1));
INSERT INTO parcels (grams, box) VALUES (1, STRUCT(width := 2));
ASSERT VALUES dst (moment) VALUES (20);
ASSERT VALUES dst (moment) VALUES (10);
ASSERT VALUES dst (moment) VALUES (22);

--@test: the only aggregate can be in HAVING
CREATE TABLE dst AS SELECT town, UCASE(town) AS loud FROM parcels GROUP BY town
  HAVING COUNT(*) > 1;
INSERT INTO parcels (town) VALUES ('Rye');
INSERT INTO parcels (town) VALUES ('Ely');
INSERT INTO parcels (town) VALUES ('Ely');
ASSERT VALUES dst VALUES ('Ely', 'ELY');

--@test: a table function follows PARTITION BY
CREATE STREAM dst AS SELECT town, EXPLODE(ARRAY[id, grams]) AS n FROM parcels PARTITION BY town;
INSERT INTO parcels (id, town, grams) VALUES (1, 'Ely', 20);
ASSERT VALUES dst VALUES ('Ely', 1);
ASSERT VALUES dst VALUES ('Ely', 20);
