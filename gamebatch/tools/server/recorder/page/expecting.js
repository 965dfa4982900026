// Turning a click on a card, a number or a refusal into an expectation.

import { button } from "gamebatch/tools/server/page/app.js";
import { edit, kit, view, WINNER } from "gamebatch/tools/server/recorder/page/editing.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";

export function expectSubject(subject) {
  if (subject === WINNER) edit("expectWinner");
  else if (subject) edit(byId("only-ask").checked ? "ask" : "expect", subject);
}

// `hint` says what the game's board offers beside these buttons.
export function drawSubjects(hint) {
  // Drawing the same buttons again would take the focus from them.
  const key = JSON.stringify([view.subjects, view.viewers]);
  if (byId("subjects").dataset.key === key) return;
  byId("subjects").dataset.key = key;
  const groups = view.subjects.flatMap((group, player) => [
    html("h2", { class: `player${player}` }, player ? `Player ${player}` : "The game"),
    html("div", { class: "buttons" },
      Object.entries(group).map(([subject, label]) => button(label, () => expectSubject(subject))),
      !player && button("Winner", () => expectSubject(WINNER)),
      !player && view.viewers.map((viewer) => button(`Player ${viewer}'s view`, () => edit("expectView", viewer)))),
  ]);
  byId("subjects").replaceChildren(html("p", { class: "hint" }, hint), ...groups);
}

// A refusal's rule and message. Clicking it expects it.
export function refusalButton({ refusal, expect, problems }, step) {
  const isExpected = expect && !problems.length;
  return button([
    html("b", {}, `Rule ${refusal.rule}`), `: ${refusal.message} `,
    html("small", {}, kit.rules[refusal.rule]), " ",
    html("em", {}, isExpected ? "✓ expected" : "Click to expect it."),
  ], () => edit("expectOutcome", undefined, step), { class: isExpected ? "refused as-expected" : "refused" });
}
