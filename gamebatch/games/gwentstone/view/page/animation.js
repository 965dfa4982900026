// Animating one step. The new state is already on the page: all this only dresses the way there.

import { ART } from "gamebatch/games/gwentstone/view/page/cards.js";
import { byId } from "gamebatch/tools/viewer/page/dom.js";
import { schedule } from "gamebatch/tools/viewer/page/skin.js";

const SLIDE_MS = 320;
const OVERLAP = 0.55;
const MOST_EVENTS = 60;
const LONGEST_STEP_MS = 2500;
let running = [];

export function stopAnimations() {
  for (const animation of running) animation.cancel();
  running = [];
  byId("ghosts").replaceChildren();
  for (const art of document.querySelectorAll(".old")) art.remove();
  for (const card of document.querySelectorAll(".moving")) card.classList.remove("moving");
}

function tween(element, keyframes, delay, duration, fill = "forwards") {
  running.push(element.animate(keyframes, { delay, duration, fill, easing: "ease-in-out" }));
}

// Starts one motion of the skin at `start`, and returns when it ends. `cast` has the event's cards.
function perform(node, cast, start) {
  const actor = cast[node.on ?? "card"];
  if (!actor) return start;
  const face = actor.card.querySelector(".face");
  if (node.do === "move") {
    const goal = cast[node.toward]?.box ?? actor.box;
    // The lunge stops short, so that both cards stay in sight.
    const x = (goal.left - actor.box.left) * 0.7 + ((node.x ?? 0) * actor.box.width) / 100;
    const y = (goal.top - actor.box.top) * 0.7 + ((node.y ?? 0) * actor.box.height) / 100;
    actor.card.classList.add("moving");
    tween(face, { translate: `${x}px ${y}px` }, start, node.ms);
  } else if (node.do === "tint") {
    const colour = node.color ? { backgroundColor: node.color.replace("none", "transparent") } : {};
    tween(face.lastChild, { opacity: node.to / 100, ...colour }, start, node.ms);
  } else {
    tween(face, { [node.do === "fade" ? "opacity" : "scale"]: node.to / 100 }, start, node.ms);
  }
  return start + node.ms;
}

function slide(card, from, delay) {
  const to = card.getBoundingClientRect();
  const [x, y] = [from.left + from.width / 2 - to.left - to.width / 2, from.top + from.height / 2 - to.top - to.height / 2];
  if (Math.abs(x) + Math.abs(y) < 1) return 0;
  card.classList.add("moving");
  tween(card, { translate: [`${x}px ${y}px`, "0 0"], scale: [from.width / to.width, 1] }, delay, SLIDE_MS, "backwards");
  return delay + SLIDE_MS;
}

// A card that has gone lingers where it was, for its last animation.
function haunt({ card, box }) {
  const ghost = card.cloneNode(true);
  ghost.removeAttribute("tabindex");
  Object.assign(ghost.style, { left: `${box.left + scrollX}px`, top: `${box.top + scrollY}px`, width: `${box.width}px` });
  byId("ghosts").append(ghost);
  return { card: ghost, box };
}

// A card keeps its old numbers and marks until the event that changes them.
function holdOldArt({ art }, { art: newArt }, until) {
  art.classList.add("old");
  newArt.after(art);
  tween(art, { opacity: [1, 1] }, 0, until, "none");
  tween(newArt, { opacity: [0, 0] }, 0, until, "none");
}

// `before` and `after` have each card's element, art, box and zone by its id. Returns how long it takes.
export function animateStep(before, after, events, speed) {
  const cast = new Map(after);
  for (const [id, was] of before) {
    if (!after.has(id) && events.some((event) => event.card === id)) cast.set(id, haunt(was));
  }
  const stayed = [...after.keys()].filter((id) => before.has(id));
  const slideAll = (ids, delay) => Math.max(delay, ...ids.map((id) => slide(after.get(id).card, before.get(id).box, delay)));
  // A card leaves the hand first. A row closes up, or a stolen card crosses over, last or to make room.
  let waiting = stayed.filter((id) => before.get(id).zone === "table" && after.get(id).zone === "table");
  let end = slideAll(stayed.filter((id) => !waiting.includes(id)), 0);
  let [start, previous] = [0, null];
  const lastTouched = new Map();
  for (const event of events.slice(0, MOST_EVENTS).filter(({ event }) => Object.hasOwn(ART.animations, event))) {
    const arrives = after.has(event.card) && !before.has(event.card) && !lastTouched.has(event.card);
    if (arrives && previous !== null && after.get(event.card).zone === "table") {
      start = end = slideAll(waiting, end);
      waiting = [];
    } else if (event.event !== previous) {
      // Like events, such as a row taking damage, play at once. Others begin as the last one peaks.
      start += (end - start) * OVERLAP;
    }
    previous = event.event;
    if (arrives) tween(after.get(event.card).card, { opacity: [0, 0] }, 0, start, "none");
    lastTouched.set(event.card, start);
    const roles = { card: cast.get(event.card), source: cast.get(event.source), target: cast.get(event.target) };
    end = Math.max(end, schedule(ART.animations[event.event], start, (node, time) => perform(node, roles, time)));
  }
  for (const id of stayed.filter((id) => before.get(id).art !== after.get(id).art)) {
    holdOldArt(before.get(id), after.get(id), lastTouched.get(id) ?? end);
  }
  for (const ghost of byId("ghosts").children) tween(ghost, { opacity: 0 }, end, 120);
  end = slideAll(waiting, end);

  const rate = speed * Math.max(1, end / LONGEST_STEP_MS);
  const mine = running;
  for (const animation of mine) animation.playbackRate = rate;
  Promise.allSettled(mine.map((animation) => animation.finished)).then(() => running === mine && stopAnimations());
  return end / rate;
}
