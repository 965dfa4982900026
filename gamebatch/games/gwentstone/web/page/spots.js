// Spots, as gestures.py names them, and the elements of the board that they stand for.

import { slots, weather } from "gamebatch/games/gwentstone/view/page/board.js";
import { byId } from "gamebatch/tools/viewer/page/dom.js";

export function spotOf(element) {
  const [held, slot, hero] = [".held", ".slot", ".hero"].map((selector) => element?.closest(selector));
  if (held) return `hand:${held.parentNode.id.at(-1)}:${[...held.parentNode.children].indexOf(held)}`;
  if (slot) return slot.firstChild ? `card:${slot.dataset.x}:${slot.dataset.y}` : `row:${slot.dataset.x}`;
  return hero ? `hero:${hero.id.at(-1)}` : null;
}

// A card, or all the places of a row.
export function elementsAt(spot) {
  const [kind, first, second] = spot.split(":");
  if (kind === "row") return slots[first];
  if (kind === "card") return [slots[first][second]?.firstChild].filter(Boolean);
  if (kind === "hand") return [byId(`hand${first}`).children[second]?.firstChild].filter(Boolean);
  return kind === "hero" ? [byId(`hero${first}`).firstChild] : [];
}

export const pieceAt = (spot) => elementsAt(spot)[0]?.piece;
export const rowOf = (spot) => (/^(card|row):/.test(spot) ? `row:${spot.split(":")[1]}` : null);

// Whether an action is aimed at nothing, and is made by putting a card from the hand on the table.
export const isPutDown = (offer) => offer.aims.includes("") && offer.from.startsWith("hand:");

// What pointing at a spot means for an action: one of its aims, or undefined.
export function aimAt(offer, spot) {
  if (isPutDown(offer)) return rowOf(spot) ? "" : undefined;
  return [spot, rowOf(spot)].find((aim) => offer.aims.includes(aim));
}

// The spots to light for an action.
export function legalSpots(offer) {
  if (!isPutDown(offer)) return offer.legal.filter(Boolean);
  const anywhere = offer.landsOn ? [offer.landsOn] : slots.map((_, x) => `row:${x}`);
  return offer.legal.length ? anywhere : [];
}

// Puts player 2 at the bottom, or player 1.
export function turnTable(isFlipped) {
  byId("board").classList.toggle("flipped", isFlipped);
  const lines = isFlipped ? [6, 5, 3, 2] : [2, 3, 5, 6];
  byId("status").style.order = 4;
  slots.forEach((row, x) => {
    for (const element of [row[0].previousSibling, ...row]) element.style.order = lines[x];
    weather[x].style.gridRow = `${lines[x]} / span 1`;
  });
}

export const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// The nearest of `candidates` that lies in an arrow key's direction.
export function nearestToward(from, key, candidates) {
  const centre = (element) => {
    const box = element.getBoundingClientRect();
    return [box.left + box.width / 2, box.top + box.height / 2];
  };
  const [[x, y], [across, down]] = [centre(from), DIRECTIONS[key]];
  const scored = candidates.flatMap((element) => {
    const [toX, toY] = centre(element);
    const ahead = (toX - x) * across + (toY - y) * down;
    const aside = Math.abs((toX - x) * down) + Math.abs((toY - y) * across);
    return ahead > 4 ? [{ element, distance: ahead + 2 * aside }] : [];
  });
  return scored.sort((one, other) => one.distance - other.distance)[0]?.element;
}
