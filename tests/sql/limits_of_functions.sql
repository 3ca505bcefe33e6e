-- Each TRANSFORM sets 16 MB aside and then fails on its first item, so little memory is touched.
--@test: a lambda that keeps building values stops the query before it takes all memory
--@expected.error: built over 1 GiB
CREATE STREAM sizes (n INT) WITH (kafka_topic='sizes', value_format='JSON');
CREATE STREAM grown AS
  SELECT ARRAY_LENGTH(REDUCE(GENERATE_SERIES(1, n), GENERATE_SERIES(1, 1000000),
    (items, i) => IFNULL(TRANSFORM(items, x => x / 0), items))) AS size_of
  FROM sizes;
INSERT INTO sizes VALUES (100);
