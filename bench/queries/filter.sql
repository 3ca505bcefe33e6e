-- A string function and arithmetic. About a tenth of the records pass.
CREATE STREAM orders (orderId BIGINT, ts BIGINT, item STRING, quantity INT, amount DOUBLE)
  WITH (kafka_topic='orders', value_format='JSON', timestamp='ts');

SELECT orderId AS order_id, item, amount * quantity AS total
FROM orders
WHERE UCASE(item) <> 'SOFA' AND amount * quantity > 1100
EMIT CHANGES;
