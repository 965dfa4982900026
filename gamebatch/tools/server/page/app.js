// What every page of the app can use.

import { byId, html } from "gamebatch/tools/viewer/page/dom.js";

export const DATA = JSON.parse(byId("data").textContent);
const NOTICE_MS = 6000;
let noticeTimer;

// A short message at the foot of the page. `kind` is "good" or "bad".
export function notify(text, kind = "bad") {
  const notice = byId("notice");
  notice.textContent = text;
  notice.className = kind;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.textContent = ""), NOTICE_MS);
}

export function showOffline(isOffline) {
  byId("offline").hidden = !isOffline;
}

// Sends JSON and gives the answer's. It throws an Error with the server's sentence, and its `status`.
export async function call(method, path, body, signal) {
  let response;
  try {
    const headers = { "Content-Type": "application/json" };
    response = await fetch(path, { method, headers, signal, body: body === undefined ? undefined : JSON.stringify(body) });
  } catch {
    showOffline(true);
    throw Object.assign(new Error("The server cannot be reached."), { status: 0 });
  }
  showOffline(false);
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw Object.assign(new Error(answer?.error ?? response.statusText), { status: response.status, answer });
  return answer;
}

// An event handler that shows the server's refusal to the user.
export const reporting = (handler) => async (...values) => {
  try {
    await handler(...values);
  } catch (error) {
    if (error.status === undefined) throw error;
    notify(error.message);
  }
};

export function button(label, onClick, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", reporting(onClick));
  return element;
}

// Asks a question in a dialog, and resolves to whether the user chose `yes`.
export function confirmed(question, yes) {
  return new Promise((resolve) => {
    const choices = html("form", { method: "dialog", class: "buttons" },
      html("button", { value: "" }, "Cancel"), html("button", { value: "yes", class: "primary" }, yes));
    const dialog = html("dialog", { "aria-label": question }, html("p", {}, question), choices);
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
    document.body.append(dialog);
    dialog.showModal();
  });
}
