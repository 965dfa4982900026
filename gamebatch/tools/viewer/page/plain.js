// The board of a game that brings none: its position, with what the step changed marked.

import { byId, html } from "gamebatch/tools/viewer/page/dom.js";

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isScalar = (value) => typeof value !== "object" || value === null;
const isRow = (value) => Array.isArray(value) && value.length > 0 && value.every(isScalar);
const isGrid = (list) => list.length > 1 && list.every((row) => isRow(row) && row.length === list[0].length);
const scalarText = (value) => (value === null ? "–" : String(value));
const MOST_ITEMS = 500;

// In all that follows, `old` is the value one step earlier, or undefined if there was none in this place.
// Equal values are the same object.
function drawValue(value, old) {
  if (isScalar(value)) return drawScalar(value, old);
  const changed = value === old ? "" : " changed";
  if (!Object.keys(value).length) return html("span", { class: `empty${changed}` }, "empty");
  if (isObject(value)) return html("dl", {}, Object.keys(value).flatMap((key) => drawMember(value, old, key)));
  const oldItems = Array.isArray(old) ? old : [];
  return isGrid(value) ? drawGrid(value, oldItems) : drawItems(value, oldItems);
}

function drawScalar(value, old) {
  const text = scalarText(value);
  if (value === old) return html("span", { class: "scalar" }, text);
  const was = old !== undefined && isScalar(old) && html("del", {}, scalarText(old));
  return html("span", { class: "scalar" }, html("mark", { class: "changed" }, text), was);
}

const memberOf = (object, key) => (isObject(object) && Object.hasOwn(object, key) ? object[key] : undefined);

function drawMember(object, old, key) {
  return [html("dt", {}, key), html("dd", {}, drawValue(object[key], memberOf(old, key)))];
}

function drawGrid(rows, oldRows) {
  const cell = (value, old) => html("td", { class: value === old ? undefined : "changed" }, scalarText(value));
  const row = (values, x) =>
    html("tr", {}, html("th", {}, x), values.slice(0, MOST_ITEMS).map((value, y) => cell(value, oldRows[x]?.[y])));
  const head = html("tr", {}, html("th", {}), rows[0].slice(0, MOST_ITEMS).map((_, y) => html("th", {}, y)));
  const table = html("table", {}, head, rows.slice(0, MOST_ITEMS).map(row));
  return html("div", { class: "grid" }, table, leftOut(Math.max(rows.length, rows[0].length)));
}

const leftOut = (count) => count > MOST_ITEMS && html("span", { class: "empty" }, `and ${count - MOST_ITEMS} more`);

// When a list grows or shrinks, the items that only moved along are not marked.
function matchItems(items, oldItems) {
  if (items.length === oldItems.length) return { earlier: oldItems, gone: [] };
  const gone = [...oldItems];
  const earlier = items.map((item) => (gone.includes(item) ? gone.splice(gone.indexOf(item), 1)[0] : undefined));
  return { earlier, gone };
}

function drawItems(items, oldItems) {
  const { earlier, gone } = matchItems(items, oldItems);
  const item = (value, at) => {
    const isMarked = isScalar(value) ? value !== earlier[at] : earlier[at] === undefined;
    const content = isScalar(value) ? scalarText(value) : drawValue(value, earlier[at] ?? value);
    return html("li", {}, html("div", { class: isMarked ? "item changed" : "item" }, content), html("small", {}, at));
  };
  const lost = gone.length > 0 && html("li", { class: "empty changed" }, `${gone.length} gone`);
  return html("ol", {}, items.slice(0, MOST_ITEMS).map(item), lost, leftOut(items.length));
}

// Plain values share the first panel, and each list or object has its own.
function drawPanels(position, old) {
  const panel = (...content) => html("section", {}, ...content);
  if (!isObject(position)) return [panel(drawValue(position, old))];
  const keys = Object.keys(position);
  const figure = (key) => html("div", {}, drawMember(position, old, key));
  const figures = keys.filter((key) => isScalar(position[key])).map(figure);
  return [
    figures.length > 0 && html("section", { class: "wide" }, html("dl", { class: "figures" }, figures)),
    ...keys.filter((key) => !isScalar(position[key])).map((key) => panel(html("h3", {}, key), drawValue(position[key], memberOf(old, key)))),
  ];
}

function drawLines(lines, oldLines) {
  const line = (text, at) => html("div", { class: text === oldLines[at] ? undefined : "changed" }, text || " ");
  return lines.length > 0 && html("section", { class: "wide" }, html("pre", {}, lines.map(line)));
}

// Every board's script exports this. It is given the board's `artwork`, the skin's `animations`, and the
// page's `scenes` in order. The replay uses a board only through what it returns.
export function createBoard() {
  return {
    // Draws a scene, and returns how many milliseconds its animation takes. `previous` is the scene one
    // step earlier, if any. A `viewer` of 0 sees everything. `animation` is null, or has `events` and `speed`.
    draw({ scene, previous = scene, viewer }) {
      const [shown, old] = [scene, previous].map(({ views, everything }) => (viewer ? views[viewer] : everything));
      const panels = html("div", { class: "panels" }, drawLines(shown.drawing, old.drawing), drawPanels(shown.position, old.position));
      byId("board").replaceChildren(html("h2", { id: "status" }, scene.headline), panels);
      return 0;
    },
    // An optional `wait(busy, speed)` gives the milliseconds from this step to the next while playing.
    headline: (scene) => scene.headline,
    // What follows a game's number in the menu, from its first scene.
    caption: () => "",
    onTurn: (scene) => scene.onTurn,
    startsTurn: (step, previous) => step.scene.onTurn !== previous?.scene.onTurn,
    // A command's text, shortened for the list.
    label: (text) => text,
    // More elements for the step's panel, from its scene and the viewer.
    details: () => [],
    // An optional `mark({scene, command, events})` puts letters on what a step concerns. It returns a list of
    // `{letter, name}` as `command`, and for each of the `events` a list of `{letter, at}`, with `at` in its text.
    // More lines for the list of keys.
    keys: {},
  };
}
