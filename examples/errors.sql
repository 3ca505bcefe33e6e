-- An alert for each minute in which more than 5% of a web server's answers were 5xx.
--
--     oriel run examples/errors.sql -i examples/access.log
--     oriel run examples/errors.sql -i /var/log/nginx/access.log --follow

-- The timeout closes the last minute even if no further request comes.
CREATE STREAM access
  WITH (kafka_topic='access', value_format='COMBINED_LOG', idle_timeout='10 SECONDS');

-- Apache logs a request when it ends, with the time when it began, so lines need some grace.
CREATE TABLE per_minute AS
  SELECT COUNT(*) AS requests, SUM(CASE WHEN status >= 500 THEN 1 ELSE 0 END) AS errors
  FROM access WINDOW TUMBLING (SIZE 1 MINUTE, GRACE PERIOD 10 SECONDS) EMIT FINAL;

SELECT FROM_UNIXTIME(WINDOWSTART) AS opens, requests, errors,
       ROUND(100 * CAST(errors AS DOUBLE) / requests, 1) AS percent
  FROM per_minute WHERE 100 * errors > 5 * requests EMIT CHANGES;
