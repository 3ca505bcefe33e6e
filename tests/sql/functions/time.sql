-- Functions on dates, times and timestamps.

--@test: FROM_UNIXTIME and UNIX_TIMESTAMP count milliseconds
CREATE STREAM input (ms BIGINT)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT FROM_UNIXTIME(ms) AS ts,
  UNIX_TIMESTAMP(FROM_UNIXTIME(ms)) AS back FROM input;
INSERT INTO input (ms) VALUES (1500);
ASSERT VALUES output (ts, back) VALUES ('1970-01-01T00:00:01.500', 1500);
INSERT INTO input (ms) VALUES (-1);
ASSERT VALUES output (ts, back) VALUES ('1969-12-31T23:59:59.999', -1);
INSERT INTO input (ms) VALUES (NULL);
ASSERT VALUES output (ts, back) VALUES (NULL, NULL);

--@test: FROM_DAYS and UNIX_DATE count days
CREATE STREAM input (n INT)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT FROM_DAYS(n) AS d, UNIX_DATE(FROM_DAYS(n)) AS back FROM input;
INSERT INTO input (n) VALUES (31);
ASSERT VALUES output (d, back) VALUES ('1970-02-01', 31);
INSERT INTO input (n) VALUES (-1);
ASSERT VALUES output (d, back) VALUES ('1969-12-31', -1);
INSERT INTO input (n) VALUES (NULL);
ASSERT VALUES output (d, back) VALUES (NULL, NULL);

--@test: without an argument UNIX_TIMESTAMP and UNIX_DATE read the clock
CREATE STREAM input (n INT)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT UNIX_TIMESTAMP() > 1700000000000 AS is_recent,
  ABS(UNIX_DATE() - UNIX_TIMESTAMP() / 86400000) <= 1 AS agree FROM input;
INSERT INTO input (n) VALUES (1);
ASSERT VALUES output (is_recent, agree) VALUES (TRUE, TRUE);

--@test: pattern and zone may change from row to row, and a bad one fails only its row
CREATE STREAM input (ts TIMESTAMP, pattern STRING, tz STRING)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT FORMAT_TIMESTAMP(ts, pattern, tz) AS text FROM input;
INSERT INTO input (ts, pattern, tz) VALUES ('2031-07-01T12:00', 'HH:mm z', 'Europe/Berlin');
ASSERT VALUES output (text) VALUES ('14:00 CEST');
INSERT INTO input (ts, pattern, tz) VALUES ('2031-01-01T12:00', 'HH:mm z', 'Europe/Berlin');
ASSERT VALUES output (text) VALUES ('13:00 CET');
INSERT INTO input (ts, pattern, tz) VALUES ('2031-01-01T12:00', 'HH:mm z', 'Mars/Olympus');
ASSERT VALUES output (text) VALUES (NULL);
INSERT INTO input (ts, pattern, tz) VALUES ('2031-01-01T12:00', 'HH:mm z', '');
ASSERT VALUES output (text) VALUES (NULL);
INSERT INTO input (ts, pattern, tz) VALUES ('2031-01-01T12:00', 'bad', 'UTC');
ASSERT VALUES output (text) VALUES (NULL);
INSERT INTO input (ts, pattern, tz) VALUES ('2031-01-01T12:00', 'bad', 'UTC');
ASSERT VALUES output (text) VALUES (NULL);
INSERT INTO input (ts, pattern, tz) VALUES ('2031-01-01T02:00', 'EEE d MMM XXX', '-03:30');
ASSERT VALUES output (text) VALUES ('Tue 31 Dec -03:30');
INSERT INTO input (ts, pattern, tz) VALUES ('2031-01-01T12:00', '', 'UTC');
ASSERT VALUES output (text) VALUES ('');
INSERT INTO input (ts, pattern, tz) VALUES ('2031-01-01T12:00', 'HH', NULL);
ASSERT VALUES output (text) VALUES (NULL);

--@test: the default zone is GMT, and a malformed literal pattern is no reason to refuse a query
CREATE STREAM input (ts TIMESTAMP)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT FORMAT_TIMESTAMP(ts, 'HH VV') AS good,
  FORMAT_TIMESTAMP(ts, 'ddd') AS bad FROM input;
INSERT INTO input (ts) VALUES ('2031-07-01T12:00');
ASSERT VALUES output (good, bad) VALUES ('12 GMT', NULL);

--@test: PARSE_TIMESTAMP prefers a zone in the text
CREATE STREAM input (text STRING)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT PARSE_TIMESTAMP(text, 'yyyy-MM-dd HH:mm[X]') AS gmt,
  PARSE_TIMESTAMP(text, 'yyyy-MM-dd HH:mm[X]', 'America/New_York') AS new_york FROM input;
INSERT INTO input (text) VALUES ('2031-07-01 12:00');
ASSERT VALUES output (gmt, new_york) VALUES ('2031-07-01T12:00', '2031-07-01T16:00');
INSERT INTO input (text) VALUES ('2031-07-01 12:00+02');
ASSERT VALUES output (gmt, new_york) VALUES ('2031-07-01T10:00', '2031-07-01T10:00');
INSERT INTO input (text) VALUES ('2031-02-30 12:00');
ASSERT VALUES output (gmt, new_york) VALUES ('2031-02-28T12:00', '2031-02-28T17:00');
INSERT INTO input (text) VALUES ('2031-07-01 12:00 pm');
ASSERT VALUES output (gmt, new_york) VALUES (NULL, NULL);

--@test: TIMESTAMPTOSTRING and STRINGTOTIMESTAMP work on milliseconds
CREATE STREAM input (ms BIGINT, text STRING)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT TIMESTAMPTOSTRING(ms, 'd H:mm:ss.S', 'Asia/Tokyo') AS written,
  STRINGTOTIMESTAMP(text, 'HH:mm', 'Asia/Tokyo') AS parsed FROM input;
INSERT INTO input (ms, text) VALUES (1590, '09:01');
ASSERT VALUES output (written, parsed) VALUES ('1 9:00:01.5', 60000);
INSERT INTO input (ms, text) VALUES (NULL, '9:01');
ASSERT VALUES output (written, parsed) VALUES (NULL, NULL);

--@test: with no zone the two old functions agree on the system zone
CREATE STREAM input (ms BIGINT)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  STRINGTOTIMESTAMP(TIMESTAMPTOSTRING(ms, 'y D A'), 'y D A') AS back FROM input;
INSERT INTO input (ms) VALUES (1234567890123);
ASSERT VALUES output (back) VALUES (1234567890123);

--@test: FORMAT_DATE and DATETOSTRING refuse time letters
CREATE STREAM input (n INT, pattern STRING)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT FORMAT_DATE(FROM_DAYS(n), pattern) AS of_date,
  DATETOSTRING(n, pattern) AS of_days FROM input;
INSERT INTO input (n, pattern) VALUES (-1, 'EEEE dd/MM/yy');
ASSERT VALUES output (of_date, of_days) VALUES ('Wednesday 31/12/69', 'Wednesday 31/12/69');
INSERT INTO input (n, pattern) VALUES (0, 'yyyy HH');
ASSERT VALUES output (of_date, of_days) VALUES (NULL, NULL);

--@test: PARSE_DATE is lenient and STRINGTODATE is not
CREATE STREAM input (text STRING, pattern STRING)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT PARSE_DATE(text, pattern) AS lenient,
  FROM_DAYS(STRINGTODATE(text, pattern)) AS exact FROM input;
INSERT INTO input (text, pattern) VALUES ('05-apr-2031', 'dd-MMM-yyyy');
ASSERT VALUES output (lenient, exact) VALUES ('2031-04-05', '2031-04-05');
INSERT INTO input (text, pattern) VALUES ('2031-02-30', 'yyyy-MM-dd');
ASSERT VALUES output (lenient, exact) VALUES ('2031-03-02', '2031-02-28');
INSERT INTO input (text, pattern) VALUES ('2031-4-5 or so', 'yyyy-MM-dd');
ASSERT VALUES output (lenient, exact) VALUES ('2031-04-05', NULL);
INSERT INTO input (text, pattern) VALUES ('2031-04', 'yyyy-MM');
ASSERT VALUES output (lenient, exact) VALUES ('2031-04-01', NULL);
INSERT INTO input (text, pattern) VALUES ('2031-04-05 06', 'yyyy-MM-dd HH');
ASSERT VALUES output (lenient, exact) VALUES (NULL, '2031-04-05');
INSERT INTO input (text, pattern) VALUES ('9999999 1', 'y D');
ASSERT VALUES output (lenient, exact) VALUES (NULL, NULL);
INSERT INTO input (text, pattern) VALUES ('2031', 'jjjj');
ASSERT VALUES output (lenient, exact) VALUES (NULL, NULL);

--@test: FORMAT_TIME refuses date letters
CREATE STREAM input (t TIME, pattern STRING)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT FORMAT_TIME(t, pattern) AS text FROM input;
INSERT INTO input (t, pattern) VALUES ('13:07:08.090', 'h:mm a SSS');
ASSERT VALUES output (text) VALUES ('1:07 PM 090');
INSERT INTO input (t, pattern) VALUES ('13:07', 'dd HH');
ASSERT VALUES output (text) VALUES (NULL);

--@test: PARSE_TIME needs the hour of the day and no date
CREATE STREAM input (text STRING, pattern STRING)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT PARSE_TIME(text, pattern) AS t FROM input;
INSERT INTO input (text, pattern) VALUES ('1:07 pm', 'h:mm a');
ASSERT VALUES output (t) VALUES ('13:07');
INSERT INTO input (text, pattern) VALUES ('13', 'HH');
ASSERT VALUES output (t) VALUES ('13:00');
INSERT INTO input (text, pattern) VALUES ('1:07', 'h:mm');
ASSERT VALUES output (t) VALUES (NULL);
INSERT INTO input (text, pattern) VALUES ('05 13', 'dd HH');
ASSERT VALUES output (t) VALUES (NULL);

--@test: TIMESTAMPADD and TIMESTAMPSUB move by units
CREATE STREAM input (n INT, ts TIMESTAMP)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT TIMESTAMPADD(HOURS, n, ts) AS later,
  TIMESTAMPSUB(MILLISECONDS, n, ts) AS earlier FROM input;
INSERT INTO input (n, ts) VALUES (25, '2031-01-01');
ASSERT VALUES output (later, earlier) VALUES ('2031-01-02T01:00', '2030-12-31T23:59:59.975');
INSERT INTO input (n, ts) VALUES (-1, '2031-01-01');
ASSERT VALUES output (later, earlier) VALUES ('2030-12-31T23:00', '2031-01-01T00:00:00.001');
INSERT INTO input (n, ts) VALUES (NULL, '2031-01-01');
ASSERT VALUES output (later, earlier) VALUES (NULL, NULL);

--@test: DATEADD and DATESUB cut part of a day towards the epoch
CREATE STREAM input (n INT, d DATE)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT DATEADD(HOURS, n, d) AS later,
  DATESUB(HOURS, n, d) AS earlier FROM input;
INSERT INTO input (n, d) VALUES (1, '2031-03-01');
ASSERT VALUES output (later, earlier) VALUES ('2031-03-01', '2031-02-28');
INSERT INTO input (n, d) VALUES (1, '1960-03-01');
ASSERT VALUES output (later, earlier) VALUES ('1960-03-02', '1960-03-01');

--@test: a date beyond 32 bits of days fails its row
CREATE STREAM input (n INT, d DATE)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT DATEADD(DAYS, n, d) AS later FROM input;
INSERT INTO input (n, d) VALUES (2147483647, '2031-03-01');
ASSERT VALUES output (later) VALUES (NULL);

--@test: TIMEADD and TIMESUB wrap at midnight
CREATE STREAM input (n INT, t TIME)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT TIMEADD(MINUTES, n, t) AS later,
  TIMESUB(MINUTES, n, t) AS earlier FROM input;
INSERT INTO input (n, t) VALUES (2, '23:59');
ASSERT VALUES output (later, earlier) VALUES ('00:01', '23:57');
INSERT INTO input (n, t) VALUES (2882, '00:01');
ASSERT VALUES output (later, earlier) VALUES ('00:03', '23:59');

--@test: the unit must be a keyword
--@expected.error: TIMEADD does not accept
CREATE STREAM input (n INT, t TIME)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT TIMEADD(n, n, t) AS result FROM input;

--@test: CONVERT_TZ adds the difference of the offsets
CREATE STREAM input (ts TIMESTAMP, origin STRING, target STRING)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT CONVERT_TZ(ts, origin, target) AS moved FROM input;
INSERT INTO input (ts, origin, target) VALUES ('2031-07-01T12:00', 'Europe/London', 'Asia/Kolkata');
ASSERT VALUES output (moved) VALUES ('2031-07-01T16:30');
INSERT INTO input (ts, origin, target) VALUES ('2031-01-01T12:00', 'Europe/London', '-0200');
ASSERT VALUES output (moved) VALUES ('2031-01-01T10:00');
INSERT INTO input (ts, origin, target) VALUES ('2031-01-01T12:00', 'UTC', '../UTC');
ASSERT VALUES output (moved) VALUES (NULL);
