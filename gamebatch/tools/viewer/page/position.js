// Any position as panels of cards, grids and numbers, with what has changed marked.
//
// `table` has the game's `cards` and its `players`, and perhaps their `names` and a `reader`. It may have
// `onItem(element, item)`, which sees each thing that could be pointed at. An item has the `key` of its list,
// perhaps an `owner`, and a `card`'s name, an `index`, or a `row` and a `column`.
// In all that follows, `old` is the value one step earlier, or undefined if there was none in this place.
// Equal values are the same object.
import { html } from "gamebatch/tools/viewer/page/dom.js";
import { seatClass, sentence, withNames } from "gamebatch/tools/viewer/page/words.js";

const MOST_ITEMS = 500;
const OWN_PANEL = /^player (\d+) sees$/;
const PLAYER_KEYS = /^(turn|player|you|winner|dealer|leader|(to|on)_?(move|turn)|(current|active)_?player)$/i;

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isScalar = (value) => typeof value !== "object" || value === null;
const memberOf = (object, key) => (isObject(object) && Object.hasOwn(object, key) ? object[key] : undefined);
const leftOut = (count) => count > MOST_ITEMS && html("span", { class: "empty" }, `and ${count - MOST_ITEMS} more`);

export const scalarText = (value) => (value === null ? "–" : typeof value === "boolean" ? (value ? "yes" : "no") : String(value));

// A key or a command in plain words: "handSize" and "hand_size" are "hand size".
export const inWords = (key) => key.replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`).replaceAll("_", " ");

// The card that a value stands for, with whatever the value says of it. A view may give just the name.
export function cardOf(value, cards) {
  const name = isObject(value) ? value.name : value;
  if (typeof name !== "string" || !Object.hasOwn(cards, name)) return null;
  return isObject(value) ? { ...cards[name], ...value } : cards[name];
}

export function cardFace({ name, text, ...facts }) {
  const fact = ([key, value]) => html("span", {}, inWords(key), value !== true && [" ", html("b", {}, isScalar(value) ? scalarText(value) : JSON.stringify(value))]);
  const hue = [...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 0);
  return html("div", { class: "playing-card", style: `--hue: ${hue}`, title: text || undefined },
    html("b", {}, name),
    html("small", {}, Object.entries(facts).filter(([, value]) => value !== false).map(fact)),
    html("p", {}, text));
}

// When a list grows or shrinks, the items that only moved along are not marked.
function matchItems(items, oldItems) {
  if (items.length === oldItems.length) return { earlier: oldItems, gone: [] };
  const gone = [...oldItems];
  const earlier = items.map((item) => (gone.includes(item) ? gone.splice(gone.indexOf(item), 1)[0] : undefined));
  return { earlier, gone };
}

export function drawPosition(shown, before, { cards, players, names = {}, reader = null, onItem = () => {} }) {
  const isPlain = (value) => isScalar(value) || cardOf(value, cards);
  const isRow = (value) => Array.isArray(value) && value.length > 0 && value.every(isPlain);
  const isGrid = (list) => list.length > 1 && list.every((row) => isRow(row) && row.length === list[0].length);
  // One list of cards for each player. They may all be empty.
  const isByPlayer = (list) => list.length === players.length && list.every(Array.isArray)
    && (!list.flat().length || list.flat().some((item) => cardOf(item, cards)));
  const byNumber = (list) => Object.fromEntries(list.map((item, at) => [players[at], item]));
  const playerName = (number) => sentence(`player ${number}`, names, reader);
  // The player whose part of the position is being drawn, if any.
  let owner;

  function offered(element, item) {
    onItem(element, { ...item, owner });
    return element;
  }

  function drawValue(value, old, key) {
    if (isPlain(value)) return cardOf(value, cards) ? drawItem(value, value !== old, { key }) : drawScalar(value, old, key);
    const changed = value === old ? "" : " changed";
    if (!Object.keys(value).length) return html("span", { class: `empty${changed}` }, "empty");
    if (isObject(value)) return drawObject(value, old, key);
    const oldItems = Array.isArray(old) ? old : [];
    if (isByPlayer(value)) return drawObject(byNumber(value), byNumber(oldItems), key);
    return isGrid(value) ? drawGrid(value, oldItems, key) : drawItems(value, oldItems, key);
  }

  function drawScalar(value, old, key) {
    const text = (each) => (PLAYER_KEYS.test(key) && players.includes(each) && names[each] ? playerName(each) : scalarText(each));
    if (value === old) return html("span", { class: "scalar" }, text(value));
    const was = old !== undefined && isScalar(old) && !PLAYER_KEYS.test(key) && html("del", {}, text(old));
    return html("span", { class: "scalar" }, html("mark", { class: "changed" }, text(value)), was);
  }

  function drawObject(object, old, outerKey) {
    const keys = Object.keys(object);
    const hasPlayers = keys.length >= players.length - 1 && keys.every((key) => players.includes(Number(key)));
    const label = (key) => (hasPlayers ? playerName(key) : inWords(key));
    const member = (key) => {
      const outer = owner;
      if (hasPlayers) owner = Number(key);
      const value = drawValue(object[key], memberOf(old, key), hasPlayers ? outerKey : key);
      owner = outer;
      return html("div", {}, html("dt", {}, label(key)), html("dd", {}, value));
    };
    return html("dl", { class: hasPlayers ? "by-player" : undefined }, keys.map(member));
  }

  function drawGrid(rows, oldRows, key) {
    function cell(value, row, column) {
      const card = cardOf(value, cards);
      const classes = [value !== oldRows[row]?.[column] && "changed", players.includes(value) && seatClass(value)];
      const content = card ? cardFace(card) : scalarText(value);
      return offered(html("td", { class: classes.filter(Boolean).join(" ") || undefined }, content), { key, row, column, card: card?.name });
    }
    const line = (values, row) => html("tr", {}, html("th", {}, row), values.slice(0, MOST_ITEMS).map((value, column) => cell(value, row, column)));
    const head = html("tr", {}, html("th", {}), rows[0].slice(0, MOST_ITEMS).map((_, column) => html("th", {}, column)));
    const table = html("table", { style: `--columns: ${rows[0].length}; --rows: ${rows.length}` }, head, rows.slice(0, MOST_ITEMS).map(line));
    return html("div", { class: "grid" }, table, leftOut(Math.max(rows.length, rows[0].length)));
  }

  function drawItem(value, isMarked, item, old = value) {
    const card = cardOf(value, cards);
    const content = card ? cardFace(card) : isScalar(value) ? scalarText(value) : drawValue(value, old, item.key);
    const element = html("div", { class: ["item", card && "of-card", isMarked && "changed"].filter(Boolean).join(" ") }, content);
    return isPlain(value) ? offered(element, { ...item, card: card?.name }) : element;
  }

  function drawItems(items, oldItems, key) {
    const { earlier, gone } = matchItems(items, oldItems);
    const item = (value, index) => {
      const isMarked = isPlain(value) ? value !== earlier[index] : earlier[index] === undefined;
      return html("li", {}, drawItem(value, isMarked, { key, index }, earlier[index] ?? value), html("small", {}, index));
    };
    const lost = gone.length > 0 && html("li", { class: "empty changed" }, `${gone.length} gone`);
    return html("ol", {}, items.slice(0, MOST_ITEMS).map(item), lost, leftOut(items.length));
  }

  // Plain values share the first panel, and each list or object has its own.
  function drawPanels(position, old) {
    if (!isObject(position)) return [html("section", {}, drawValue(position, old, ""))];
    const value = (key) => {
      owner = Number(key.match(OWN_PANEL)?.[1]) || undefined;
      return drawValue(position[key], memberOf(old, key), key);
    };
    const isFigure = (key) => isScalar(position[key]) && !cardOf(position[key], cards);
    const figures = Object.keys(position).filter(isFigure).map((key) => html("div", {}, html("dt", {}, inWords(key)), html("dd", {}, value(key))));
    return [
      figures.length > 0 && html("section", { class: "wide" }, html("dl", { class: "figures" }, figures)),
      ...Object.keys(position).filter((key) => !isFigure(key)).map((key) => html("section", {}, html("h3", {}, withNames(inWords(key), names, reader)), value(key))),
    ];
  }

  const line = (text, at) => html("div", { class: text === before.drawing[at] ? undefined : "changed" }, text || " ");
  const lines = shown.drawing.length > 0 && html("section", { class: "wide" }, html("pre", {}, shown.drawing.map(line)));
  return html("div", { class: "panels" }, lines, drawPanels(shown.position, before.position));
}
