-- A record's session is numbered by the gaps that come before it.
WITH gaps AS (
    SELECT *, ts - lag(ts) OVER (PARTITION BY order_zipcode ORDER BY ts) AS gap FROM orders
), numbered AS (
    SELECT *, count(*) FILTER (gap > 2000) OVER (PARTITION BY order_zipcode ORDER BY ts) AS session
    FROM gaps
)
SELECT order_zipcode, min(ts) AS windowstart, max(ts) AS windowend,
       count(*) AS order_count, sum(amount) AS revenue, max(ts) AS last_ts
FROM numbered
GROUP BY order_zipcode, session
