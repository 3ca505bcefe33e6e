SELECT order_zipcode, (ts // 10000 - hop) * 10000 AS windowstart, windowstart + 300000 AS windowend,
       count(*) AS order_count, sum(amount) AS revenue, max(ts) AS last_ts
FROM orders, range(30) AS hops(hop)
GROUP BY order_zipcode, windowstart
