// The rules for browser files. `make lint-js` installs ESLint and runs it.

import { createRequire } from "node:module";

const require = createRequire(new URL(".node/eslint/", import.meta.url));

// These files are not linted. Add none to the list.
const EXEMPT = [
  "gamebatch/games/gwentstone/view/page/animation.js",
  "gamebatch/games/gwentstone/view/page/board.js",
  "gamebatch/games/gwentstone/view/page/cards.js",
  "gamebatch/games/gwentstone/view/page/concerned.js",
  "gamebatch/games/gwentstone/view/page/hands.js",
  "gamebatch/games/gwentstone/web/page/deck_cards.js",
  "gamebatch/games/gwentstone/web/page/dragging.js",
  "gamebatch/games/gwentstone/web/page/lights.js",
  "gamebatch/games/gwentstone/web/page/live.js",
  "gamebatch/games/gwentstone/web/page/prompt.js",
  "gamebatch/games/gwentstone/web/page/spots.js",
  "gamebatch/tools/server/decks/page/collection.js",
  "gamebatch/tools/server/decks/page/draft.js",
  "gamebatch/tools/server/decks/page/files.js",
  "gamebatch/tools/server/decks/page/list.js",
  "gamebatch/tools/server/decks/page/main.js",
  "gamebatch/tools/server/decks/page/trial.js",
  "gamebatch/tools/server/lobby/page/connection.js",
  "gamebatch/tools/server/lobby/page/curtain.js",
  "gamebatch/tools/server/lobby/page/game.js",
  "gamebatch/tools/server/lobby/page/lobby.js",
  "gamebatch/tools/server/lobby/page/shared.js",
  "gamebatch/tools/server/lobby/page/side.js",
  "gamebatch/tools/server/page/app.js",
  "gamebatch/tools/server/recorder/page/expecting.js",
  "gamebatch/tools/server/recorder/page/files.js",
  "gamebatch/tools/server/recorder/page/history.js",
  "gamebatch/tools/server/recorder/page/recorder.js",
  "gamebatch/tools/server/recorder/page/setup.js",
  "gamebatch/tools/server/recorder/page/steps.js",
  "gamebatch/tools/viewer/page/class.js",
  "gamebatch/tools/viewer/page/dom.js",
  "gamebatch/tools/viewer/page/expressions.js",
  "gamebatch/tools/viewer/page/main.js",
  "gamebatch/tools/viewer/page/plain.js",
  "gamebatch/tools/viewer/page/scene.js",
  "gamebatch/tools/viewer/page/skin.js",
  "gamebatch/tools/viewer/page/steps.js",
];

export default [
  { ignores: [...EXEMPT, "**/*.cjs"] },
  {
    files: ["gamebatch/**/*.js"],
    languageOptions: { globals: require("globals").browser },
    rules: require("@eslint/js").configs.recommended.rules,
  },
];
