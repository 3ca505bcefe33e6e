SELECT o.orderId AS order_id, o.amount AS ordered, p.amount AS paid
FROM orders o
JOIN payments p ON o.orderId = p.orderId AND abs(o.ts - p.ts) <= 10000
