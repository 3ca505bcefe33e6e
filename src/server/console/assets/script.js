// script.js - Runs statements in order: each SELECT or PRINT on /query, and the rest on /ksql.
//
// Those between two queries go together, so the server checks them all before it runs any. It
// remembers nothing between requests, so SET and DEFINE are also kept here, until the script ends.

import { runStatements, startPrint, startSelect } from "./api.js";
import { counted } from "./format.js";
import { offsetOfPlace, splitStatements, unquote } from "./sql.js";

function isQuery({ words }) {
  return words[0] === "SELECT" || words[0] === "PRINT";
}

function isInsertOfValues({ words }) {
  return words[0] === "INSERT" && !words.includes("SELECT");
}

/** The statements of each request. */
function groupStatements(statements) {
  const groups = [];
  for (const statement of statements) {
    const last = groups.at(-1);
    if (last && !isQuery(last[0]) && !isQuery(statement)) last.push(statement);
    else groups.push([statement]);
  }
  return groups;
}

/** For a statement that the server has accepted. */
function remember(session, { words, tokens }) {
  const [, name, , value] = tokens;
  switch (words[0]) {
    case "SET":
      session.properties[unquote(name)] = unquote(value);
      break;
    case "UNSET":
      delete session.properties[unquote(name)];
      break;
    case "DEFINE":
      session.variables[unquote(name).toUpperCase()] = unquote(value);
      break;
    case "UNDEFINE":
      delete session.variables[unquote(name).toUpperCase()];
      break;
  }
}

function runQuery(sql, { words }, session, output) {
  const isPrint = words[0] === "PRINT";
  const start = isPrint ? startPrint : startSelect;
  const isLive = isPrint || words.includes("EMIT");
  return output.showQuery(sql, (signal) => start(sql, session, signal), isLive);
}

async function runOthers(sql, statements, session, output) {
  const entities = await runStatements(sql, session);
  const insertCount = statements.filter(isInsertOfValues).length;
  for (const entity of entities) output.showEntity(entity);
  if (insertCount > 0) output.say(`Inserted ${counted(insertCount, "row")}`);
  else if (entities.length === 0) output.say("Done");
  for (const statement of statements) remember(session, statement);
}

/** Gives null, or the failure that ended it: a message, and an offset in `script` or null. */
export async function runScript(script, properties, output) {
  const session = { properties: { ...properties }, variables: {} };
  const groups = groupStatements(splitStatements(script));
  if (groups.length === 0) output.say("There is no statement to run.", "warning");
  for (const statements of groups) {
    const [first] = statements;
    const last = statements.at(-1);
    const sql = script.slice(first.start, last.end) + (last.words.at(-1) === ";" ? "" : ";");
    try {
      if (!isQuery(first)) await runOthers(sql, statements, session, output);
      else if (!(await runQuery(sql, first, session, output))) break;
    } catch (error) {
      for (const entity of error.entities ?? []) output.showEntity(entity);
      const offset =
        error.place && Math.min(first.start + offsetOfPlace(sql, error.place), last.end);
      return { message: error.message, offset: offset ?? null };
    }
  }
  return null;
}
