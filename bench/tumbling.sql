-- The tumbling workload, for tools that run it without the benchmark.
CREATE STREAM orders (orderId BIGINT, ts BIGINT, order_zipcode STRING, amount DOUBLE)
  WITH (kafka_topic='orders', value_format='JSON', timestamp='ts');

SELECT order_zipcode, WINDOWSTART, WINDOWEND,
       COUNT(*) AS order_count, SUM(amount) AS revenue, MAX(ts) AS last_ts
FROM orders
WINDOW TUMBLING (SIZE 5 MINUTES, GRACE PERIOD 1 MINUTE)
GROUP BY order_zipcode
EMIT FINAL;
