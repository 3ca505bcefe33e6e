-- Two workload files with different seeds. Nearly every record finds one match.
CREATE STREAM orders (orderId BIGINT, ts BIGINT, amount DOUBLE)
  WITH (kafka_topic='orders', value_format='JSON', timestamp='ts');
CREATE STREAM payments (orderId BIGINT, ts BIGINT, amount DOUBLE)
  WITH (kafka_topic='payments', value_format='JSON', timestamp='ts');

SELECT o.orderId AS order_id, o.amount AS ordered, p.amount AS paid
FROM orders o
JOIN payments p WITHIN 10 SECONDS GRACE PERIOD 1 MINUTE ON o.orderId = p.orderId
EMIT CHANGES;
