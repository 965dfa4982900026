// The replay's data, and ways to build elements. Text only ever goes in as text nodes.

const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child !== null && child !== undefined && child !== false));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
// Taken from the page, so that no address appears in it.
const SVG = byId("marks").namespaceURI;
const svg = (tag, attributes, ...children) => fill(document.createElementNS(SVG, tag), attributes, children);

// Equal values come out as the same object, so `===` tells whether a card has changed.
function unpool(pool) {
  const values = [];
  for (const item of pool) {
    if (!Array.isArray(item)) {
      values.push(item);
      continue;
    }
    const parts = item.slice(1).map((index) => values[index]);
    values.push(item[0] < 0 ? parts : Object.fromEntries(values[item[0]].map((key, at) => [key, parts[at]])));
  }
  return values.at(-1);
}

const REPLAY = unpool(JSON.parse(byId("data").textContent));
for (const difference of REPLAY.differences) REPLAY.steps[difference.step].difference = difference;

// Each hand is stored as a change to the one before it.
function cardsOfHand(place) {
  const changes = [];
  for (let at = place; at !== null; at = REPLAY.hands[at].before) changes.push(REPLAY.hands[at]);
  const cards = [];
  for (const { start, removed, added } of changes.reverse()) cards.splice(start, removed, ...added);
  return cards;
}

// A viewer of 0 sees everything.
const canSee = (thing, viewer) => !viewer || !thing.seenBy || thing.seenBy.includes(viewer);
