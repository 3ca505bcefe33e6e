-- Each possible window start becomes a marker among the records, and looks ten seconds ahead.
WITH starts AS (
    SELECT DISTINCT order_zipcode, unnest([ts - 10000, ts + 1]) AS position FROM orders
), timeline AS (
    SELECT order_zipcode, ts AS position, ts, amount FROM orders
    UNION ALL
    SELECT order_zipcode, position, NULL, NULL FROM starts
)
SELECT order_zipcode, position AS windowstart, position + 10000 AS windowend,
       count(ts) OVER ahead AS order_count, sum(amount) OVER ahead AS revenue,
       max(ts) OVER ahead AS last_ts
FROM timeline
WINDOW ahead AS (
    PARTITION BY order_zipcode ORDER BY position RANGE BETWEEN CURRENT ROW AND 10000 FOLLOWING
)
QUALIFY ts IS NULL AND order_count > 0
