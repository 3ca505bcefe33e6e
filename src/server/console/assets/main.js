// main.js - Joins the panels to each other, and keeps them up to date while the page is visible.

import { fetchOverview } from "./api.js";
import { byId, setText } from "./dom.js";
import { Editor } from "./editor.js";
import { exampleScript } from "./example.js";
import { savedDraft, savedTheme } from "./memory.js";
import { Output } from "./output.js";
import { QueryTable } from "./queries.js";
import { runScript } from "./script.js";
import { SourceList } from "./sources.js";
import { placeOfOffset } from "./sql.js";
import { Timeline } from "./timeline.js";

const POLL_MS = 1000;

const editor = new Editor({ onRun: runEditor });
const output = new Output();
const sourceList = new SourceList({ onRun: runCommand });
const queryTable = new QueryTable({ onRun: runCommand });
const timeline = new Timeline();

let pollTimer = null;
let pollCount = 0;

function showConnection(text, tone) {
  setText(byId("connection"), text);
  byId("connection").className = `pill ${tone}`;
}

function showOverview({ version, sources, queries }) {
  showConnection("Connected", "good");
  setText(byId("version"), version);
  byId("offer").hidden = !sources.every((source) => source.isBuiltIn);
  sourceList.update(sources);
  queryTable.update(queries.filter(({ id }) => id !== timeline.ownQueryId));
  timeline.update(queries);
}

/** Asks the server now, and then regularly. The answer to an earlier call is ignored. */
async function poll() {
  clearTimeout(pollTimer);
  const number = ++pollCount;
  if (document.hidden) {
    timeline.suspend();
    return;
  }
  const answer = await fetchOverview().catch((error) => error);
  if (number !== pollCount) return;
  pollTimer = setTimeout(poll, POLL_MS);
  if (answer instanceof Error) showConnection(answer.message, "bad");
  else showOverview(answer);
}

async function run(script) {
  const offset = document.querySelector("input[name=offset]:checked").value;
  output.clear();
  const failure = await runScript(script, { "auto.offset.reset": offset }, output);
  poll();
  return failure;
}

/** For a statement that a button has made. */
async function runCommand(sql) {
  const failure = await run(sql);
  if (failure) output.say(failure.message, "bad");
}

async function runEditor() {
  const button = byId("run");
  if (button.ariaDisabled) return;
  const { text, rangeToRun } = editor;
  editor.clearFault();
  button.ariaDisabled = "true";
  const failure = await run(text.slice(rangeToRun.start, rangeToRun.end));
  button.removeAttribute("aria-disabled");
  if (!failure) return;
  if (failure.offset === null) {
    output.say(failure.message, "bad");
    return;
  }
  const offset = rangeToRun.start + failure.offset;
  const { line, column } = placeOfOffset(text, offset);
  output.say(`line ${line}:${column}: ${failure.message}`, "bad");
  if (editor.text === text) editor.showFault(offset, failure.message);
}

/** What the editor held stays, after the example, and is not run. */
function runExample() {
  const example = exampleScript(Date.now());
  const draft = editor.text.trim();
  editor.text = draft === "" ? example : `${example}\n${draft}\n`;
  document.querySelector("input[name=offset][value=earliest]").checked = true;
  runCommand(example);
}

function toggleTheme() {
  const { dataset } = document.documentElement;
  const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme || systemTheme) === "dark" ? "light" : "dark";
  savedTheme.save(dataset.theme === systemTheme ? "" : dataset.theme);
}

document.documentElement.dataset.theme = savedTheme.load() ?? "";
editor.text = savedDraft.load() ?? "";
byId("run").addEventListener("click", runEditor);
byId("example").addEventListener("click", runExample);
byId("theme").addEventListener("click", toggleTheme);
window.addEventListener("pagehide", () => savedDraft.save(editor.text));
document.addEventListener("visibilitychange", poll);
poll();
