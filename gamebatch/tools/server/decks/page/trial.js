// "Try this deck": its settings, its progress and its results.

import { content, shelf, writtenDeck } from "gamebatch/tools/server/decks/page/draft.js";
import { call, notify } from "gamebatch/tools/server/page/app.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";

const POLL_MS = 400;
const RETRY_MS = 3000;
// Whether each deck is ticked, for those that the user has ticked or cleared.
const ticks = new Map();
let trial = null;
let pollTimer;

export function drawOpponents() {
  byId("against").replaceChildren(...shelf.map((deck) => {
    const box = html("input", { type: "checkbox", value: deck.id });
    box.disabled = Boolean(deck.problem);
    box.checked = !deck.problem && (ticks.get(deck.id) ?? deck.isStarter);
    box.addEventListener("change", () => ticks.set(deck.id, box.checked));
    const note = html("small", { class: "hint" }, deck.problem ? "cannot be played" : deck.hero);
    return html("label", {}, box, html("span", {}, deck.name, note));
  }));
}

function rateRow({ name, won, drawn, lost, rate, text }) {
  const style = `--low: ${rate.low}; --high: ${rate.high}; --value: ${rate.value}`;
  const plot = html("div", { class: "plot", style }, rate.value !== null && [html("i", {}), html("b", {})]);
  return html("tr", {},
    html("th", { scope: "row" }, name), html("td", {}, `${won}, ${drawn}, ${lost}`), html("td", {}, text, plot));
}

export function markStaleTrial() {
  byId("stale").hidden = !trial || JSON.stringify(trial.deck) === JSON.stringify(writtenDeck());
}

function showTrial(report) {
  trial = report;
  clearTimeout(pollTimer);
  if (trial?.isRunning) pollTimer = setTimeout(pollTrial, POLL_MS);
  byId("run").textContent = trial?.isRunning ? "Stop" : "Play the games";
  byId("results").hidden = !trial;
  if (!trial) return;
  const { total, played, planned } = trial;
  byId("trial-heading").textContent = `${trial.name}, played by the ${trial.bot} bot`;
  byId("rate").setAttribute("aria-busy", trial.isRunning);
  byId("rate").textContent = played ? `Wins ${total.text}` : "No result yet";
  Object.assign(byId("progress"), { max: planned, value: played });
  byId("played").textContent = `${played} of ${planned} games played. ${trial.cause ?? ""}`;
  byId("rates").replaceChildren(...[...trial.opponents, { name: "All", ...total }].map(rateRow));
  markStaleTrial();
}

export async function pollTrial() {
  try {
    const report = await call("GET", "/api/trial");
    if (trial?.isRunning && !report) notify("The server was restarted, which ended the trial.");
    showTrial(report);
  } catch {
    pollTimer = setTimeout(pollTrial, RETRY_MS);
  }
}

export async function startOrStopTrial() {
  if (trial?.isRunning) return showTrial(await call("DELETE", "/api/trial"));
  const against = [...byId("against").querySelectorAll(":checked")].map((box) => box.value);
  if (!against.length) return notify("Tick a deck to play against.");
  const settings = { against, bot: byId("bot").value, games: Number(byId("games").value) };
  try {
    showTrial(await call("POST", "/api/trial", { ...content(), ...settings }));
  } catch (error) {
    // Another tab started one, which this tab can then show and stop.
    if (error.status === 409) await pollTrial();
    throw error;
  }
  byId("results").scrollIntoView({ block: "nearest" });
}
