// Setting up a game that brings no tools for it: its start is dealt. Every game's tools export these names.
import { edit, kit, view } from "gamebatch/tools/server/recorder/page/editing.js";
import { byId } from "gamebatch/tools/viewer/page/dom.js";

// For each mode, and above the buttons that add an expectation.
export const ADVICE = {
  setup: "Keep this deal, or deal again. Then choose Play.",
  play: "Move for whoever is to move. Dashed buttons make illegal moves, which are recorded too.",
  expect: "Press a query's button to expect what it answers now.",
  subjects: "Expect what one of these shows now:",
};

const players = () => byId("deal-players").querySelector("select");
const deal = () => edit("arrange", { players: Number(players().value) });

export function startSetup() {
  byId("deal").addEventListener("click", deal);
  players().addEventListener("change", deal);
}

// Called when the variant of the game is new.
export function useKit() {
  players().replaceChildren(...kit.palette.players.map((count) => new Option(count)));
  byId("deal-players").hidden = kit.palette.players.length < 2;
}

export function drawSetup() {
  byId("start").textContent = view.start;
  players().value = view.position.players;
}

// These serve tools that pick pieces on the board: for a new test, a click in Set up, the Delete key, and a
// click in Expect, which gives a subject.
export function resetSetup() {}
export function onSetupClick() {}
export function removePicked() {}
export const subjectAt = () => null;
