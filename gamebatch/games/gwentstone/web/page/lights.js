// Marking what can act, what is picked and where it can go. live.css draws the marks.

import { playerName, ROW_NAMES, slots } from "gamebatch/games/gwentstone/view/page/board.js";
import { elementsAt } from "gamebatch/games/gwentstone/web/page/spots.js";
import { byId } from "gamebatch/tools/viewer/page/dom.js";

const MARKS = ["movable", "ready", "picked", "target", "in-range", "pointed"];

export function markSpots(spots, name) {
  for (const element of spots.flatMap(elementsAt)) element.classList.add(name);
}

export function clearMarks(names = MARKS) {
  for (const name of names) {
    for (const element of byId("board").querySelectorAll(`.${name}`)) element.classList.remove(name);
  }
}

const firstEmpty = (x) => slots[x].find((slot) => !slot.firstChild);

// A minion lands on one place of its row, so only that one is lit.
export function markTargets(spots, isPlacing) {
  const rows = spots.filter((spot) => spot.startsWith("row:"));
  const place = isPlacing && rows.length && firstEmpty(rows[0].split(":")[1]);
  if (place) place.classList.add("target");
  else markSpots(spots, "target");
  if (!isPlacing) markSpots(rows, "in-range");
  byId("board").classList.toggle("aiming", spots.length > 0);
}

// The keyboard reaches a row through its first empty place, or its last if it is full.
export function openRows(spots) {
  slots.forEach((row, x) => {
    const door = spots.includes(`row:${x}`) && (firstEmpty(x) ?? row.at(-1));
    const label = `${playerName(x < 2 ? 2 : 1)}'s ${ROW_NAMES[x]} row`;
    for (const [name, value] of Object.entries({ tabindex: 0, role: "button", "aria-label": label })) {
      for (const slot of row) slot === door ? slot.setAttribute(name, value) : slot.removeAttribute(name);
    }
  });
}

const SPOKEN_MARKS = { ready: "can act", picked: "picked", target: "legal target" };

// A screen reader is told what the marks show.
export function speakMarks() {
  for (const card of byId("board").querySelectorAll(".card[tabindex='0']")) {
    const marks = Object.keys(SPOKEN_MARKS).filter((name) => card.classList.contains(name));
    card.setAttribute("role", "button");
    card.setAttribute("aria-roledescription", ["card", ...marks.map((name) => SPOKEN_MARKS[name])].join(", "));
  }
}
