-- Streams whose keys hold a window. Here they read the topics of windowed tables.

CREATE STREAM entries (gate INT KEY, fare INT) WITH (kafka_topic='entries', value_format='JSON');
CREATE STREAM exits (gate INT KEY, fare INT) WITH (kafka_topic='exits', value_format='JSON');
CREATE TABLE entered WITH (kafka_topic='entered') AS SELECT gate, COUNT(*) AS n FROM entries
  WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY gate;
CREATE STREAM ins (gate INT KEY, n BIGINT) WITH (kafka_topic='entered', value_format='JSON',
  window_type='TUMBLING', window_size='10 SECONDS');

--@test: the bounds are ordinary columns, and the result keeps the window
CREATE STREAM later AS SELECT gate, n, WINDOWEND AS closes FROM ins
  WHERE WINDOWSTART >= '1970-01-01T00:00:10';
ASSERT STREAM later (gate INT KEY, n BIGINT, closes BIGINT)
  WITH (window_type='TUMBLING', window_size='10 SECONDS');
INSERT INTO entries (rowtime, gate) VALUES (9000, 1);
INSERT INTO entries (rowtime, gate) VALUES (12000, 1);
ASSERT VALUES later (windowstart, n, closes) VALUES (10000, 1, 20000);

--@test: a star leaves the bounds in the key
CREATE STREAM copy AS SELECT * FROM ins;
ASSERT STREAM copy (gate INT KEY, n BIGINT);

--@test: time windows join by their start, and the result has the left one's size
CREATE TABLE exited WITH (kafka_topic='exited') AS SELECT gate, COUNT(*) AS n FROM exits
  WINDOW TUMBLING (SIZE 5 SECONDS) GROUP BY gate;
CREATE STREAM outs (gate INT KEY, n BIGINT) WITH (kafka_topic='exited', value_format='JSON',
  window_type='TUMBLING', window_size='5 SECONDS');
CREATE STREAM flow AS SELECT * FROM ins i JOIN outs o WITHIN 1 MINUTE ON i.gate = o.gate;
INSERT INTO entries (rowtime, gate) VALUES (11000, 1);
INSERT INTO exits (rowtime, gate) VALUES (16000, 1);
INSERT INTO exits (rowtime, gate) VALUES (12000, 1);
ASSERT VALUES flow (windowstart, windowend, i_windowend, o_windowend)
  VALUES (10000, 20000, 20000, 15000);

--@test: sessions join only if both bounds agree
CREATE TABLE visits WITH (kafka_topic='visits') AS SELECT gate, COUNT(*) AS n FROM entries
  WINDOW SESSION (1 SECOND) GROUP BY gate;
CREATE TABLE leaves WITH (kafka_topic='leaves') AS SELECT gate, COUNT(*) AS n FROM exits
  WINDOW SESSION (1 SECOND) GROUP BY gate;
CREATE STREAM v (gate INT KEY, n BIGINT)
  WITH (kafka_topic='visits', value_format='JSON', window_type='SESSION');
CREATE STREAM l (gate INT KEY, n BIGINT)
  WITH (kafka_topic='leaves', value_format='JSON', window_type='SESSION');
CREATE STREAM flow AS SELECT v.gate, v.n, l.n FROM v JOIN l WITHIN 1 MINUTE ON v.gate = l.gate;
INSERT INTO entries (rowtime, gate) VALUES (100, 1);
INSERT INTO exits (rowtime, gate) VALUES (100, 1);
INSERT INTO exits (rowtime, gate) VALUES (200, 1);
ASSERT VALUES flow (windowstart, windowend, v_n, l_n) VALUES (100, 100, 1, 1);

--@test: small windows add up to larger ones
CREATE TABLE peak AS SELECT gate, MAX(n) AS most FROM ins
  WINDOW TUMBLING (SIZE 1 MINUTE) GROUP BY gate;
INSERT INTO entries (rowtime, gate) VALUES (1000, 1);
INSERT INTO entries (rowtime, gate) VALUES (2000, 1);
INSERT INTO entries (rowtime, gate) VALUES (30000, 1);
ASSERT VALUES peak (windowend, most) VALUES (60000, 1);
ASSERT VALUES peak (windowend, most) VALUES (60000, 2);
ASSERT VALUES peak (windowend, most) VALUES (60000, 2);
