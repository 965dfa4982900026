// Where the replay is, and the controls, keys and address that move it.

const GAMES = new Map();
for (const step of REPLAY.steps) {
  if (!GAMES.has(step.game)) GAMES.set(step.game, []);
  GAMES.get(step.game).push(step);
}
const BEAT_MS = 650;
const now = { steps: null, at: 0, timer: null, addressTimer: null, addressTime: 0 };
const viewer = () => Number(byId("viewer").value);
const speed = () => Number(byId("speed").value);

// Returns how long the way there is animated.
function show(game, wanted) {
  const steps = GAMES.get(game);
  const at = Math.max(0, Math.min(wanted, steps.length - 1));
  const animated = steps === now.steps && Math.abs(at - now.at) === 1 && !reducedMotion.matches;
  const events = at > now.at ? steps[at].told.events.filter((event) => canSee(event, viewer())) : [];
  stopAnimations();
  if (steps !== now.steps) drawTimeline(steps);
  Object.assign(now, { steps, at });
  const before = animated && measureBoard();
  drawBoard(steps[at].scene, viewer());
  drawDetail(steps[at], viewer());
  revealRow(steps, at);
  drawList(steps, at);
  byId("game").value = game;
  byId("scrub").value = at;
  byId("scrub").setAttribute("aria-valuetext", `step ${steps[at].number}, ${headline(steps[at].scene)}`);
  writeAddress();
  return animated ? animateStep(before, measureBoard(), events, speed()) : 0;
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
  now.timer = setTimeout(() => advance(now.at + 1), Math.max(busy + 100 / speed(), BEAT_MS / speed()));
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
  while (now.steps[at] && !startsTurn(now.steps[at])) at += direction;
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
  byId("viewer").value = ["1", "2"].includes(given.get("view")) ? given.get("view") : "0";
  const absent = !Number.isNaN(game) && !GAMES.has(game);
  const notes = [...REPLAY.notes, ...(absent ? [`Game ${game} is not on this page.`] : [])];
  Object.assign(byId("notes"), { textContent: notes.join(" "), hidden: !notes.length });
  seek((absent || Number.isNaN(step) ? opening.number : step) + 1, GAMES.has(game) ? game : opening.game);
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
  escape: hideTip,
};

function onKey(event) {
  const inList = event.target === byId("list");
  const key = (inList && { ArrowUp: "arrowleft", ArrowDown: "arrowright" }[event.key]) || event.key.toLowerCase();
  // Some keyboards need AltGr for brackets.
  const chord = (event.ctrlKey || event.metaKey || event.altKey) && !"[]".includes(key);
  const presses = key === " " && event.target.closest("button, select, summary");
  if (chord || presses || !Object.hasOwn(KEYS, key)) return;
  event.preventDefault();
  KEYS[key](event.shiftKey);
}

function setUpHeader() {
  byId("title").append(REPLAY.title, html("small", {}, `${REPLAY.edition} edition`));
  document.body.classList.toggle("comparing", REPLAY.steps.some((step) => step.difference));
  for (const [game, steps] of GAMES) {
    const heroes = steps[0].scene.players.map((player) => player.hero.name).join(" v ");
    byId("game").append(html("option", { value: game }, `${game}: ${heroes}${steps.some(isMismatch) ? " ≠" : ""}`));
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
addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
addEventListener("keydown", onKey);
addEventListener("hashchange", readAddress);
readAddress();
