// api.js - The requests that the console makes. A session is {properties, variables}.

import { pause } from "./dom.js";
import { parseRow, parseSchema } from "./rows.js";

const MEDIA_V1 = "application/vnd.ksql.v1+json";
const OVERVIEW_PATIENCE_MS = 10000;
const LINES_PER_TURN = 2000;

export const NO_SESSION = { properties: {}, variables: {} };

/** Made from ksqlDB's error object. `place` is a line and column in the request's SQL, or null. */
export class ServerError extends Error {
  constructor({ message, entities = [] }) {
    const found = /^line (\d+):(\d+): /.exec(message);
    super(found ? message.slice(found[0].length) : message);
    this.place = found && { line: Number(found[1]), column: Number(found[2]) };
    this.entities = entities;
  }
}

/** The server may be below some path of a proxy. A URL with a password cannot be fetched. */
function urlOf(path) {
  const url = new URL(`../${path}`, import.meta.url);
  url.username = "";
  url.password = "";
  return url;
}

async function refusalOf(response) {
  const body = await response.json().catch(() => null);
  const status = { message: `The server answered with HTTP status ${response.status}.` };
  return new ServerError(typeof body?.message === "string" ? body : status);
}

async function request(path, options) {
  const response = await fetch(urlOf(path), options).catch((cause) => {
    throw new Error("The server cannot be reached.", { cause });
  });
  if (!response.ok) throw await refusalOf(response);
  return response;
}

function postSql(path, sql, session, signal) {
  const body = {
    ksql: sql,
    streamsProperties: session.properties,
    sessionVariables: session.variables,
    requestProperties: { "oriel.key.columns": true },
  };
  const headers = { "Content-Type": "application/json", Accept: MEDIA_V1 };
  return request(path, { method: "POST", headers, body: JSON.stringify(body), signal });
}

export async function fetchOverview() {
  const signal = AbortSignal.timeout(OVERVIEW_PATIENCE_MS);
  return (await request("console/overview", { signal })).json();
}

/** Gives the entities of the reply. */
export async function runStatements(sql, session = NO_SESSION) {
  return (await postSql("ksql", sql, session)).json();
}

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  let count = 0;
  for (;;) {
    const { done, value } = await reader.read().catch((cause) => {
      throw new Error("The connection to the server was lost.", { cause });
    });
    if (done) break;
    const lines = value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    for (const line of lines) {
      yield line;
      // Lines that are at hand come as microtasks, and a flood of those would freeze the page.
      if (++count % LINES_PER_TURN === 0 && !document.hidden) await pause(0);
    }
  }
  yield unfinished;
}

/** The reply is one JSON array, with an object on each line. */
function objectOn(line) {
  return line.slice(line.indexOf("{"), line.lastIndexOf("}") + 1);
}

async function* rowsOf(lines) {
  for await (const line of lines) {
    const text = objectOn(line);
    const row = parseRow(text);
    if (row) yield row;
    else if (text.startsWith('{"errorMessage"')) {
      throw new ServerError(JSON.parse(text).errorMessage);
    }
  }
}

/** Starts a SELECT. `keyColumns` is null unless the rows are changes to a table. */
export async function startSelect(sql, session, signal) {
  const lines = linesOf(await postSql("query", sql, session, signal));
  const { header } = JSON.parse(objectOn((await lines.next()).value));
  return {
    id: header.queryId,
    columns: parseSchema(header.schema),
    keyColumns: header.keyColumns ?? null,
    warnings: header.warnings ?? [],
    rows: rowsOf(lines),
  };
}

async function* printedRowsOf(lines) {
  for await (const line of lines) {
    if (line !== "") yield { cells: [JSON.stringify(line)], isDeleted: false };
  }
}

/** Starts a PRINT, as if it were a SELECT of one column. */
export async function startPrint(sql, session, signal) {
  const lines = linesOf(await postSql("query", sql, session, signal));
  const columns = [{ name: "RECORD" }];
  return { columns, keyColumns: null, warnings: [], rows: printedRowsOf(lines) };
}
