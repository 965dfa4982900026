// The board of a game that brings none: its position, with what the step changed marked.

import { byId, html } from "gamebatch/tools/viewer/page/dom.js";
import { drawPosition } from "gamebatch/tools/viewer/page/position.js";
import { withNames } from "gamebatch/tools/viewer/page/words.js";

// Every board's script exports this. It is given the board's `artwork`, the skin's `animations`, and the
// page's `scenes` in order. The replay uses a board only through what it returns.
export function createBoard() {
  return {
    // Draws a scene, and returns how many milliseconds its animation takes. `previous` is the scene one
    // step earlier, if any. A `viewer` of 0 sees everything. `animation` is null, or has `events` and `speed`.
    // `names` has the players' names by number, if they have any.
    draw({ scene, previous = scene, viewer, names = {} }) {
      const [shown, old] = [scene, previous].map((each) => each.views[viewer] ?? each.shown);
      const panels = drawPosition(shown, old, { cards: scene.cards, players: scene.players, names });
      byId("board").replaceChildren(html("h2", { id: "status" }, withNames(scene.headline, names)), panels);
      return 0;
    },
    // An optional `wait(busy, speed)` gives the milliseconds from this step to the next while playing.
    headline: (scene) => scene.headline,
    // What follows a game's number in the menu, from its first scene.
    caption: () => "",
    onTurn: (scene) => scene.onTurn,
    startsTurn: (step, previous) => step.scene.onTurn !== previous?.scene.onTurn,
    // A command's text, shortened for the list.
    label: (text) => text,
    // More elements for the step's panel, from its scene and the viewer.
    details: () => [],
    // An optional `mark({scene, command, events})` puts letters on what a step concerns. It returns a list of
    // `{letter, name}` as `command`, and for each of the `events` a list of `{letter, at}`, with `at` in its text.
    // More lines for the list of keys.
    keys: {},
  };
}
