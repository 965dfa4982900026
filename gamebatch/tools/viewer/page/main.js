// Where the replay is, and the controls, keys and address that move it.

import { byId, canSee, html } from "gamebatch/tools/viewer/page/dom.js";
import {
  board, drawDetail, drawList, drawTimeline, isMismatch, isRefusal, NAMES, REPLAY, revealRow, startsTurn, viewer,
} from "gamebatch/tools/viewer/page/steps.js";
import { capitalized } from "gamebatch/tools/viewer/page/words.js";

const GAMES = new Map();
for (const step of REPLAY.steps) {
  if (!GAMES.has(step.game)) GAMES.set(step.game, []);
  GAMES.get(step.game).push(step);
}
const BEAT_MS = 650;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const now = { steps: null, at: 0, timer: null, addressTimer: null, addressTime: 0 };
const speed = () => Number(byId("speed").value);

// Returns how long the way there is animated.
function show(game, wanted) {
  const steps = GAMES.get(game);
  const at = Math.max(0, Math.min(wanted, steps.length - 1));
  const animated = steps === now.steps && Math.abs(at - now.at) === 1 && !reducedMotion.matches;
  if (steps !== now.steps) {
    drawTimeline(steps);
    listViews(game, viewer());
  }
  const events = at > now.at ? steps[at].told.events.filter((event) => canSee(event, viewer())) : [];
  const forward = at > now.at;
  Object.assign(now, { steps, at });
  const { scene, number } = steps[at];
  const animation = animated ? { events, allEvents: steps[at].told.events, forward, speed: speed() } : null;
  const busy = board.draw({ scene, previous: steps[at - 1]?.scene, viewer: viewer(), animation, names: NAMES });
  drawResult(steps, at);
  drawDetail(steps[at], viewer());
  revealRow(steps, at);
  drawList(steps, at);
  byId("game").value = game;
  byId("scrub").value = at;
  byId("scrub").setAttribute("aria-valuetext", [`step ${number}`, board.headline(scene)].filter(Boolean).join(", "));
  writeAddress();
  return busy;
}

// It stands from the last move on, also where the rules know of no end, as after a concession.
function drawResult(steps, at) {
  if (!REPLAY.played) return;
  const hasEnded = steps.slice(at).every((step) => step.scene === steps[at].scene);
  const result = REPLAY.played.result.replace(/^(a|both|every|neither) /, capitalized);
  byId("result").textContent = hasEnded ? result : "";
  if (hasEnded) byId("status")?.replaceChildren(html("bdi", {}, result));
}

const nameOf = (player) => NAMES[player] ?? `player ${player}`;

// The games of one file may have different numbers of players.
function listViews(game, wanted) {
  if (REPLAY.player !== undefined) {
    const whose = REPLAY.player ? nameOf(REPLAY.player) : "a spectator";
    // To a board, 0 means everything, and any other number without a seat sees only what is public.
    byId("viewer").replaceChildren(html("option", { value: REPLAY.player || -1 }, `${whose}'s view`));
    return;
  }
  const players = REPLAY.hasViews ? REPLAY.players[game] : [];
  const options = players.map((player) => html("option", { value: player }, `${nameOf(player)}'s view`));
  byId("viewer").replaceChildren(html("option", { value: 0 }, "everything"), ...options);
  byId("viewer").value = players.includes(wanted) ? wanted : 0;
  byId("viewer").parentElement.hidden = !players.length;
}

function seek(at, game = now.steps[0].game) {
  setPlaying(false);
  show(game, at);
}

function setPlaying(playing) {
  clearTimeout(now.timer);
  now.timer = null;
  byId("play").setAttribute("aria-pressed", playing);
  if (playing) advance(now.at === now.steps.length - 1 ? 0 : now.at + 1);
}

function advance(at) {
  const busy = show(now.steps[0].game, at);
  if (now.at === now.steps.length - 1) return setPlaying(false);
  const wait = board.wait?.(busy, speed()) ?? Math.max(busy + 100 / speed(), BEAT_MS / speed());
  now.timer = setTimeout(() => advance(now.at + 1), wait);
}

// Goes round the end, and from game to game.
function jump(test, direction) {
  const all = REPLAY.steps;
  const here = all.indexOf(now.steps[now.at]);
  for (let distance = 1; distance <= all.length; distance++) {
    const step = all.at((here + direction * distance) % all.length);
    if (test(step)) return seek(step.number + 1, step.game);
  }
}

function stepTurn(direction) {
  let at = now.at + direction;
  while (now.steps[at] && !startsTurn(now.steps, at)) at += direction;
  seek(at);
}

function turnDial(id, direction, wraps = false) {
  const select = byId(id);
  const index = select.selectedIndex + direction;
  if (!wraps && !select.options[index]) return;
  select.selectedIndex = index % select.length;
  select.dispatchEvent(new Event("change"));
}

// Browsers limit how often the address may change, so a burst of steps writes it at its start and end.
function writeAddress() {
  clearTimeout(now.addressTimer);
  if (performance.now() - now.addressTime < 120 && now.addressTime) {
    now.addressTimer = setTimeout(writeAddress, 120);
    return;
  }
  now.addressTime = performance.now();
  const { game, number } = now.steps[now.at];
  history.replaceState(null, "", `#game=${game}&step=${number < 0 ? "start" : number}${viewer() ? `&view=${viewer()}` : ""}`);
}

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const opening = (!location.hash && REPLAY.steps.find(isMismatch)) || REPLAY.steps[0];
  const [game, step] = ["game", "step"].map((key) => Number.parseInt(given.get(key), 10));
  const shown = GAMES.has(game) ? game : opening.game;
  listViews(shown, Number(given.get("view")));
  const absent = !Number.isNaN(game) && !GAMES.has(game);
  const notes = [...REPLAY.notes, ...(absent ? [`Game ${game} is not on this page.`] : [])];
  Object.assign(byId("notes"), { textContent: notes.join(" "), hidden: !notes.length });
  seek((absent || Number.isNaN(step) ? opening.number : step) + 1, shown);
}

const KEYS = {
  arrowleft: (shift) => (shift ? stepTurn(-1) : seek(now.at - 1)),
  arrowright: (shift) => (shift ? stepTurn(1) : seek(now.at + 1)),
  home: () => seek(0),
  end: () => seek(Infinity),
  " ": () => setPlaying(now.timer === null),
  r: (shift) => jump(isRefusal, shift ? -1 : 1),
  m: (shift) => jump(isMismatch, shift ? -1 : 1),
  "[": () => turnDial("game", -1),
  "]": () => turnDial("game", 1),
  "-": () => turnDial("speed", -1),
  "+": () => turnDial("speed", 1),
  "=": () => turnDial("speed", 1),
  v: () => turnDial("viewer", 1, true),
};

function closeKeys() {
  byId("keys").open = false;
}

function onKey(event) {
  const inList = event.target === byId("list");
  const key = (inList && { ArrowUp: "arrowleft", ArrowDown: "arrowright" }[event.key]) || event.key.toLowerCase();
  if (key === "escape") closeKeys();
  // Some keyboards need AltGr or Option for brackets. Windows reports AltGr as Ctrl with Alt.
  const typesBracket = event.altKey && "[]".includes(key);
  const chord = event.metaKey || ((event.ctrlKey || event.altKey) && !typesBracket);
  const presses = key === " " && event.target.closest("button, summary");
  if (chord || presses || !Object.hasOwn(KEYS, key)) return;
  event.preventDefault();
  KEYS[key](event.shiftKey);
}

function setUpHeader() {
  const { played } = REPLAY;
  byId("title").append(played ? Object.values(NAMES).join(" v ") : REPLAY.title, html("small", {}, REPLAY.rules));
  if (played) Object.assign(byId("home"), { href: played.home, textContent: `‹ ${played.homeLabel}`, hidden: false });
  byId("result").hidden = !played;
  for (const [key, does] of Object.entries(board.keys)) {
    byId("keys").querySelector("dl").append(html("dt", {}, key), html("dd", {}, does));
  }
  document.body.classList.toggle("comparing", REPLAY.steps.some((step) => step.difference));
  for (const [game, steps] of GAMES) {
    const name = [String(game), board.caption(steps[0].scene)].filter(Boolean).join(": ");
    byId("game").append(html("option", { value: game }, steps.some(isMismatch) ? `${name} ≠` : name));
  }
  for (const [id, test, sign] of [["refusal", isRefusal, "✕"], ["mismatch", isMismatch, "≠"]]) {
    const count = REPLAY.steps.filter(test).length;
    byId(id).append(`${sign} `, html("span", { class: "word" }, `Next ${id} `), `(${count})`);
    Object.assign(byId(id), { disabled: !count, onclick: () => jump(test, 1) });
  }
}

setUpHeader();
for (const [id, key] of Object.entries({ first: "home", back: "arrowleft", play: " ", forward: "arrowright", last: "end" })) {
  byId(id).onclick = () => KEYS[key](false);
}
byId("game").onchange = (event) => seek(0, Number(event.target.value));
byId("viewer").onchange = () => show(now.steps[0].game, now.at);
byId("scrub").oninput = (event) => seek(Number(event.target.value));
byId("rows").onclick = (event) => event.target.closest(".row") && seek(Number(event.target.closest(".row").dataset.at));
byId("list").onscroll = onresize = () => drawList(now.steps, now.at);
// After a click with the mouse, Space plays instead of pressing that button again.
addEventListener("click", (event) => event.detail && event.target.closest("button, summary")?.blur());
addEventListener("click", (event) => event.target.closest("#keys") || closeKeys());
byId("gist").onclick = () => byId("detail").scrollIntoView();
addEventListener("keydown", onKey);
addEventListener("hashchange", readAddress);
readAddress();
