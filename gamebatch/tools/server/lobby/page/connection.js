// A game's WebSocket. It comes back after any loss, and the page says so while it is away.

import { showOffline } from "gamebatch/tools/server/page/app.js";
import { byId } from "gamebatch/tools/viewer/page/dom.js";

const PING_MS = 3000;
const ANSWER_MS = 5000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;
const NO_SUCH_GAME = 4404;

export function connect(path, { onMessage, onGone }) {
  let socket = null;
  let retryMs = FIRST_RETRY_MS;
  let timer;
  let refusal;

  function after(milliseconds, action) {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  }

  function open() {
    socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${path}`);
    socket.onmessage = (event) => receive(JSON.parse(event.data));
    socket.onclose = (event) => (event.code === NO_SUCH_GAME ? giveUp() : retry());
    after(ANSWER_MS, retry);
  }

  function receive(message) {
    // A server that turns a page away says why, and then closes.
    refusal = message.type === "refused" ? message.message : undefined;
    if (message.type === "state") {
      retryMs = FIRST_RETRY_MS;
      showOffline(false);
    }
    // A dead connection can look open for minutes, so a quiet one is asked for a sign of life.
    after(PING_MS, () => {
      send({ type: "ping" });
      after(ANSWER_MS, retry);
    });
    if (message.type !== "pong") onMessage(message);
  }

  function abandon() {
    clearTimeout(timer);
    socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function retry() {
    abandon();
    showOffline(true);
    // The spread keeps all pages from calling a restarted server at once.
    after(retryMs * (0.5 + Math.random() / 2), open);
    retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
  }

  function giveUp() {
    abandon();
    showOffline(false);
    onGone(refusal);
  }

  // Returns whether the message left. Nothing is kept for later, when the game may have moved on.
  function send(message) {
    if (socket.readyState !== WebSocket.OPEN) return false;
    socket.send(JSON.stringify(message));
    return true;
  }

  byId("offline").textContent = "Offline. Reconnecting…";
  open();
  return { send };
}
