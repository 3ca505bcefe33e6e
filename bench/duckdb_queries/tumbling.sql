SELECT order_zipcode, ts // 300000 * 300000 AS windowstart, windowstart + 300000 AS windowend,
       count(*) AS order_count, sum(amount) AS revenue, max(ts) AS last_ts
FROM orders
GROUP BY order_zipcode, windowstart
