// Dragging a card with a mouse, a finger or a pen.

const DRAG_FROM_PX = 8;

function allowDragging({ canDrag, onLift, onDrop }) {
  let drag = null;
  // The click that ends a drag is no click.
  let hasDropped = false;

  function finish() {
    drag?.ghost?.remove();
    drag = null;
  }

  function lift() {
    hideTip();
    drag.ghost = html("div", { class: "dragged" }, drag.card.firstChild.cloneNode(true));
    drag.ghost.style.width = `${drag.card.offsetWidth}px`;
    document.body.append(drag.ghost);
    onLift(drag.spot);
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
    if (drag && !drag.ghost && Math.hypot(event.clientX - drag.x, event.clientY - drag.y) > DRAG_FROM_PX) lift();
    if (drag?.ghost) Object.assign(drag.ghost.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
  });
  addEventListener("pointerup", (event) => {
    hasDropped = Boolean(drag?.ghost);
    finish();
    if (hasDropped) onDrop(spotOf(document.elementFromPoint(event.clientX, event.clientY)));
  });
  addEventListener("pointercancel", finish);
  byId("board").addEventListener("click", (event) => hasDropped && event.stopImmediatePropagation(), true);
  return { cancel: finish };
}
