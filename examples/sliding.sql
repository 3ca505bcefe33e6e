-- A sliding window exists for each distinct set of records that lie within SIZE of each other:
-- one ends at every record, and one starts just after it if another record falls inside.
-- So three readings make five windows. Both bounds are inclusive.
--
--     oriel run examples/sliding.sql

CREATE STREAM readings (sensor STRING KEY, level INT)
  WITH (kafka_topic='readings', value_format='JSON');

SELECT sensor, WINDOWSTART, WINDOWEND, count(*) AS readings, collect_list(ROWTIME) AS taken_at
FROM readings
WINDOW SLIDING (SIZE 5 SECONDS, GRACE PERIOD 1 SECOND)
GROUP BY sensor
EMIT FINAL;

INSERT INTO readings (ROWTIME, sensor, level) VALUES (8000, 'tank', 41);
INSERT INTO readings (ROWTIME, sensor, level) VALUES (9200, 'tank', 44);
INSERT INTO readings (ROWTIME, sensor, level) VALUES (12400, 'tank', 39);
