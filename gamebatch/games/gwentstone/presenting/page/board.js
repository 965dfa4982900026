// The table, heroes and hands. Cards are matched by id from one scene to the next.

const ROW_NAMES = ["back", "front", "front", "back"];
const slots = ROW_NAMES.map((_, x) => [0, 1, 2, 3, 4].map((y) => html("div", { class: "slot", "data-x": x, "data-y": y })));
const FACE_DOWN = {
  kind: "hidden", name: "", zone: "hand", mana: 0, attack: 0, health: 0, baseAttack: 0, baseHealth: 0, nameHash: 0,
  tank: false, frozen: false, spent: false, hasAbility: false, counters: {}, counterText: "",
};
const handChanges = [];
let onBoard = new Map();

byId("table").append(
  html("div", {}),
  ...slots[0].map((_, y) => html("div", { class: "axis" }, `y=${y}`)),
  ...slots.flatMap((row, x) => [
    ...(x === 2 ? [html("div", { id: "status" })] : []),
    html("div", { class: "axis" }, `x=${x}`, html("small", {}, ROW_NAMES[x])),
    ...row,
  ]),
);

// Each hand is stored as a change to the one before it.
function cardsOfHand(place) {
  const changes = [];
  for (let at = place; at !== null; at = handChanges[at].before) changes.push(handChanges[at]);
  const cards = [];
  for (const { start, removed, added } of changes.reverse()) cards.splice(start, removed, ...added);
  return cards;
}

function headline({ round, turn, over, winner, choice }) {
  if (over) return winner ? `Player ${winner} wins in round ${round}` : `A draw in round ${round}`;
  return `Round ${round} · player ${choice ? `${choice.player} to choose` : `${turn} to move`}`;
}

function drawInfo(number, player, handSize, scene) {
  const info = byId(`info${number}`);
  const active = scene.over ? scene.winner : (scene.choice?.player ?? scene.turn);
  info.classList.toggle("active", active === number);
  info.replaceChildren(
    html("h2", {}, `Player ${number}`),
    html("div", { class: "mana" }, html("i", {}), html("b", {}, player.mana), " mana"),
    html("div", { class: "deck" }, html("i", {}), html("b", {}, player.deck), " deck"),
    html("div", { class: "hand-size" }, html("i", {}), html("b", {}, handSize), " hand"),
    html("div", { class: "active-mark" }, scene.over ? "★ winner" : "▸ to act"),
  );
}

function drawBoard(scene, viewer) {
  const earlier = onBoard;
  onBoard = new Map();
  const cardFor = (piece) => {
    const card = earlier.get(piece.id) ?? newCard(piece.id);
    if (card.piece !== piece) drawCard(card, piece);
    onBoard.set(piece.id, card);
    return card;
  };
  // Moving an element would take the focus from it.
  const put = (holder, card) => holder.firstChild !== card && holder.replaceChildren(...(card ? [card] : []));
  slots.forEach((row, x) => row.forEach((slot, y) => put(slot, scene.rows[x][y] ? cardFor(scene.rows[x][y]) : null)));
  scene.players.forEach((player, index) => {
    const owner = index + 1;
    const faceDown = (at) => ({ ...FACE_DOWN, owner, id: `hidden${owner}.${at}` });
    const hand = cardsOfHand(player.hand).map((piece, at) => cardFor(viewer && viewer !== owner ? faceDown(at) : piece));
    const holder = byId(`hand${owner}`);
    // Only the places that hold another card are rebuilt, since a hand may be very long.
    const places = [...holder.children];
    for (const place of places.slice(hand.length)) place.remove();
    hand.forEach((card, at) => {
      if (!places[at]) holder.append(html("div", { class: "held" }, card, at));
      else if (places[at].firstChild !== card) places[at].replaceChildren(card, at);
    });
    put(byId(`hero${owner}`), cardFor(player.hero));
    drawInfo(owner, player, hand.length, scene);
  });
  byId("status").textContent = headline(scene);
  const pointedAt = document.querySelector(".card:focus, .card:hover");
  pointedAt?.piece ? showTip(pointedAt) : hideTip();
}

function measureBoard() {
  const measured = (card) => ({ card, art: card.querySelector("svg"), zone: card.piece.zone, box: card.getBoundingClientRect() });
  // Far along a long hand, the browser lays out only the cards in sight, and measuring the rest is slow.
  const laidOut = [...onBoard].filter(([, card]) => card.checkVisibility?.({ contentVisibilityAuto: true }) ?? true);
  return new Map(laidOut.map(([id, card]) => [id, measured(card)]));
}

function choiceDetails({ choice }, viewer) {
  if (!choice) return [];
  const options = canSee(choice, viewer) && html("ol", { start: 0 }, choice.options.map((option) => html("li", {}, option)));
  return section(`Player ${choice.player} must choose`, html("div", {}, choice.prompt, options));
}

function createBoard({ artwork, animations, scenes }) {
  Object.assign(ART, { cards: new Map(artwork.cards.map((card) => [card.name, card])), hiddenLook: artwork.hiddenLook, animations });
  for (const scene of new Set(scenes)) handChanges.push(...scene.handChanges);
  addEventListener("keydown", (event) => event.key === "Escape" && hideTip());
  return {
    draw({ scene, viewer, animation }) {
      stopAnimations();
      const before = animation && measureBoard();
      drawBoard(scene, viewer);
      return animation ? animateStep(before, measureBoard(), animation.events, animation.speed) : 0;
    },
    headline,
    caption: (scene) => scene.players.map((player) => player.hero.name).join(" v "),
    onTurn: (scene) => [scene.turn],
    startsTurn: (step) => step.told.events.some((event) => event.event === "turnStart"),
    label: (text) => text.replace(/card(Attacker|Attacked)=/g, ""),
    details: choiceDetails,
    keys: { Tab: "a card's rules" },
  };
}
