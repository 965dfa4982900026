// Dragging a card with a mouse, a finger or a pen.

import { hideTip } from "gamebatch/games/gwentstone/view/page/cards.js";
import { spotOf } from "gamebatch/games/gwentstone/web/page/spots.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";

const DRAG_FROM_PX = 8;

export function allowDragging({ canDrag, onLift, onDrop }) {
  let drag = null;
  // The click that ends a drag is no click.
  let hasDropped = false;

  function finish() {
    drag?.ghost?.remove();
    drag = null;
  }

  // A finger that moves along a long hand scrolls it.
  function isLifting({ clientX, clientY, pointerType }) {
    const [across, up, hand] = [Math.abs(clientX - drag.x), Math.abs(clientY - drag.y), drag.card.closest(".hand")];
    const isScrolling = pointerType === "touch" && across > up && hand && hand.scrollWidth > hand.clientWidth;
    return !isScrolling && Math.hypot(across, up) > DRAG_FROM_PX;
  }

  function lift() {
    hideTip();
    drag.ghost = html("div", { class: "dragged" }, drag.card.firstChild.cloneNode(true));
    drag.ghost.style.width = `${drag.card.offsetWidth}px`;
    document.body.append(drag.ghost);
    onLift(drag.spot, drag.card);
  }

  byId("board").addEventListener("pointerdown", (event) => {
    const card = event.target.closest(".card");
    finish();
    hasDropped = false;
    if (card && event.button === 0 && canDrag(spotOf(card))) {
      drag = { card, spot: spotOf(card), x: event.clientX, y: event.clientY };
    }
  });
  addEventListener("pointermove", (event) => {
    if (drag && !drag.ghost && isLifting(event)) lift();
    if (drag?.ghost) Object.assign(drag.ghost.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
  });
  addEventListener("pointerup", (event) => {
    hasDropped = Boolean(drag?.ghost);
    finish();
    if (!hasDropped) return;
    const under = document.elementFromPoint(event.clientX, event.clientY);
    onDrop(spotOf(under), under);
  });
  addEventListener("pointercancel", finish);
  // Otherwise Chromium takes a quick drag for a fling, and swallows the next tap to stop it.
  const keepTouch = (event) => drag?.ghost && event.cancelable && event.preventDefault();
  byId("board").addEventListener("touchmove", keepTouch, { passive: false });
  byId("board").addEventListener("click", (event) => hasDropped && event.stopImmediatePropagation(), true);
  return { cancel: finish };
}
