// Who sits where in a new game, and what each is called.
import { anyStarter, deckOptions, keepValue, remember } from "gamebatch/tools/server/lobby/page/shared.js";
import { DATA } from "gamebatch/tools/server/page/app.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";
import { capitalized } from "gamebatch/tools/viewer/page/words.js";

// Who can take a seat, beside the bots.
const PEOPLE = { me: "You", here: "Someone at this screen", invited: "Someone you invite" };
const BOT = "bot ";

let lobby = { decks: [], bots: [] };

const count = () => Number(byId("player-count").value);
const ownDeck = () => byId("deck")?.value;
const anyDeck = () => anyStarter(lobby.decks.filter((deck) => deck.id !== ownDeck()));
const botLabel = ({ name, strength }) => capitalized(name) + (strength && ` (${strength.split(":")[0]})`);

export const ownSide = () => ({ name: byId("name").value, deck: ownDeck() });

// `taker` is a key of PEOPLE, or BOT and a bot's name.
function seatFor(taker, deck = anyDeck()) {
  if (taker === "me") return { ...ownSide(), isMe: true };
  if (taker === "invited") return { isInvited: true };
  return taker === "here" ? { name: "", deck } : { bot: taker.slice(BOT.length), deck };
}

// The seats of one of the lobby's quick starts.
export function usualSeats(mode) {
  const bot = BOT + byId("bot").value;
  const others = Array.from({ length: count() - 1 }, () => seatFor({ person: "invited", local: "here" }[mode] ?? bot));
  return [mode === "bots" ? seatFor(bot, ownDeck()) : seatFor("me"), ...others];
}

export function chosenSeats() {
  return [...byId("seats").children].map((row) => seatFor(row.querySelector(".taker").value, row.querySelector(".deck")?.value || undefined));
}

function seatRow(seat) {
  const people = Object.entries(PEOPLE).map(([value, label]) => new Option(label, value));
  const taker = html("select", { class: "taker" }, people, lobby.bots.map((bot) => new Option(`Bot: ${botLabel(bot)}`, BOT + bot.name)));
  taker.value = seat === 1 ? "me" : lobby.bots.length ? BOT + byId("bot").value : "invited";
  const deck = DATA.hasDecks && html("select", { class: "deck", "aria-label": `Deck of seat ${seat}` }, new Option("Any starter deck", ""), deckOptions(lobby.decks));
  const showDeck = () => deck && (deck.hidden = ["me", "invited"].includes(taker.value));
  taker.addEventListener("change", showDeck);
  showDeck();
  return html("div", {}, html("label", {}, `Seat ${seat}`, taker), deck);
}

const drawSeats = () => byId("seats").replaceChildren(...Array.from({ length: count() }, (_, at) => seatRow(at + 1)));

function drawStrength() {
  byId("strength").textContent = capitalized(lobby.bots.find((bot) => bot.name === byId("bot").value)?.strength ?? "");
}

export function drawSeating(listed) {
  lobby = listed;
  byId("bot").replaceChildren(...lobby.bots.map((bot) => new Option(botLabel(bot), bot.name, false, bot.isUsual)));
  byId("deck")?.replaceChildren(...deckOptions(lobby.decks));
  for (const id of ["deck", "bot", "player-count"].filter(byId)) keepValue(byId(id), `${DATA.game} ${id}`);
  drawStrength();
  drawSeats();
}

// Asks for the name of each person at this screen who has none. Resolves to the seats, or to null if they cancel.
export function askForNames(seats) {
  const nameless = seats.filter((seat) => seat.name?.trim() === "");
  const done = () => seats.map((seat) => ({ ...seat, isMe: undefined }));
  if (!nameless.length) return Promise.resolve(done());
  const fields = nameless.map((seat) => html("input", { maxlength: DATA.nameLength, required: seat.isMe ? "" : undefined, placeholder: seat.isMe ? undefined : `Player ${seats.indexOf(seat) + 1}` }));
  const label = (seat, at) => html("label", {}, seat.isMe ? "Your name" : `Name of player ${seats.indexOf(seat) + 1}`, fields[at]);
  const cancel = html("button", { type: "button" }, "Cancel");
  const buttons = html("div", { class: "buttons" }, cancel, html("button", { value: "yes", class: "primary" }, "Start"));
  const dialog = html("dialog", { id: "naming", "aria-label": "Names" }, html("form", { method: "dialog", class: "fields" }, html("h2", {}, "Who is playing?"), nameless.map(label), buttons));
  cancel.addEventListener("click", () => dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    if (dialog.returnValue !== "yes") return resolve(null);
    nameless.forEach((seat, at) => (seat.name = fields[at].value));
    const own = nameless.find((seat) => seat.isMe);
    if (own) remember("name", (byId("name").value = own.name));
    resolve(done());
  }));
}

byId("player-count").addEventListener("change", drawSeats);
byId("bot").addEventListener("change", drawStrength);
