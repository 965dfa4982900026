// The viewer's board, with moves. It knows no rule: each frame lists what can be tried, and what is legal.
//
// tools/server/page/board.js says what every live board does.
// `onSpot(spot, event)` sees each click or Enter on the board first, and returns true to keep it.

import { createBoard, handChanges, onBoard } from "gamebatch/games/gwentstone/view/page/board.js";
import { ART, hideTip } from "gamebatch/games/gwentstone/view/page/cards.js";
import { allowDragging } from "gamebatch/games/gwentstone/web/page/dragging.js";
import {
  clearMarks, markSpots, markTargets, openRows, speakMarks,
} from "gamebatch/games/gwentstone/web/page/lights.js";
import {
  advice, cardLines, hasCardToPlay, isWorthwhile, offerContent, questionLine,
} from "gamebatch/games/gwentstone/web/page/prompt.js";
import {
  aimAt, DIRECTIONS, elementsAt, isPutDown, legalSpots, nearestToward, pieceAt, rowOf, spotOf, turnTable,
} from "gamebatch/games/gwentstone/web/page/spots.js";
import { refusalLine } from "gamebatch/tools/server/page/refusals.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";

// The recorder reads these from the board.
export { allowDragging, ART, onBoard, spotOf };

const MOST_BUTTONS_IN_LINE = 3;
const FOCUS_ORDER = [
  "#board .target[tabindex='0']", "#choices button", "#board .hand .ready", "#board .ready", "#turn-buttons button",
];

// The rules know nothing of conceding or of a stopped game.
const endedEarly = (frame, [winner]) => ({ ...frame, scene: { ...frame.scene, over: true, winner, choice: null, isStopped: !winner } });

export function createLiveBoard({ artwork, animations }, { onGesture, onSpot = () => false }) {
  const board = createBoard({ artwork, animations, scenes: [] });
  const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  let frame = null;
  let idleText = "";
  // The spot that is picked, its action, and whether the user chose that action themselves.
  let picked = null;
  let refusal = null;
  let isWaiting = false;
  let usesKeys = false;

  const offersFrom = (spot) => frame.offers.filter((offer) => offer.from === spot);
  const options = () => frame.offers.filter((offer) => offer.action === "choose");
  const optionsAt = (spot) => options().filter((offer) => offer.aims.includes(spot));
  const usualOffers = (spot) => offersFrom(spot).filter((offer) => !offer.isMistake && !offer.needsButton);
  const canAct = (spot) => offersFrom(spot).some((offer) => !offer.isMistake);

  function pick(spot) {
    const usual = spot && !options().length ? usualOffers(spot) : [];
    const isCard = spot && pieceAt(spot) && pieceAt(spot).kind !== "hidden";
    const legal = usual.filter((offer) => offer.legal.length);
    // A card that could do either of two things to one target waits to be told which.
    const isUndecided = legal.length > 1 && legal[0].legal.some((aim) => legal[1].legal.includes(aim));
    picked = isCard ? { spot, offer: isUndecided ? undefined : (legal[0] ?? usual[0]), isUndecided, isPinned: false } : null;
    refusal = null;
    drawControls();
  }

  function send(offer, to) {
    if (isWaiting) return;
    isWaiting = true;
    hideTip();
    onGesture({ action: offer.action, from: offer.from, to });
  }

  // Whether a click is meant for the picked card's action, and not to pick or read another card.
  function isAimed(spot) {
    const { offer, isPinned } = picked;
    // A card on the table is tapped to be read, so only an empty place takes a card from the hand.
    if (isPutDown(offer)) return spot.startsWith("row:");
    const isLit = legalSpots(offer).some((lit) => lit === spot || lit === rowOf(spot));
    return isLit || isPinned || (picked.spot !== spot && !canAct(spot));
  }

  function point(spot) {
    // An option is first picked, to be read, and then chosen with its button.
    const there = picked?.isPinned ? [] : optionsAt(spot);
    const aim = picked?.offer && !there.length ? aimAt(picked.offer, spot) : undefined;
    if (aim !== undefined && isAimed(spot)) return send(picked.offer, aim);
    pick(picked?.spot === spot ? null : spot);
  }

  // A card that is dropped where only its other action is legal does that one.
  function drop(spot) {
    if (!spot || !picked || spot === picked.spot) return;
    const legal = [picked.offer, ...usualOffers(picked.spot)].filter((each) => each?.legal.includes(aimAt(each, spot)));
    const offer = !picked.offer && legal.length > 1 ? null : (legal[0] ?? picked.offer);
    if (offer && aimAt(offer, spot) !== undefined) send(offer, aimAt(offer, spot));
  }

  function choose(offer) {
    if (offer.aims.includes("") || offer.action === "choose") return send(offer, offer.aims[0]);
    Object.assign(picked, { offer, isUndecided: false, isPinned: true });
    refusal = null;
    drawControls();
    if (usesKeys) (document.querySelector("#board .target[tabindex]") ?? elementsAt(picked.spot)[0]).focus();
  }

  function offerButton(offer, className) {
    const element = html("button", { type: "button", class: className }, offerContent(offer));
    if (offer === picked?.offer && !offer.aims.includes("")) element.setAttribute("aria-pressed", true);
    if (offer.action === "choose") showsItsCard(element, offer.aims[0]);
    // A doubled click or a held key must not end the next turn too.
    element.addEventListener("click", (event) => event.detail < 2 && choose(offer));
    element.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
    return element;
  }

  function showsItsCard(element, spot) {
    for (const event of ["pointerenter", "focus"]) element.addEventListener(event, () => markSpots([spot], "pointed"));
    for (const event of ["pointerleave", "blur"]) element.addEventListener(event, () => clearMarks(["pointed"]));
  }

  function promptLines() {
    const question = questionLine(frame.scene, options().length > 0);
    if (refusal) return [refusalLine(refusal), question];
    if (picked) return [options().length > 0 && question, ...cardLines(pieceAt(picked.spot), picked.offer, picked.isUndecided)];
    return [question ?? html("p", {}, idleText || advice(frame))];
  }

  function light() {
    const offer = picked?.offer;
    const targets = offer ? legalSpots(offer) : options().flatMap((option) => option.aims).filter(Boolean);
    const sources = frame.offers.filter(isWorthwhile).map((each) => each.from);
    clearMarks();
    markSpots(sources, "movable");
    if (!targets.length) markSpots(sources, "ready");
    markSpots(picked ? [picked.spot] : [], "picked");
    markTargets(targets, Boolean(offer && isPutDown(offer) && offer.landsOn));
    openRows(picked?.isPinned ? offer.aims : targets);
    speakMarks();
  }

  function offeredNow() {
    if (!picked) return options();
    const there = optionsAt(picked.spot);
    return [...(there.length ? there : options()), ...offersFrom(picked.spot)];
  }

  function drawControls() {
    const style = (offer, usual) => (offer.isMistake ? "mistake" : usual);
    const isChosen = (offer) => picked && optionsAt(picked.spot).includes(offer);
    const offered = offeredNow();
    const turnStyle = hasCardToPlay(frame.offers) ? "" : "primary";
    byId("prompt").replaceChildren(...promptLines().filter(Boolean));
    byId("choices").classList.toggle("cards", offered.some((offer) => offer.card));
    byId("choices").classList.toggle("many", offered.length > MOST_BUTTONS_IN_LINE);
    byId("choices").replaceChildren(...offered.map((offer) => offerButton(offer, style(offer, isChosen(offer) ? "primary" : ""))));
    byId("turn-buttons").replaceChildren(...offersFrom("").map((offer) => offerButton(offer, style(offer, turnStyle))));
    light();
  }

  function focusNext() {
    // Buttons come first where a card alone cannot say which option is meant.
    const stops = picked && !picked.offer ? ["#choices button"] : FOCUS_ORDER;
    stops.map((selector) => document.querySelector(selector)).find(Boolean)?.focus();
  }

  // Moves keep the focus on the board, but never take it from a field beside it.
  const hasFocus = () => document.activeElement === document.body || document.activeElement.closest("#board, #controls");

  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || !frame) return;
    const spot = spotOf(event.target);
    if (event.key === "Escape" && picked) {
      const source = elementsAt(picked.spot)[0];
      pick(null);
      source.focus();
    } else if (Object.hasOwn(DIRECTIONS, event.key)) {
      const stops = document.querySelectorAll("#board :is(.card, .slot)[tabindex='0'], #controls button");
      nearestToward(event.target, event.key, [...stops])?.focus();
      event.preventDefault();
    } else if (spot && ["Enter", " "].includes(event.key)) {
      event.preventDefault();
      if (event.repeat || onSpot(spot, event)) return;
      point(spot);
      if (picked && !picked.offer?.why && !isWaiting) focusNext();
    }
  }

  const dragging = allowDragging({
    canDrag: (spot) => Boolean(frame) && !isWaiting && !options().length && canAct(spot),
    onLift: (spot) => picked?.spot === spot || pick(spot),
    onDrop: (spot) => drop(spot),
  });
  byId("board").addEventListener("click", (event) => {
    const spot = spotOf(event.target);
    if (!frame || (spot && onSpot(spot, event))) return;
    if (spot) point(spot);
    else pick(null);
  });
  for (const id of ["board", "controls"]) byId(id).addEventListener("keydown", onKey);
  addEventListener("keydown", () => (usesKeys = true), true);
  addEventListener("pointerdown", () => (usesKeys = false), true);

  return {
    // `bottom` is the player who sits there.
    show(given, { animate = false, bottom = given.viewer || 1, names = {}, text = "", winners } = {}) {
      const next = winners && !given.isOver ? endedEarly(given, winners) : given;
      const keepsFocus = usesKeys && hasFocus();
      // The same table may come again, as when a spectator joins. That must not take a card from a player's hand.
      const isSame = !isWaiting && !animate && next.viewer !== null && JSON.stringify(next) === JSON.stringify(frame);
      [frame, idleText, isWaiting] = [isSame ? frame : next, text, false];
      if (!isSame) {
        [picked, refusal] = [null, null];
        dragging.cancel();
      }
      // Marks would be copied with a card that lingers, and would change its measured size.
      clearMarks();
      turnTable(bottom === 2);
      handChanges.splice(0, Infinity, ...frame.scene.handChanges);
      const animation = animate && !reducedMotion.matches ? { events: frame.events, speed: 1 } : null;
      // A frame has left out what is hidden, so the board need hide nothing.
      const busy = board.draw({ scene: frame.scene, viewer: 0, animation, names });
      drawControls();
      if (keepsFocus && (!isSame || document.activeElement === document.body)) focusNext();
      return busy;
    },
    refuse(why) {
      if (!frame) return;
      const source = picked && elementsAt(picked.spot)[0];
      [picked, refusal, isWaiting] = [null, why, false];
      drawControls();
      if (usesKeys) source ? source.focus() : focusNext();
    },
  };
}
