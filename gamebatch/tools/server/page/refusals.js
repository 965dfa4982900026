// Why a move cannot be made. Its rule's number opens the rule.
import { button, DATA } from "gamebatch/tools/server/page/app.js";
import { html } from "gamebatch/tools/viewer/page/dom.js";

const textOf = (rule) => (Object.hasOwn(DATA.rules, rule) ? DATA.rules[rule] : null);

// A check's rule comes with that of its move, as 5.2.4 does with 5.2.
function openRule(rule) {
  const numbers = [rule.replace(/\.[^.]*$/, ""), rule].filter(textOf);
  const lines = [...new Set(numbers)].map((each) => html("p", {}, html("b", {}, `Rule ${each}. `), textOf(each)));
  const close = html("form", { method: "dialog", class: "buttons" }, html("button", { class: "primary" }, "Close"));
  const dialog = html("dialog", { "aria-label": `Rule ${rule}` }, lines, close);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

export function refusalLine({ message, rule }, kind = "refusal") {
  return html("p", { class: kind }, message, rule && textOf(rule) ? button(`Rule ${rule}`, () => openRule(rule), { class: "rule" }) : null);
}
