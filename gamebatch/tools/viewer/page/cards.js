// Drawing a card from its skin, and its tooltip.

const CARDS = new Map(REPLAY.cards.map((card) => [card.name, card]));
const measurer = document.createElement("canvas").getContext("2d");
measurer.font = `bold 100px ${getComputedStyle(document.body).getPropertyValue("--serif")}`;

function property(name, tree, values) {
  if (tree[0] === "hsl") return `hsl(${evaluate(tree[1], values)} ${tree[2]}% ${tree[3]}%)`;
  const value = evaluate(tree, values);
  // A bound colour could be any text, a reference to something else included.
  const isColour = name === "fill" || name === "stroke";
  return isColour && !/^#[0-9a-f]{3,8}$/i.test(value) ? "none" : value;
}

const DRAW = {
  shape: ({ path, width = 100, height = 120, radius }) =>
    path === undefined
      ? svg("rect", { width: Math.max(width, 0), height: Math.max(height, 0), rx: Math.max(radius ?? 0, 0) })
      : svg("path", { d: path, "fill-rule": "evenodd" }),
  image: ({ data, width, height }) => svg("image", { href: data, width, height }),
  text({ text, size = 12, width }) {
    const natural = (measurer.measureText(text).width * size) / 100;
    const tooLong = width > 0 && natural > width;
    const attributes = {
      "font-size": tooLong ? size * Math.max(0.8, width / natural) : size,
      "text-anchor": "middle",
      "dominant-baseline": "central",
      textLength: tooLong ? width : undefined,
      lengthAdjust: "spacingAndGlyphs",
    };
    return svg("text", attributes, String(text));
  },
};

function drawPart(part, values) {
  const given = Object.fromEntries(
    Object.entries(part.properties).map(([name, tree]) => [name, property(name, tree, values)]),
  );
  const paint = {
    transform: `translate(${given.x ?? 0} ${given.y ?? 0})`,
    opacity: given.opacity === undefined ? undefined : given.opacity / 100,
    fill: given.fill,
    stroke: given.stroke,
    "stroke-width": given.strokeWidth,
    "stroke-linejoin": "round",
    "paint-order": "stroke",
  };
  return fill(DRAW[part.draw](given), paint, []);
}

function statusText(piece) {
  const stats = { minion: [`${piece.attack} attack`, `${piece.health} health`], hero: [`${piece.health} health`] };
  const marks = ["tank", "frozen", "spent"].filter((mark) => piece[mark]);
  return [`${piece.mana} mana`, ...(stats[piece.kind] ?? []), ...marks, piece.counterText].filter(Boolean).join(", ");
}

function drawCard(card, piece) {
  const look = piece.kind === "hidden" ? REPLAY.hiddenLook : CARDS.get(piece.name).look;
  const values = { ...piece };
  for (const [name, tree] of look.calculations) values[name] = evaluate(tree, values);
  const parts = look.parts.filter((part) => evaluate(part.when, values)).map((part) => drawPart(part, values));
  card.piece = piece;
  card.tabIndex = piece.kind === "hidden" ? -1 : 0;
  card.setAttribute("aria-label", piece.kind === "hidden" ? "a hidden card" : `${piece.name}: ${statusText(piece)}`);
  const art = svg("svg", { viewBox: "0 0 100 120", "aria-hidden": true }, parts);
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
    html("p", {}, html("b", {}, CARDS.get(piece.name).text || "No ability.")),
    html("p", { class: "flavour" }, piece.description),
  );
  tip.hidden = false;
  const [box, own] = [card.getBoundingClientRect(), tip.getBoundingClientRect()];
  const below = box.bottom + own.height + 8 < innerHeight;
  tip.style.left = `${Math.max(4, Math.min(box.left + (box.width - own.width) / 2, innerWidth - own.width - 4))}px`;
  tip.style.top = `${below ? box.bottom + 6 : Math.max(4, box.top - own.height - 6)}px`;
}
