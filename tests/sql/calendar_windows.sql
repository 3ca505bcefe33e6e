CREATE STREAM sales (shop STRING KEY, ts TIMESTAMP)
  WITH (kafka_topic='sales', value_format='JSON', timestamp='ts');

--@test: a local day starts at its offset
CREATE TABLE t AS SELECT shop, FROM_UNIXTIME(WINDOWSTART) AS opens, COUNT(*) AS n FROM sales
  WINDOW TUMBLING (SIZE 1 DAY, TIME ZONE 'Asia/Seoul', OFFSET 5 HOURS, GRACE PERIOD 1 HOUR)
  GROUP BY shop EMIT FINAL;
INSERT INTO sales VALUES ('a', '2024-05-01T04:59:59.999+09:00');
INSERT INTO sales VALUES ('a', '2024-05-01T05:59:00+09:00');
INSERT INTO sales VALUES ('a', '2024-04-30T05:00:00+09:00');
INSERT INTO sales VALUES ('a', '2024-05-01T06:00:00+09:00');
INSERT INTO sales VALUES ('a', '2024-05-01T04:00:00+09:00'); -- Late.
INSERT INTO sales VALUES ('a', '2024-05-03T00:00:00+09:00');
ASSERT VALUES t (opens, n) VALUES ('2024-04-30T05:00:00+09:00', 2);
ASSERT VALUES t (opens, n) VALUES ('2024-05-01T05:00:00+09:00', 2);

--@test: days have 23 and 25 hours, also for the next query
CREATE TABLE t AS SELECT shop, (WINDOWEND - WINDOWSTART) / 3600000 AS h, COUNT(*) AS n FROM sales
  WINDOW TUMBLING (SIZE 1 DAY, TIME ZONE 'America/New_York') GROUP BY shop;
INSERT INTO sales VALUES ('a', '2024-03-10T00:00:00-05:00');
INSERT INTO sales VALUES ('a', '2024-03-10T23:59:59-04:00');
INSERT INTO sales VALUES ('a', '2024-03-11T00:00:00-04:00');
INSERT INTO sales VALUES ('a', '2024-11-03T00:00:00-04:00');
INSERT INTO sales VALUES ('a', '2024-11-03T23:59:59-05:00');
ASSERT VALUES t (h, n, windowstart, windowend) VALUES (23, 1, 1710046800000, 1710129600000);
ASSERT VALUES t (h, n) VALUES (23, 2);
ASSERT VALUES t (h, n) VALUES (24, 1);
ASSERT VALUES t (h, n) VALUES (25, 1);
ASSERT VALUES t (h, n) VALUES (25, 2);

--@test: a start that the clocks skip comes when they jump, and one that they repeat comes once
CREATE TABLE t AS SELECT shop, FROM_UNIXTIME(WINDOWSTART) AS opens, COUNT(*) AS n FROM sales
  WINDOW TUMBLING (SIZE 1 DAY, TIME ZONE 'Europe/Berlin', OFFSET 150 MINUTES) GROUP BY shop;
INSERT INTO sales VALUES ('a', '2024-03-31T03:10:00+02:00');
INSERT INTO sales VALUES ('a', '2024-10-27T02:10:00+01:00');
ASSERT VALUES t (opens, n) VALUES ('2024-03-31T03:00:00+02:00', 1);
ASSERT VALUES t (opens, n) VALUES ('2024-10-27T02:30:00+02:00', 1);

--@test: the repeated hour has two hourly windows
CREATE TABLE t AS SELECT shop, FROM_UNIXTIME(WINDOWSTART) AS opens, COUNT(*) AS n FROM sales
  WINDOW TUMBLING (SIZE 1 HOUR, TIME ZONE 'Australia/Adelaide') GROUP BY shop;
INSERT INTO sales VALUES ('a', '2024-04-07T02:10:00+10:30');
INSERT INTO sales VALUES ('a', '2024-04-07T02:10:00+09:30');
ASSERT VALUES t (opens, n) VALUES ('2024-04-07T02:00:00+10:30', 1);
ASSERT VALUES t (opens, n) VALUES ('2024-04-07T02:00:00+09:30', 1);

--@test: a week starts on Monday, and a negative offset moves it to Sunday
CREATE TABLE t AS SELECT shop, FROM_UNIXTIME(WINDOWSTART) AS opens, COUNT(*) AS n FROM sales
  WINDOW TUMBLING (SIZE 1 WEEK) GROUP BY shop;
CREATE TABLE u AS SELECT shop, FROM_UNIXTIME(WINDOWSTART) AS opens, COUNT(*) AS n FROM sales
  WINDOW TUMBLING (SIZE 1 WEEK, OFFSET -1 DAY) GROUP BY shop;
INSERT INTO sales VALUES ('a', '1970-01-01');
INSERT INTO sales VALUES ('a', '2024-05-05T12:00');
ASSERT VALUES t (opens) VALUES ('1969-12-29');
ASSERT VALUES t (opens) VALUES ('2024-04-29');
ASSERT VALUES u (opens) VALUES ('1969-12-28');
ASSERT VALUES u (opens) VALUES ('2024-05-05');

--@test: months, and a fiscal year
CREATE TABLE t AS SELECT shop, FROM_UNIXTIME(WINDOWEND) AS ends, COUNT(*) AS n FROM sales
  WINDOW TUMBLING (SIZE 1 MONTH) GROUP BY shop EMIT FINAL;
CREATE TABLE u AS SELECT shop, FROM_UNIXTIME(WINDOWEND) AS ends, COUNT(*) AS n FROM sales
  WINDOW TUMBLING (SIZE 1 YEAR, OFFSET 3 MONTHS) GROUP BY shop EMIT FINAL;
INSERT INTO sales VALUES ('a', '2024-02-01');
INSERT INTO sales VALUES ('a', '2024-02-29T23:59:59.999');
INSERT INTO sales VALUES ('a', '2024-03-01');
INSERT INTO sales VALUES ('a', '2024-04-01');
ASSERT VALUES t (ends, n) VALUES ('2024-03-01', 2);
ASSERT VALUES t (ends, n) VALUES ('2024-04-01', 1);
ASSERT VALUES u (ends, n) VALUES ('2024-04-01', 3);

--@test: hopping months whose advance does not divide their size
CREATE TABLE t AS SELECT shop, FROM_UNIXTIME(WINDOWSTART) AS opens, COUNT(*) AS n FROM sales
  WINDOW HOPPING (SIZE 3 MONTHS, ADVANCE BY 2 MONTHS, TIME ZONE '+02:00') GROUP BY shop EMIT FINAL;
INSERT INTO sales VALUES ('a', '2024-01-15');
INSERT INTO sales VALUES ('a', '2024-02-15');
INSERT INTO sales VALUES ('a', '2024-03-15');
INSERT INTO sales VALUES ('b', '2025-01-15');
ASSERT VALUES t (opens, n) VALUES ('2023-11-01T00:00+02:00', 1);
ASSERT VALUES t (opens, n) VALUES ('2024-01-01T00:00+02:00', 3);
ASSERT VALUES t (opens, n) VALUES ('2024-03-01T00:00+02:00', 1);

--@test: hopping days across a day that a zone left out
CREATE TABLE t AS SELECT shop, FROM_UNIXTIME(WINDOWSTART) AS opens, COUNT(*) AS n FROM sales
  WINDOW HOPPING (SIZE 2 DAYS, ADVANCE BY 1 DAY, TIME ZONE 'Pacific/Apia') GROUP BY shop EMIT FINAL;
INSERT INTO sales VALUES ('a', '2011-12-28T12:00-10:00');
INSERT INTO sales VALUES ('a', '2011-12-29T12:00-10:00');
INSERT INTO sales VALUES ('a', '2011-12-31T12:00+14:00');
INSERT INTO sales VALUES ('b', '2012-02-01');
ASSERT VALUES t (opens, n) VALUES ('2011-12-27T00:00-10:00', 1);
ASSERT VALUES t (opens, n) VALUES ('2011-12-28T00:00-10:00', 2);
ASSERT VALUES t (opens, n) VALUES ('2011-12-29T00:00-10:00', 1);
ASSERT VALUES t (opens, n) VALUES ('2011-12-31T00:00+14:00', 1);

--@test: final hopping windows may start before 1970
CREATE TABLE t AS SELECT shop, COUNT(*) AS n FROM sales
  WINDOW HOPPING (SIZE 10 SECONDS, ADVANCE BY 5 SECONDS, OFFSET 2 SECONDS) GROUP BY shop EMIT FINAL;
INSERT INTO sales VALUES ('a', '1970-01-01T00:00:01');
INSERT INTO sales VALUES ('b', '1970-01-01T00:00:07');
ASSERT VALUES t (shop, windowstart, windowend) VALUES ('a', -8000, 2000);
ASSERT VALUES t (shop, windowstart, windowend) VALUES ('a', -3000, 7000);

--@test: an unknown zone
--@expected.error: there is no time zone 'Seoul'
SELECT COUNT(*) FROM sales WINDOW TUMBLING (SIZE 1 DAY, TIME ZONE 'Seoul');

--@test: a zone for a session
--@expected.error: only TUMBLING and HOPPING windows have a TIME ZONE
SELECT COUNT(*) FROM sales WINDOW SESSION (1 DAY, TIME ZONE 'UTC');

--@test: months for a sliding window
--@expected.error: MONTH is not a supported unit here
SELECT COUNT(*) FROM sales WINDOW SLIDING (SIZE 1 MONTH);

--@test: months that advance by days
--@expected.error: must both be in MONTHS or YEARS
SELECT COUNT(*) FROM sales WINDOW HOPPING (SIZE 1 MONTH, ADVANCE BY 1 DAY);

--@test: an offset of a whole window
--@expected.error: OFFSET must be less than
SELECT COUNT(*) FROM sales WINDOW TUMBLING (SIZE 1 MONTH, OFFSET 28 DAYS);

--@test: an offset in months for days
--@expected.error: an OFFSET in months needs
SELECT COUNT(*) FROM sales WINDOW TUMBLING (SIZE 100 DAYS, OFFSET 1 MONTH);

--@test: short steps that do not fit a local hour
--@expected.error: must divide an hour
SELECT COUNT(*) FROM sales WINDOW TUMBLING (SIZE 7 MINUTES, TIME ZONE 'Asia/Seoul');

--@test: another zone is another window
--@expected.error: cannot change the window
CREATE TABLE t AS SELECT shop, COUNT(*) AS n FROM sales
  WINDOW TUMBLING (SIZE 1 DAY, TIME ZONE 'Asia/Seoul') GROUP BY shop;
CREATE OR REPLACE TABLE t AS SELECT shop, COUNT(*) AS n FROM sales
  WINDOW TUMBLING (SIZE 1 DAY, TIME ZONE 'Asia/Kolkata') GROUP BY shop;
