// A hand that is longer than its box says how many cards are out of sight at each end.

export function countOutOfSight(hand) {
  const each = hand.scrollWidth / Math.max(1, hand.childElementCount);
  const hidden = { before: hand.scrollLeft, after: hand.scrollWidth - hand.clientWidth - hand.scrollLeft };
  for (const [end, pixels] of Object.entries(hidden)) {
    // A card counts once a fifth of it is cut off.
    const count = Math.ceil(pixels / each - 0.2);
    if (count > 0) hand.dataset[end] = count;
    else delete hand.dataset[end];
  }
}

export function watchHand(hand) {
  hand.addEventListener("scroll", () => countOutOfSight(hand));
  new ResizeObserver(() => countOutOfSight(hand)).observe(hand);
  // The counts are drawn by the hand itself, so a click on one has the hand as its target.
  hand.addEventListener("click", (event) => {
    if (event.target !== hand) return;
    const { left, right, width } = hand.getBoundingClientRect();
    if (event.clientX < left + 32) hand.scrollBy(-0.7 * width, 0);
    if (event.clientX > right - 32) hand.scrollBy(0.7 * width, 0);
  });
}
