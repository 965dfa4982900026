// Marking the cards that a step concerns. Each gets a letter, since several may have one name.

import { byId } from "gamebatch/tools/viewer/page/dom.js";

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

export function clearConcerned() {
  for (const element of byId("board").querySelectorAll("[data-letter], .concerned-row")) {
    delete element.dataset.letter;
    element.classList.remove("concerned-row");
  }
}

// What a command that changed nothing points at: cards, or empty places.
function aimsOf(command, scene, slots) {
  const places = [command.cardAttacker, command.cardAttacked, command].map((at) => slots[at?.x]?.[at?.y]);
  const held = byId(`hand${scene.turn}`).children[command.handIdx];
  const hero = command.command === "useHeroAbility" ? byId(`hero${scene.turn}`) : null;
  return [held, hero, ...places].filter(Boolean).map((holder) => holder.querySelector(".card") ?? holder);
}

// Marks the board as it is drawn. Returns the letters for the command, and those for each event.
export function markConcerned({ scene, command, events }, slots, onBoard) {
  let count = 0;
  const letterOf = (element) => (element.dataset.letter ||= LETTERS[count++] ?? "");

  // A sentence names its own card first, and its source or target at its end, if at all.
  function lettersIn({ text, card, source, target }) {
    const [own, ...others] = [card, source, target].map((id) => onBoard.get(id));
    for (const element of [own, ...others].filter(Boolean)) element.dataset.letter ??= "";
    const start = own ? text.indexOf(own.piece.name) : -1;
    const first = start < 0 ? [] : [{ letter: letterOf(own), at: start + own.piece.name.length }];
    const last = first[0]?.at !== text.length && others.findLast((other) => other && text.endsWith(other.piece.name));
    return last ? [...first, { letter: letterOf(last), at: text.length }] : first;
  }

  for (const slot of slots[command?.affectedRow] ?? []) slot.classList.add("concerned-row");
  const aims = new Set(command ? aimsOf(command, scene, slots) : []);
  return {
    command: [...aims].map((aim) => ({ letter: letterOf(aim), name: aim.piece ? aim.piece.name || "a hidden card" : "an empty place" })),
    events: events.map(lettersIn),
  };
}
