// Drawing a card from its skin, and its tooltip.

// Filled in by `createBoard`.
const ART = { cards: new Map(), hiddenLook: null, animations: {} };

function statusText(piece) {
  const stats = { minion: [`${piece.attack} attack`, `${piece.health} health`], hero: [`${piece.health} health`] };
  const marks = ["tank", "frozen", "spent"].filter((mark) => piece[mark]);
  return [`${piece.mana} mana`, ...(stats[piece.kind] ?? []), ...marks, piece.counterText].filter(Boolean).join(", ");
}

function drawCard(card, piece) {
  const look = piece.kind === "hidden" ? ART.hiddenLook : ART.cards.get(piece.name).look;
  card.piece = piece;
  card.tabIndex = piece.kind === "hidden" ? -1 : 0;
  card.setAttribute("aria-label", piece.kind === "hidden" ? "a hidden card" : `${piece.name}: ${statusText(piece)}`);
  const art = svg("svg", { viewBox: "0 0 100 120", "aria-hidden": true }, drawLook(look, piece));
  card.replaceChildren(html("div", { class: "face" }, art, html("div", { class: "tint" })));
}

function newCard(id) {
  const card = html("div", { class: "card", role: "img", "data-id": id, "aria-describedby": "tip" });
  for (const event of ["pointerenter", "focus"]) card.addEventListener(event, () => showTip(card));
  for (const event of ["pointerleave", "blur"]) card.addEventListener(event, hideTip);
  return card;
}

function hideTip() {
  byId("tip").hidden = true;
}

function showTip(card) {
  const { piece } = card;
  if (piece.kind === "hidden") return;
  const tip = byId("tip");
  tip.replaceChildren(
    html("h2", {}, piece.name),
    html("p", {}, statusText(piece)),
    html("p", {}, html("b", {}, ART.cards.get(piece.name).text || "No ability.")),
    html("p", { class: "flavour" }, piece.description),
  );
  tip.hidden = false;
  const [box, own] = [card.getBoundingClientRect(), tip.getBoundingClientRect()];
  const below = box.bottom + own.height + 8 < innerHeight;
  tip.style.left = `${Math.max(4, Math.min(box.left + (box.width - own.width) / 2, innerWidth - own.width - 4))}px`;
  tip.style.top = `${below ? box.bottom + 6 : Math.max(4, box.top - own.height - 6)}px`;
}
