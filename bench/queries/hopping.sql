-- Each record is in 30 windows.
CREATE STREAM orders (orderId BIGINT, ts BIGINT, order_zipcode STRING, amount DOUBLE)
  WITH (kafka_topic='orders', value_format='JSON', timestamp='ts');

SELECT order_zipcode, WINDOWSTART, WINDOWEND,
       COUNT(*) AS order_count, SUM(amount) AS revenue, MAX(ts) AS last_ts
FROM orders
WINDOW HOPPING (SIZE 5 MINUTES, ADVANCE BY 10 SECONDS, GRACE PERIOD 1 MINUTE)
GROUP BY order_zipcode
EMIT FINAL;
