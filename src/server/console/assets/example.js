// example.js - A first script, whose orders lie in the last few minutes.

import { MINUTE_MS, SECOND_MS } from "./format.js";

const MINUTES_BACK = 5;

// In order of arrival: the shop, the amount, the second at which it was placed, and a remark.
const ORDERS = [
  ["Lisbon", "12.50", 5],
  ["Osaka", "48.00", 21],
  ["Lisbon", "7.25", 44],
  ["Quito", "19.90", 70],
  ["Osaka", "5.10", 96],
  ["Lisbon", "31.00", 128],
  ["Quito", "8.40", 112, "Out of order, but within the grace period, so it counts:"],
  ["Osaka", "22.75", 163],
  ["Lisbon", "99.00", 50, "Late, because its window has closed:"],
  ["Quito", "14.60", 195],
  ["Lisbon", "26.30", 214],
  ["Osaka", "9.99", 230],
  ["Lisbon", "4.80", 247],
  ["Quito", "63.20", 256],
];

const DEFINITIONS = `CREATE STREAM IF NOT EXISTS orders
  (shop STRING KEY, amount DECIMAL(8, 2), ts TIMESTAMP)
  WITH (kafka_topic='orders', partitions=1,
        value_format='JSON', timestamp='ts');

CREATE TABLE IF NOT EXISTS sales AS
  SELECT shop, SUM(amount) AS total, COUNT(*) AS orders
  FROM orders
  WINDOW TUMBLING (SIZE 1 MINUTE, RETENTION 1 DAY,
                   GRACE PERIOD 30 SECONDS)
  GROUP BY shop;`;

export function exampleScript(nowMs) {
  const firstMs = (Math.floor(nowMs / MINUTE_MS) - MINUTES_BACK) * MINUTE_MS;
  const inserts = ORDERS.map(([shop, amount, second, remark]) => {
    const time = new Date(firstMs + second * SECOND_MS).toISOString().replace(".000Z", "");
    const insert = `INSERT INTO orders VALUES ('${shop}', ${amount}, '${time}');`;
    return remark ? `-- ${remark}\n${insert}` : insert;
  });
  return [DEFINITIONS, inserts.join("\n"), "SELECT * FROM sales EMIT CHANGES;\n"].join("\n\n");
}
