--@test: a lambda that keeps growing its result stops the query before it takes all memory
--@expected.error: built over 1 GiB
CREATE STREAM sizes (n INT) WITH (kafka_topic='sizes', value_format='JSON');
CREATE STREAM grown AS
  SELECT LEN(REDUCE(GENERATE_SERIES(1, n), RPAD('x', 20000000, 'x'), (text, i) => text + 'x')) AS size_of
  FROM sizes;
INSERT INTO sizes VALUES (1000);
