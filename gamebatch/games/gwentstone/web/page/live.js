// The viewer's board, with moves. It knows no rule: each frame lists what can be tried, and what is legal.
//
// `onGesture({action, from, to})` must lead to `show` or `refuse`; until then the board takes no other.
// `onSpot(spot, event)` sees each click or Enter on the board first, and returns true to keep it.

function createLiveBoard({ artwork, animations }, { onGesture, onSpot = () => false }) {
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
  const canAct = (spot) => offersFrom(spot).some((offer) => !offer.isMistake);

  function pick(spot) {
    const usual = spot ? offersFrom(spot).filter((offer) => !offer.isMistake) : [];
    const isCard = spot && pieceAt(spot) && pieceAt(spot).kind !== "hidden";
    picked = isCard ? { spot, offer: usual.find((offer) => offer.legal.length) ?? usual[0], isPinned: false } : null;
    refusal = null;
    drawControls();
  }

  function send(offer, to) {
    if (isWaiting) return;
    isWaiting = true;
    hideTip();
    onGesture({ action: offer.action, from: offer.from, to });
  }

  function point(spot) {
    const option = options().find((offer) => offer.aims.includes(spot));
    if (option && !picked?.isPinned) return send(option, spot);
    const aim = picked?.offer && aimAt(picked.offer, spot);
    const isLit = picked?.offer && legalSpots(picked.offer).some((lit) => lit === spot || lit === rowOf(spot));
    const isMeant = isLit || picked?.isPinned || (picked?.spot !== spot && !canAct(spot));
    if (aim !== undefined && isMeant) return send(picked.offer, aim);
    pick(picked?.spot === spot ? null : spot);
  }

  // A card that is dropped where only its other action is legal does that one.
  function drop(spot) {
    if (!spot || !picked?.offer || spot === picked.spot) return;
    const usual = offersFrom(picked.spot).filter((offer) => !offer.isMistake);
    const offer = [picked.offer, ...usual].find((each) => each.legal.includes(aimAt(each, spot))) ?? picked.offer;
    if (aimAt(offer, spot) !== undefined) send(offer, aimAt(offer, spot));
  }

  function choose(offer) {
    if (offer.aims.includes("") || offer.action === "choose") return send(offer, offer.aims[0]);
    Object.assign(picked, { offer, isPinned: true });
    refusal = null;
    drawControls();
    if (usesKeys) (document.querySelector("#board .target[tabindex]") ?? elementsAt(picked.spot)[0]).focus();
  }

  function offerButton(offer, className) {
    const element = html("button", { type: "button", class: className }, offer.label);
    if (offer === picked?.offer && !offer.aims.includes("")) element.setAttribute("aria-pressed", true);
    // A doubled click or a held key must not end the next turn too.
    element.addEventListener("click", (event) => event.detail < 2 && choose(offer));
    element.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
    return element;
  }

  function promptLines() {
    const { choice } = frame.scene;
    const asked = choice && [html("b", {}, choice.card ? `${choice.card} asks: ` : ""), choice.prompt];
    const piece = picked && pieceAt(picked.spot);
    if (refusal) return [html("p", { class: "refusal" }, refusal.message, " ", html("small", {}, refusal.rule && `Rule ${refusal.rule}`)), asked && html("p", {}, asked)];
    if (piece) {
      const about = html("p", {}, html("b", {}, piece.name), " ", html("small", {}, statusText(piece)));
      return [about, html("p", {}, ART.cards.get(piece.name).text || "No ability.")];
    }
    if (asked) return [html("p", {}, options().length ? null : `Player ${choice.player} is choosing. `, asked)];
    return [html("p", {}, idleText || advice())];
  }

  function advice() {
    if (frame.scene.over || !frame.offers.length) return "Pick a card to read it.";
    const hasMove = frame.offers.some((offer) => offer.from && offer.legal.length);
    return hasMove ? "Pick a glowing card, then a lit target, or drag it there." : "Nothing more can be played. End the turn.";
  }

  function light() {
    for (const element of byId("board").querySelectorAll(".ready, .picked, .target")) {
      element.classList.remove("ready", "picked", "target");
    }
    const mark = (spots, name) => spots.flatMap(elementsAt).forEach((element) => element.classList.add(name));
    const targets = picked?.offer ? legalSpots(picked.offer) : options().flatMap((offer) => offer.aims).filter(Boolean);
    if (!targets.length) mark(frame.offers.filter((offer) => offer.legal.length).map((offer) => offer.from), "ready");
    mark(picked ? [picked.spot] : [], "picked");
    mark(targets, "target");
    // The keyboard reaches a row through its last place, which is empty unless the row is full.
    slots.forEach((row, x) => {
      const isAimed = targets.includes(`row:${x}`) || (picked?.isPinned && picked.offer.aims.includes(`row:${x}`));
      const door = row.find((slot) => !slot.firstChild) ?? row.at(-1);
      for (const slot of row) {
        const attributes = { tabindex: 0, role: "button", "aria-label": `player ${x < 2 ? 2 : 1}'s ${ROW_NAMES[x]} row` };
        for (const [name, value] of Object.entries(attributes)) {
          if (isAimed && slot === door) slot.setAttribute(name, value);
          else slot.removeAttribute(name);
        }
      }
    });
    for (const card of byId("board").querySelectorAll(".card[tabindex='0']")) card.setAttribute("role", "button");
  }

  function drawControls() {
    const offered = picked ? offersFrom(picked.spot) : options();
    const isStuck = !frame.offers.some((offer) => offer.from && offer.legal.length);
    byId("prompt").replaceChildren(...promptLines().filter(Boolean));
    byId("choices").replaceChildren(...offered.map((offer) => offerButton(offer, offer.isMistake ? "mistake" : "")));
    byId("turn-buttons").replaceChildren(...offersFrom("").map((offer) => offerButton(offer, isStuck ? "primary" : "")));
    light();
  }

  function focusNext() {
    const choices = ["#board .target[tabindex='0']", "#choices button", "#board .hand .ready", "#board .ready", "#turn-buttons button"];
    choices.map((selector) => document.querySelector(selector)).find(Boolean)?.focus();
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
      if (picked?.offer && !isWaiting) focusNext();
    }
  }

  const dragging = allowDragging({ canDrag: (spot) => Boolean(frame) && canAct(spot), onLift: (spot) => picked?.spot === spot || pick(spot), onDrop: drop });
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
    // Returns how many milliseconds the animation takes. `bottom` is the player who sits there, `names` has
    // the players' names by number, and `text` replaces the advice under the board.
    show(next, { animate = false, bottom = next.viewer || 1, names = {}, text = "" } = {}) {
      const keepsFocus = usesKeys && hasFocus();
      [frame, idleText, picked, refusal, isWaiting] = [next, text, null, null, false];
      dragging.cancel();
      turnTable(bottom === 2);
      handChanges.splice(0, Infinity, ...frame.scene.handChanges);
      const animation = animate && !reducedMotion.matches ? { events: frame.events, speed: 1 } : null;
      // A frame has left out what is hidden, so the board need hide nothing.
      const busy = board.draw({ scene: frame.scene, viewer: 0, animation });
      for (const [number, name] of Object.entries(names)) byId(`info${number}`).firstChild.textContent = name;
      drawControls();
      if (keepsFocus) focusNext();
      return busy;
    },
    // Shows why the last gesture was refused: a `message`, and perhaps a `rule`.
    refuse(why) {
      const source = picked && elementsAt(picked.spot)[0];
      [picked, refusal, isWaiting] = [null, why, false];
      drawControls();
      if (usesKeys) source ? source.focus() : focusNext();
    },
  };
}
