// The board of a game that brings none: the viewer's position, on which a move is built pick by pick.
// It knows no rule. No pick makes a move: only a button that names the whole move does.
//
// Every live board exports `createLiveBoard`. `onGesture({action, from, to})` must lead to `show` or `refuse`,
// and until then the board takes no other.
import { movesOf, moveText, narrowed, nextQuestion, pickAt, playedCard } from "gamebatch/tools/server/page/picking.js";
import { refusalLine } from "gamebatch/tools/server/page/refusals.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";
import { drawPosition } from "gamebatch/tools/viewer/page/position.js";

// Equal parts of two frames become one object, which is how the drawing tells what has changed.
function sharedWith(value, known) {
  if (typeof value !== "object" || value === null) return value;
  const text = JSON.stringify(value);
  if (!known.has(text)) {
    const members = Object.entries(value).map(([key, member]) => [key, sharedWith(member, known)]);
    known.set(text, Array.isArray(value) ? members.map(([, member]) => member) : Object.fromEntries(members));
  }
  return known.get(text);
}

// The key of the list that holds most of the cards that can be played. A hand wins a tie.
function handOf(items, moves, cards) {
  const played = new Set(moves.filter((move) => move.isLegal).map((move) => playedCard(move, cards)));
  const held = (key) => new Set(items.filter((item) => item.key === key && played.has(item.card)).map((item) => item.card)).size;
  const worth = (key) => held(key) + (/hand/i.test(key) ? 0.5 : 0);
  return [...new Set(items.filter((item) => item.card).map((item) => item.key))].sort((one, other) => worth(other) - worth(one))[0];
}

export function createLiveBoard({ artwork }, { onGesture }) {
  const cards = Object.fromEntries(artwork.cards.map((card) => [card.name, card]));
  let frame = null;
  let table = { cards, names: {} };
  let idleText = "";
  let moves = [];
  // Each thing on the board, with its `element` and its `pick`.
  let items = [];
  let picks = [];
  // The card that was last pointed at, and why the last move or pick came to nothing.
  let read = null;
  let refusal = null;
  let isWaiting = false;

  // A new pick on the board replaces one of its kind, and the answers that followed.
  const keptBeside = (pick) => picks.filter((each) => each.kind !== pick.kind && each.kind !== "argument");
  const fits = (tried) => narrowed(moves, tried).some((move) => move.isLegal);

  function point(item) {
    const wasPicked = picks.includes(item.pick);
    const tries = [[...keptBeside(item.pick), item.pick], [item.pick]];
    const found = tries.find(fits) ?? tries.find((tried) => narrowed(moves, tried).length);
    const isDead = !found && item.card && item.key === item.hand && moves.length > 0;
    read = wasPicked ? null : (cards[item.card] ?? null);
    refusal = isDead ? { message: "You cannot use that card now." } : null;
    if (wasPicked) picks = keptBeside(item.pick);
    else if (found || isDead) picks = found ?? [];
    drawControls();
  }

  function send(move) {
    if (isWaiting) return;
    isWaiting = true;
    onGesture({ action: move.offer.command, from: move.id, to: "" });
  }

  function control(content, onPress, attributes) {
    const element = html("button", { type: "button", ...attributes }, content);
    // The second click of a doubled one would land on whatever has taken this button's place.
    element.addEventListener("click", (event) => event.detail < 2 && onPress());
    element.addEventListener("keydown", (event) => event.repeat && event.preventDefault());
    return element;
  }

  const sendButton = (move) => control(moveText([move], table), () => send(move), { class: move.isLegal ? "primary" : "mistake", title: move.offer.about });

  function optionButton({ label, title, pick }, left) {
    const then = narrowed(left, [pick]);
    if (pick.kind === "command" && then.length === 1) return sendButton(then[0]);
    const choose = () => {
      [picks, refusal] = [[...picks, pick], null];
      drawControls();
    };
    return control(label, choose, { title, class: then.some((move) => move.isLegal) ? undefined : "mistake" });
  }

  function startOver() {
    [picks, read, refusal] = [[], null, null];
    drawControls();
  }

  function light() {
    for (const { element, pick } of items) {
      const [isPicked, isReady] = [picks.includes(pick), moves.length > 0 && fits([...keptBeside(pick), pick])];
      element.classList.toggle("picked", isPicked);
      element.classList.toggle("ready", isReady && !isPicked);
      const isButton = isPicked || isReady || element.querySelector(".playing-card");
      for (const [name, value] of Object.entries({ tabindex: 0, role: "button", "aria-pressed": isPicked })) {
        isButton ? element.setAttribute(name, value) : element.removeAttribute(name);
      }
    }
  }

  function promptLine(left, next) {
    if (!left.length) return idleText;
    const isOneCommand = left.every((move) => move.offer === left[0].offer);
    if (!next) return left[0].offer.about || "Press the button to make this move.";
    if (isOneCommand) return [html("b", {}, moveText(left, table), ". "), next.question];
    if (picks.length) return "What will you do with it?";
    return idleText || (byId("board").querySelector(".ready") ? "Pick something that is lit, or a move." : "Pick a move.");
  }

  function drawControls() {
    const hadFocus = byId("controls").contains(document.activeElement);
    const left = narrowed(moves, picks);
    const next = left.length ? nextQuestion(left, table) : null;
    light();
    byId("prompt").replaceChildren(...[
      refusal && refusalLine(refusal),
      html("p", {}, promptLine(left, next)),
      read && html("p", {}, html("b", {}, read.name), read.text && `: ${read.text}`),
    ].filter(Boolean));
    byId("choices").replaceChildren(...(next ? next.options.map((option) => optionButton(option, left)) : left.slice(0, 1).map(sendButton)));
    byId("turn-buttons").replaceChildren(...(picks.length ? [control("Back", startOver)] : []));
    document.body.style.setProperty("--controls", `${byId("controls").offsetHeight}px`);
    if (hadFocus) byId("choices").firstChild?.focus({ preventScroll: true });
  }

  function drawBoard(scene, before) {
    items = [];
    const known = new Map();
    const [shown, old] = [scene, before].map((each) => sharedWith(each, known));
    const onItem = (element, item) => items.push({ ...item, element });
    byId("board").replaceChildren(drawPosition(shown, old, { ...table, players: scene.players, onItem }));
    // Where every hand lies open, only the mover's can be played from.
    const isOwn = (item) => !item.owner || scene.onTurn.includes(item.owner);
    const hand = handOf(items.filter(isOwn), moves, cards);
    for (const item of items) {
      item.hand = isOwn(item) ? hand : undefined;
      item.pick = isOwn(item) ? pickAt(item, cards, item.hand) : { kind: "other", test: () => false };
      item.element.addEventListener("click", () => point(item));
      item.element.addEventListener("keydown", (event) => {
        if (!["Enter", " "].includes(event.key)) return;
        event.preventDefault();
        point(item);
        if (picks.includes(item.pick)) byId("choices").firstChild?.focus();
      });
    }
  }

  // Scrolls the board, and never the page.
  function revealLit() {
    const [lit, board] = [byId("board").querySelector(".ready")?.closest("section"), byId("board")];
    if (!lit) return;
    const [inner, outer] = [lit.getBoundingClientRect(), board.getBoundingClientRect()];
    board.scrollTop += Math.min(Math.max(0, inner.bottom - outer.bottom), inner.top - outer.top);
  }

  addEventListener("keydown", (event) => event.key === "Escape" && frame && startOver());

  return {
    // Returns how many milliseconds its animation takes. `names` has the players' names by number, `reader` is
    // the one to call "you", `text` replaces the advice under the board, and `winners` are given once it is over.
    show(next, { names = {}, reader = null, text = "" } = {}) {
      // The same frame may come again, as when a spectator joins. That must not undo a player's picks.
      const isSame = !isWaiting && JSON.stringify([next, names]) === JSON.stringify([frame, table.names]);
      const before = frame?.viewer === next.viewer ? frame.scene : next.scene;
      [idleText, isWaiting] = [text, false];
      if (!isSame) {
        [frame, table, moves] = [next, { cards, names, reader }, movesOf(next.offers)];
        [picks, read, refusal] = [[], null, null];
        drawBoard(frame.scene, before);
      }
      drawControls();
      if (!isSame) revealLit();
      return 0;
    },
    // Shows why the last gesture was refused: a `message`, and perhaps a `rule`.
    refuse(why) {
      [picks, refusal, isWaiting] = [[], why, false];
      if (frame) drawControls();
    },
  };
}
