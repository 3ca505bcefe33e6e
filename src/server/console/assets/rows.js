// rows.js - Reads the header and the rows of a query.
//
// A cell stays the JSON text that the server wrote, because a JavaScript number cannot hold every
// BIGINT or DECIMAL.

const ROW_START = '{"row":{"columns":[';
const JSON_MARKS = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{},]/g;
const SCHEMA_MARKS = /`.*?` (?=[A-Z])|[<>(),]/gs;
const NUMBER_TYPE = /^(INTEGER|BIGINT|DOUBLE|DECIMAL)/;

/** Cuts a list at the commas outside brackets. It ends early at a bracket that it did not open. */
function splitList(text, marks) {
  const items = [];
  let start = 0;
  let end = text.length;
  let depth = 0;
  for (const { 0: mark, index } of text.matchAll(marks)) {
    if ("[{<(".includes(mark)) depth++;
    if ("]}>)".includes(mark)) depth--;
    if (depth < 0) {
      end = index;
      break;
    }
    if (mark === "," && depth === 0) {
      items.push(text.slice(start, index));
      start = index + 1;
    }
  }
  return [...items, text.slice(start, end)];
}

/** The columns of a text such as "`ROOM` STRING KEY, `C` DECIMAL(4, 1)". */
export function parseSchema(schema) {
  return splitList(schema, SCHEMA_MARKS).map((column) => {
    const [, name, type] = /`(.*?)` ([A-Z].*?)(?: KEY)?$/s.exec(column);
    return { name, type, isNumber: NUMBER_TYPE.test(type) };
  });
}

/** Null if this element of a reply is not a row. */
export function parseRow(text) {
  if (!text.startsWith(ROW_START)) return null;
  return {
    cells: splitList(text.slice(ROW_START.length), JSON_MARKS),
    isDeleted: text.endsWith(',"tombstone":true}}'),
  };
}

/** A cell as it is shown. */
export function cellText(cell) {
  if (cell === "null") return "NULL";
  return cell.startsWith('"') ? JSON.parse(cell) : cell;
}
