// sql.js - Knows just enough SQL to colour it and to cut it into statements. The server parses it.

function wordsOf(text) {
  return new Set(text.trim().split(/\s+/));
}

const KEYWORDS = wordsOf(`
  ADD ADVANCE ALL ALTER AND AS ASC ASSERT AT BEGINNING BETWEEN BY CASE CAST CHANGES COLUMN CREATE
  DAY DAYS DEDUPLICATE DEFINE DELETE DESC DESCRIBE DISTINCT DROP ELSE EMIT EMPTY END EVERY EXISTS
  EXPLAIN EXTENDED FALSE FILL FINAL FOR FROM FULL FUNCTION FUNCTIONS GRACE GROUP HAVING HEADER
  HEADERS HOPPING HOUR HOURS IF IN INNER INSERT INTO IS JOIN KEY LEFT LIKE LIMIT LIST MILLISECOND
  MILLISECONDS MINUTE MINUTES MONTH MONTHS NOT NULL OFFSET ON OR ORDER OUTER PARTITION PAUSE PER
  PERIOD PRIMARY PRINT PROPERTIES QUERIES REPLACE RESUME RETENTION RIGHT SECOND SECONDS SELECT
  SESSION SET SHOW SIZE SLIDING SOURCE STREAM STREAMS TABLE TABLES TERMINATE THEN TOPIC TOPICS TRUE
  TUMBLING TYPE TYPES UNDEFINE UNSET VALUES VARIABLES WEEK WEEKS WHEN WHERE WINDOW WITH WITHIN YEAR
  YEARS ZONE`);
const TYPES = wordsOf(`
  ARRAY BIGINT BOOLEAN BYTES DATE DECIMAL DOUBLE INT INTEGER MAP STRING STRUCT TIME TIMESTAMP
  VARCHAR`);

// The first that matches wins. A string or a comment that is not closed runs to the end.
const TOKEN_PATTERNS = Object.entries({
  blank: /\s+/y,
  comment: /--[^\n]*|\/\*.*?(?:\*\/|$)/sy,
  string: /(?:'[^']*'?)+/y,
  quoted: /(?:`[^`]*`?)+|(?:"[^"]*"?)+/y,
  number: /(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?(?![\w@])/iy,
  word: /[\w@]+|\$\{[\w@]+\}/y,
  symbol: /./suy,
});

function kindOfWord(word) {
  const upper = word.toUpperCase();
  if (KEYWORDS.has(upper)) return "keyword";
  return TYPES.has(upper) ? "type" : "word";
}

function tokenAt(sql, start) {
  const [kind, pattern] = TOKEN_PATTERNS.find(([, candidate]) => {
    candidate.lastIndex = start;
    return candidate.test(sql);
  });
  const end = pattern.lastIndex;
  const text = sql.slice(start, end);
  return { kind: kind === "word" ? kindOfWord(text) : kind, text, start, end };
}

/** Tokens that together are the whole text. */
export function tokenize(sql) {
  const tokens = [];
  for (let start = 0; start < sql.length; start = tokens.at(-1).end) {
    tokens.push(tokenAt(sql, start));
  }
  return tokens;
}

/** `words` are its tokens in upper case. The last statement need not end in a semicolon. */
function statementOf(tokens) {
  const words = tokens.map((token) => token.text.toUpperCase());
  return { tokens, words, start: tokens[0].start, end: tokens.at(-1).end };
}

export function splitStatements(sql) {
  const groups = [[]];
  for (const token of tokenize(sql)) {
    if (token.kind === "blank" || token.kind === "comment") continue;
    groups.at(-1).push(token);
    if (token.text === ";") groups.push([]);
  }
  return groups.filter((tokens) => tokens.length > 0 && tokens[0].text !== ";").map(statementOf);
}

/** What a string or a quoted name stands for. */
export function unquote({ kind, text }) {
  if (kind !== "string" && kind !== "quoted") return text;
  const quote = text[0];
  return text.slice(1, -1).replaceAll(quote + quote, quote);
}

export function quoteName(name) {
  return "`" + name.replaceAll("`", "``") + "`";
}

// The server counts lines and columns from 1, in whole characters. Offsets count UTF-16 units.

export function offsetOfPlace(sql, { line, column }) {
  const lines = sql.split("\n").slice(0, line);
  const lastLine = [...lines.pop()].slice(0, Math.max(column - 1, 0)).join("");
  return [...lines, lastLine].join("\n").length;
}

export function placeOfOffset(sql, offset) {
  const lines = sql.slice(0, offset).split("\n");
  return { line: lines.length, column: [...lines.at(-1)].length + 1 };
}
