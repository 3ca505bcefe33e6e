SELECT orderId AS order_id, item, amount * quantity AS total
FROM orders
WHERE upper(item) <> 'SOFA' AND amount * quantity > 1100
