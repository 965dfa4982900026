// Building a move from picks. Each pick narrows the moves on offer, until one is left.
//
// A pick has a `kind` and a `test` of a move. Moves have `values`, in the order of their offer's `arguments`.
import { cardOf, inWords, scalarText } from "gamebatch/tools/viewer/page/position.js";
import { capitalized, withNames } from "gamebatch/tools/viewer/page/words.js";

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const distinct = (values) => [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];

export const movesOf = (offers) => offers.flatMap((offer) => offer.moves.map((move) => ({ ...move, offer })));

export const narrowed = (moves, picks) => moves.filter((move) => picks.every((pick) => pick.test(move)));

// An argument by its key, also where it is a key of an object, as in {"row": 1, "column": 2}.
function valueOf(move, pattern) {
  const named = move.offer.arguments.flatMap(({ key, isPlayer }, at) => {
    const value = move.values[at];
    return isPlayer ? [] : [[key, value], ...(value && typeof value === "object" ? Object.entries(value) : [])];
  });
  return named.find(([key]) => pattern.test(key))?.[1];
}

// The card that a move plays is its first. A later one may be only a guess.
export const playedCard = (move, cards) => move.values.map((value, at) => move.cards[at] ?? cardOf(value, cards)?.name).find(Boolean);

// An index into a list of cards is shown as that card.
const shownValue = (move, at) => (typeof move.values[at] === "number" && move.cards[at]) || move.values[at];

// What pointing at a thing on the board would pick. `hand` is the key of the list that cards are played from.
export function pickAt(item, cards, hand) {
  if (item.row !== undefined) {
    const test = (move) => {
      const [row, column] = [valueOf(move, /^row$/i), valueOf(move, /^col(umn)?$/i)];
      return (row ?? column) !== undefined && (row ?? item.row) === item.row && (column ?? item.column) === item.column;
    };
    return { kind: "place", test };
  }
  // An argument such as "heap" or "handIndex" counts into the list "heaps" or "hand".
  const stem = item.key.replace(/s$/, "").replace(/\W/g, "");
  const index = new RegExp(`^${stem}s?(_?(index|idx))?$`, "i");
  const isCard = (move) => item.key === hand && playedCard(move, cards) === item.card;
  return { kind: `of ${item.key}`, test: (move) => (valueOf(move, index) === undefined ? isCard(move) : valueOf(move, index) === item.index) };
}

// The next thing to decide: its `question`, and its `options`, each with a `pick`. It is null if one move is left.
export function nextQuestion(moves, table) {
  const offers = [...new Set(moves.map((move) => move.offer))];
  if (offers.length > 1) {
    const option = (offer) => ({ label: capitalized(inWords(offer.command)), title: offer.about, pick: { kind: "command", test: (move) => move.offer === offer } });
    return { question: "", options: offers.map(option) };
  }
  const at = offers[0].arguments.findIndex((_, index) => moves.some((move) => !same(move.values[index], moves[0].values[index])));
  if (at < 0) return null;
  const argument = offers[0].arguments[at];
  const shown = (value) => shownValue(moves.find((move) => same(move.values[at], value)), at);
  const option = (value) => ({
    label: value === null ? "none" : valueText(argument, shown(value), table),
    title: cardOf(shown(value), table.cards)?.text,
    pick: { kind: "argument", test: (move) => same(move.values[at], value) },
  });
  return { question: argument.question || `Which ${inWords(argument.key)}?`, options: distinct(moves.map((move) => move.values[at])).map(option) };
}

function valueText({ isPlayer }, value, { cards, names }) {
  if (isPlayer) return withNames(`player ${value}`, names);
  const inner = (each) => valueText({}, each, { cards });
  if (Array.isArray(value)) return value.map(inner).join(", ") || "none";
  if (typeof value !== "object" || value === null) return scalarText(value);
  const facts = Object.entries(value).filter(([key]) => key !== "name").map(([key, each]) => `${inWords(key)} ${inner(each)}`).join(", ");
  return cardOf(value, cards) ? `${value.name}${facts && ` (${facts})`}` : facts;
}

// The command, with each argument on which these moves agree.
export function moveText(moves, table) {
  const [{ offer, values }] = moves;
  const settled = offer.arguments.flatMap((argument, at) => {
    if (values[at] === null || moves.some((move) => !same(move.values[at], values[at]))) return [];
    const value = shownValue(moves[0], at);
    const key = cardOf(value, table.cards) && !at ? "" : `${inWords(argument.key)} `;
    return [[key, valueText(argument, value, table)].flat()];
  });
  return [capitalized(inWords(offer.command)), ...settled.flatMap((words, at) => [at ? ", " : " ", ...words])];
}
