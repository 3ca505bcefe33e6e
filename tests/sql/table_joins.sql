-- Joins with a table on the right. A record with no value deletes a row, so the streams whose
-- value format is NONE write tombstones.

CREATE STREAM loans (id INT KEY, book INT) WITH (kafka_topic='loans', value_format='JSON');
CREATE TABLE books (id INT PRIMARY KEY, title STRING, shelf INT)
  WITH (kafka_topic='books', value_format='JSON');
CREATE TABLE prices (id INT PRIMARY KEY, cents INT)
  WITH (kafka_topic='prices', value_format='JSON');
CREATE TABLE shelves (id INT PRIMARY KEY, room STRING)
  WITH (kafka_topic='shelves', value_format='JSON');
CREATE STREAM lost_books (id INT KEY) WITH (kafka_topic='books', value_format='NONE');
CREATE STREAM lost_prices (id INT KEY) WITH (kafka_topic='prices', value_format='NONE');
CREATE STREAM lost_shelves (id INT KEY) WITH (kafka_topic='shelves', value_format='NONE');

--@test: a stream sees the table as it is by then, and a change to the table gives nothing
CREATE STREAM lent AS SELECT book, l.id AS loan, title FROM loans l JOIN books b ON book = b.id;
INSERT INTO loans VALUES (1, 7);
INSERT INTO books (rowtime, id, title) VALUES (900, 7, 'Moss');
INSERT INTO loans (rowtime, id, book) VALUES (5, 2, 7);
INSERT INTO books (id, title) VALUES (7, 'Fern');
INSERT INTO loans (rowtime, id, book) VALUES (6, 3, 7);
INSERT INTO lost_books VALUES (7);
INSERT INTO loans VALUES (4, 7);
ASSERT VALUES lent (rowtime, book, loan, title) VALUES (5, 7, 2, 'Moss');
ASSERT VALUES lent (rowtime, book, loan, title) VALUES (6, 7, 3, 'Fern');

--@test: LEFT keeps a stream's record that has no match or no key
CREATE STREAM lent AS SELECT book, l.id, title FROM loans l LEFT JOIN books b ON book = b.id;
INSERT INTO loans VALUES (1, 7);
INSERT INTO loans VALUES (2, NULL);
ASSERT VALUES lent VALUES (7, 1, NULL);
ASSERT VALUES lent VALUES (NULL, 2, NULL);

--@test: a stream looks up one table with what it found in another
CREATE STREAM lent AS SELECT shelf, title, room FROM loans l
  JOIN books b ON book = b.id LEFT JOIN shelves s ON shelf = s.id;
INSERT INTO books VALUES (7, 'Moss', 3);
INSERT INTO loans VALUES (1, 7);
INSERT INTO shelves VALUES (3, 'attic');
INSERT INTO loans VALUES (2, 7);
ASSERT VALUES lent VALUES (3, 'Moss', NULL);
ASSERT VALUES lent VALUES (3, 'Moss', 'attic');

--@test: two tables give a row while both have the key, at the later time
CREATE TABLE offers AS SELECT b.id AS id, title, cents FROM books b JOIN prices p ON b.id = p.id;
INSERT INTO books (rowtime, id, title) VALUES (20, 7, 'Moss');
INSERT INTO prices (rowtime, id, cents) VALUES (10, 7, 450);
ASSERT VALUES offers (rowtime, id, title, cents) VALUES (20, 7, 'Moss', 450);
INSERT INTO books (rowtime, id, title) VALUES (30, 7, 'Fern');
ASSERT VALUES offers (rowtime, id, title, cents) VALUES (30, 7, 'Fern', 450);
INSERT INTO lost_prices VALUES (7);
ASSERT NULL VALUES offers (id) KEY (7);
INSERT INTO lost_books VALUES (7);

--@test: LEFT follows the left table
CREATE TABLE offers AS SELECT b.id AS id, title, cents FROM books b
  LEFT JOIN prices p ON b.id = p.id;
INSERT INTO prices VALUES (7, 450);
INSERT INTO books (id, title) VALUES (7, 'Moss');
INSERT INTO lost_prices VALUES (7);
INSERT INTO lost_books VALUES (7);
ASSERT VALUES offers VALUES (7, 'Moss', 450);
ASSERT VALUES offers VALUES (7, 'Moss', NULL);
ASSERT NULL VALUES offers (id) KEY (7);

--@test: RIGHT follows the right table
CREATE TABLE offers AS SELECT b.id AS id, title, cents FROM books b
  RIGHT JOIN prices p ON b.id = p.id;
INSERT INTO books (id, title) VALUES (7, 'Moss');
INSERT INTO prices VALUES (7, 450);
INSERT INTO lost_books VALUES (7);
INSERT INTO lost_prices VALUES (7);
ASSERT VALUES offers VALUES (7, 'Moss', 450);
ASSERT VALUES offers VALUES (7, NULL, 450);
ASSERT NULL VALUES offers (id) KEY (7);

--@test: FULL keeps a row until both sides are gone
CREATE TABLE offers AS SELECT ROWKEY, b.id, p.id FROM books b FULL JOIN prices p ON b.id = p.id;
INSERT INTO books (id, title) VALUES (7, 'Moss');
INSERT INTO prices VALUES (7, 450);
INSERT INTO lost_books VALUES (7);
INSERT INTO lost_prices VALUES (7);
ASSERT VALUES offers VALUES (7, 7, NULL);
ASSERT VALUES offers VALUES (7, 7, 7);
ASSERT VALUES offers VALUES (7, NULL, 7);
ASSERT NULL VALUES offers (rowkey) KEY (7);

--@test: WHERE deletes a joined row that stops matching
CREATE TABLE cheap AS SELECT b.id AS id, title FROM books b JOIN prices p ON b.id = p.id
  WHERE cents < 500;
INSERT INTO books (id, title) VALUES (7, 'Moss');
INSERT INTO prices VALUES (7, 450);
INSERT INTO prices VALUES (7, 550);
INSERT INTO prices VALUES (7, 650);
ASSERT VALUES cheap VALUES (7, 'Moss');
ASSERT NULL VALUES cheap (id) KEY (7);

--@test: a foreign-key join has the left key, and a change on the right reaches every referrer
CREATE TABLE placed AS SELECT b.id AS id, room FROM books b JOIN shelves s ON shelf = s.id;
INSERT INTO books VALUES (8, 'Fern', 3);
INSERT INTO books VALUES (7, 'Moss', 3);
INSERT INTO shelves VALUES (3, 'attic');
ASSERT VALUES placed VALUES (7, 'attic');
ASSERT VALUES placed VALUES (8, 'attic');
INSERT INTO books VALUES (7, 'Moss', 4);
ASSERT NULL VALUES placed (id) KEY (7);
INSERT INTO lost_shelves VALUES (3);
ASSERT NULL VALUES placed (id) KEY (8);
INSERT INTO shelves VALUES (4, 'hall');
ASSERT VALUES placed VALUES (7, 'hall');
INSERT INTO lost_books VALUES (7);
ASSERT NULL VALUES placed (id) KEY (7);

--@test: a LEFT foreign-key join pads, also where the foreign key is NULL
CREATE TABLE placed AS SELECT b.id AS id, room FROM books b
  LEFT JOIN shelves s ON shelf / 10 = s.id;
INSERT INTO shelves VALUES (3, 'attic');
INSERT INTO books VALUES (7, 'Moss', 31);
INSERT INTO books VALUES (8, 'Fern', NULL);
INSERT INTO lost_shelves VALUES (3);
ASSERT VALUES placed VALUES (7, 'attic');
ASSERT VALUES placed VALUES (8, NULL);
ASSERT VALUES placed VALUES (7, NULL);

--@test: a join on the key can follow a foreign-key join
CREATE TABLE offers AS SELECT p.id AS id, room, cents FROM books b
  JOIN shelves s ON shelf = s.id JOIN prices p ON b.id = p.id;
INSERT INTO prices VALUES (7, 450);
INSERT INTO books VALUES (7, 'Moss', 3);
INSERT INTO shelves VALUES (3, 'attic');
INSERT INTO lost_shelves VALUES (3);
ASSERT VALUES offers VALUES (7, 'attic', 450);
ASSERT NULL VALUES offers (id) KEY (7);

--@test: an aggregate takes back a joined row that changes
CREATE TABLE rooms AS SELECT room, COUNT(*) AS n FROM books b JOIN shelves s ON shelf = s.id
  GROUP BY room;
INSERT INTO shelves VALUES (3, 'attic');
INSERT INTO books VALUES (7, 'Moss', 3);
INSERT INTO shelves VALUES (3, 'hall');
ASSERT VALUES rooms VALUES ('attic', 1);
ASSERT VALUES rooms VALUES ('attic', 0);
ASSERT VALUES rooms VALUES ('hall', 1);
