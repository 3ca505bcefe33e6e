// Uses a server through the npm package ksqldb-client, and prints what came back as JSON.
"use strict";

const KsqldbClient = require("ksqldb-client");

async function main(port, statements) {
  const client = new KsqldbClient({ host: "http://127.0.0.1", port });
  await client.connect();
  const statuses = [];
  for (const statement of statements) {
    statuses.push((await client.executeStatement(statement)).status);
  }

  const pushed = [];
  const watching = client.streamQuery("SELECT page, n FROM counts EMIT CHANGES;", (data) => {
    if (!data.rows) return;
    pushed.push(...data.rows);
    if (pushed.length === 3) client.terminatePushQuery(data.metadata.queryId);
  });
  for (const [page, ts] of [
    ["/", 1000],
    ["/shop", 2000],
    ["/", 3000],
  ]) {
    statuses.push((await client.insertInto("views", { page, ts })).status);
  }
  await watching;

  const pulled = (await client.query("SELECT * FROM counts WHERE page = '/';")).data.rows;
  const tables = await client.listTables();
  await client.disconnect();
  console.log(JSON.stringify({ statuses, pushed, pulled, tables }));
}

main(Number(process.argv[2]), process.argv.slice(3));
