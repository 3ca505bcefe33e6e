-- Orders and revenue for each zip code, in windows of five minutes.
--
--     oriel run examples/orders.sql -i examples/orders.jsonl
--
-- Two orders arrive out of turn. Order 6 is within the minute of grace, so it still updates the
-- first window. Order 8 comes after that window has closed, so it is counted as late.
-- Change EMIT CHANGES to EMIT FINAL to get one row for each window instead of every update.

CREATE STREAM orders (orderId BIGINT, ts BIGINT, order_zipcode STRING, amount DOUBLE)
  WITH (kafka_topic='orders', value_format='JSON', timestamp='ts');

SELECT order_zipcode,
       count(orderId) AS order_count,
       sum(amount) AS revenue,
       from_unixtime(WINDOWSTART) AS opens,
       from_unixtime(WINDOWEND) AS closes,
       from_unixtime(max(ROWTIME)) AS last_order
FROM orders
WINDOW TUMBLING (SIZE 5 minute, GRACE PERIOD 1 minute)
GROUP BY order_zipcode
EMIT CHANGES;
