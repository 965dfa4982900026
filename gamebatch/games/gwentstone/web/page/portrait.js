// A card's picture, away from any board.

function portrait({ artwork }, piece) {
  const { look } = artwork.cards.find((card) => card.name === piece.name);
  return svg("svg", { class: "portrait", viewBox: "0 0 100 120" }, drawLook(look, factsOf(piece)));
}
