-- queries/tumbling.sql, from a topic that is keyed by the grouping column into another topic.
CREATE STREAM orders (order_zipcode STRING KEY, orderId BIGINT, ts BIGINT, amount DOUBLE)
  WITH (kafka_topic='orders', value_format='JSON', timestamp='ts');

CREATE TABLE revenue AS
  SELECT order_zipcode, COUNT(*) AS order_count, SUM(amount) AS revenue, MAX(ts) AS last_ts
  FROM orders
  WINDOW TUMBLING (SIZE 5 MINUTES, GRACE PERIOD 1 MINUTE)
  GROUP BY order_zipcode
  EMIT FINAL;
