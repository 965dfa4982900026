// The list of steps, and the scenario's JSON.

import { button, confirmed } from "gamebatch/tools/server/page/app.js";
import { edit, goTo, inTurn, LAST_STEP, load, versions, view } from "gamebatch/tools/server/recorder/page/editing.js";
import { refusalButton } from "gamebatch/tools/server/recorder/page/expecting.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";

// In a lower window, the steps need all the height.
const ROOM_FOR_JSON = 800;

// Scrolls a list, and never the page.
function reveal(holder, element) {
  if (!element) return;
  const [outer, inner] = [holder.getBoundingClientRect(), element.getBoundingClientRect()];
  const margin = Math.min(40, outer.height / 5);
  if (inner.bottom > outer.bottom - margin) holder.scrollTop += inner.bottom - outer.bottom + margin;
  else if (inner.top < outer.top) holder.scrollTop += inner.top - outer.top - margin;
}

function editComment(text, after) {
  const item = byId("steps").children[after];
  const input = html("input", { class: "comment", "aria-label": "The step's comment", placeholder: "What this step is for" });
  input.value = text;
  input.addEventListener("change", () => edit("comment", input.value, after));
  item.querySelector(".comment")?.remove();
  item.firstChild.after(input);
  input.focus();
}

function stepTools(step, after) {
  const later = view.steps.length - after;
  const tool = (label, kind, attributes) => button(label, (event) => event.detail < 2 && edit(kind, undefined, after), attributes);
  const shifter = (arrow, name, by) => button(arrow, () => edit("shift", by, after), { "aria-label": name, title: name });
  const canExpect = step?.isPlayed && !step.refusal && (!step.expect || step.problems.length > 0);
  const label = step?.expect ? "Expect what happens now" : step?.isMove ? "Expect success" : "Expect this output";
  return html("div", { class: "buttons" },
    canExpect && tool(label, "expectOutcome"),
    step && after > 1 && shifter("↑", "Move up", -1),
    step && later > 0 && shifter("↓", "Move down", 1),
    button("Comment", () => editComment(step?.comment ?? view.comment, after)),
    step && tool("Delete", "delete", { class: "danger" }),
    later > 0 && tool(`Delete ${later} later`, "deleteLater", { class: "danger" }),
    !step && view.problems.length > 1 && tool("Delete game", "deleteGame", { class: "danger" }));
}

function verdictMark({ problems, isPlayed }) {
  if (problems.length) return "✗";
  return isPlayed ? "✓" : "?";
}

function stepItem(step, index) {
  const after = index + 1;
  const isCurrent = after === view.step;
  const title = step
    ? [html("small", {}, index), html("span", {}, html("b", {}, step.command), " ", step.arguments)]
    : [html("small", {}), html("span", {}, html("b", {}, "Start"))];
  const classes = [after > view.step && "later", (step?.problems.length || step?.departure) && "failing"].filter(Boolean).join(" ");
  return html("li", { class: classes, "aria-current": isCurrent ? "step" : undefined },
    button(title, () => goTo(view.game, after), { class: "step" }),
    (step ?? view).comment && html("p", { class: "hint comment" }, (step ?? view).comment),
    step?.result && html("code", {}, `→ ${step.result}`),
    step?.refusal && refusalButton(step, after),
    step?.expect && html("code", { class: "expected" }, `${verdictMark(step)} ${step.expect}`),
    (step?.problems ?? []).map((problem) => html("p", { class: "problem" }, problem)),
    step?.departure && html("p", { class: "problem" }, step.departure),
    (isCurrent || step?.problems.length > 0) && stepTools(step, after));
}

export function drawSteps() {
  const hadFocus = byId("steps").contains(document.activeElement);
  byId("steps").replaceChildren(stepItem(null, -1), ...view.steps.map(stepItem));
  const current = byId("steps").querySelector("[aria-current]");
  reveal(byId("steps"), current);
  if (hadFocus) current.firstChild.focus({ preventScroll: true });
  const games = view.problems.map((count, game) => html("option", { value: game }, `Game ${game}${count ? " ✗" : ""}`));
  byId("games").replaceChildren(...games, html("option", { value: "add" }, "Add a game"));
  byId("games").value = view.game;
  byId("warnings").replaceChildren(...view.warnings.map((warning) => html("li", {}, warning)));
}

// A line that wraps goes on under its own start.
function jsonLine(line, index) {
  const element = html(index + 1 === view.line ? "mark" : "span", {}, `${line}\n`);
  element.style.setProperty("--indent", `${line.search(/\S/) + 1}ch`);
  return element;
}

export function drawJson() {
  const lines = document.createDocumentFragment();
  view.text.trimEnd().split(/\r\n?|\n/).forEach((line, index) => lines.append(jsonLine(line, index)));
  byId("json").replaceChildren(lines);
  reveal(byId("json"), byId("json").querySelector("mark"));
}

// A text area has its own line ends.
const hasTypedJson = () => byId("json-editor").open && byId("json-text").value !== (versions.now?.text ?? "").replace(/\r\n?/g, "\n");

async function leaveJson(event) {
  event.preventDefault();
  if (!hasTypedJson() || (await confirmed("Throw away the JSON that you have typed?", "Throw away"))) byId("json-editor").close();
}

export function startSteps() {
  // A browser closes a dialog at the second Escape whatever its page says, unless the key itself is stopped.
  byId("json-editor").addEventListener("keydown", (event) => event.key === "Escape" && leaveJson(event));
  for (const type of ["cancel", "submit"]) byId("json-editor").addEventListener(type, leaveJson);
  addEventListener("beforeunload", (event) => hasTypedJson() && event.preventDefault());
  byId("json-panel").open = innerHeight >= ROOM_FOR_JSON;
  byId("json-panel").addEventListener("toggle", () => view && drawJson());
  byId("games").addEventListener("change", ({ target }) => {
    if (target.value === "add") edit("addGame");
    else goTo(Number(target.value), LAST_STEP);
  });
  byId("edit-json").addEventListener("click", () => {
    byId("json-text").value = versions.now?.text ?? "";
    byId("json-error").textContent = "";
    byId("json-editor").showModal();
  });
  byId("apply-json").addEventListener("click", () => inTurn(async () => {
    try {
      await load({ ...versions.now, text: byId("json-text").value });
      byId("json-editor").close();
    } catch (error) {
      if (error.status === undefined) throw error;
      byId("json-error").textContent = error.message;
    }
  }));
}
