-- Orders, and the payments that come from 2 seconds before them to 5 seconds after.
--
--     oriel trace examples/payments.sql

CREATE STREAM orders (id STRING KEY, ts BIGINT)
  WITH (kafka_topic='orders', value_format='JSON', timestamp='ts');
CREATE STREAM payments (id STRING KEY, ts BIGINT)
  WITH (kafka_topic='payments', value_format='JSON', timestamp='ts');

INSERT INTO orders VALUES ('A', 4000);
INSERT INTO payments VALUES ('A', 7000);
INSERT INTO orders VALUES ('B', 16000);
INSERT INTO payments VALUES ('A', 8000);

SELECT o.id AS id, o.ts AS ordered, p.ts AS paid
FROM orders o JOIN payments p WITHIN (2 SECONDS, 5 SECONDS) GRACE PERIOD 1 SECOND
ON o.id = p.id;
