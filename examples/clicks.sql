-- The same seven clicks in three kinds of window. Those at 8 and 9 seconds arrive out of order.
--
--     oriel trace examples/clicks.sql --query hops

CREATE STREAM clicks (page STRING KEY, ts BIGINT)
  WITH (kafka_topic='clicks', value_format='JSON', timestamp='ts');

INSERT INTO clicks VALUES ('home', 1000);
INSERT INTO clicks VALUES ('home', 4000);
INSERT INTO clicks VALUES ('home', 12000);
INSERT INTO clicks VALUES ('home', 8000);
INSERT INTO clicks VALUES ('home', 17000);
INSERT INTO clicks VALUES ('home', 9000);
INSERT INTO clicks VALUES ('home', 26000);

CREATE TABLE hops AS SELECT page, COUNT(*) AS clicks FROM clicks
  WINDOW HOPPING (SIZE 10 SECONDS, ADVANCE BY 5 SECONDS, GRACE PERIOD 5 SECONDS)
  GROUP BY page EMIT FINAL;

CREATE TABLE slides AS SELECT page, COUNT(*) AS clicks FROM clicks
  WINDOW SLIDING (SIZE 5 SECONDS, GRACE PERIOD 1 SECOND)
  GROUP BY page EMIT FINAL;

CREATE TABLE visits AS SELECT page, COUNT(*) AS clicks FROM clicks
  WINDOW SESSION (5 SECONDS, GRACE PERIOD 5 SECONDS)
  GROUP BY page EMIT CHANGES;
