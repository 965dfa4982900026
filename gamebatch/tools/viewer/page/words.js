// A game's sentences call the players by number. These put in their names, and "you" for the reader.
import { html } from "gamebatch/tools/viewer/page/dom.js";

const SEAT_COLOURS = 6;
const NUMBERS = { one: 1, two: 2 };
const MENTION = /\b[Pp]layer (\d+|one|two)\b('s)?|\b[Pp]layers ((?:\d+, )*\d+ and \d+)/g;
// What comes before the subject of a clause.
const OPENS_CLAUSE = /(^|[,:;.]|\b(and|but|so|then|as|when))\s*$/;
const IRREGULAR = { is: "are", has: "have", was: "were", does: "do", goes: "go", dies: "die", ties: "tie", lies: "lie" };

export const seatClass = (seat) => `seat${((seat - 1) % SEAT_COLOURS) + 1}`;

export const capitalized = (text) => text.replace(/^./, (first) => first.toUpperCase());

export const listed = (items) => items.flatMap((item, at) => (at ? [at === items.length - 1 ? " and " : ", ", item] : [item]));

function afterYou(verb) {
  if (Object.hasOwn(IRREGULAR, verb)) return IRREGULAR[verb];
  if (/(ss|sh|ch|x|zz)es$/.test(verb)) return verb.slice(0, -2);
  return verb.replace(/ies$/, "y").replace(/(?<!s)s$/, "");
}

// Text and elements. `names` are by number, and `reader` is the player who reads it, if any.
export function withNames(text, names, reader = null) {
  const name = (seat) => (names[seat] ? html("bdi", { class: seatClass(seat) }, names[seat]) : `player ${seat}`);
  const you = (seat, word) => html("span", { class: seatClass(seat) }, word);
  const parts = [];
  let done = 0;
  for (const found of text.matchAll(MENTION)) {
    const [whole, number, owns, several] = found;
    const [before, rest] = [text.slice(0, found.index), text.slice(found.index + whole.length)];
    const seat = NUMBERS[number] ?? Number(number);
    const verb = OPENS_CLAUSE.test(before) ? rest.match(/^ ([a-z]+)/)?.[1] : undefined;
    // A second verb, as in "draws and discards", cannot be told from a noun, so such a sentence keeps the name.
    const hasSecondVerb = verb && /(,|\band|\bthen|\bbut) [a-z]+s\b/.test(rest);
    parts.push(text.slice(done, found.index));
    done = found.index + whole.length;
    if (several) {
      parts.push(...listed(several.match(/\d+/g).map((each) => (Number(each) === reader ? you(reader, "you") : name(each)))));
    } else if (seat !== reader || hasSecondVerb) {
      parts.push(name(seat), owns ?? "");
    } else {
      parts.push(you(seat, owns ? "your" : "you"));
      if (verb && !owns) {
        parts.push(` ${afterYou(verb)}`);
        done += verb.length + 1;
      }
    }
  }
  return [...parts, text.slice(done)].filter(Boolean);
}

// The same, as the start of a line. A name keeps its own letter case.
export function sentence(text, names, reader = null) {
  const [first = "", ...rest] = withNames(text, names, reader);
  if (typeof first === "string") return [capitalized(first), ...rest];
  if (!first.matches("bdi")) first.textContent = capitalized(first.textContent);
  return [first, ...rest];
}
