// Every version of the scenario, for undo and redo. It lasts through a reload of the tab.
// A version is {text, file, name, stamp, game, step, test}. `test` is shared by the versions of one new or opened
// test, and `stamp` stands for its file's content when it was opened or saved.

import { notify } from "gamebatch/tools/server/page/app.js";

const MOST_VERSIONS = 200;

export function createHistory(storageKey) {
  const key = `gamebatch-recorder-1-${storageKey}`;
  const fresh = { past: [], now: null, future: [], mode: "setup", savedText: null, safeText: null };
  let stored = null;
  try {
    stored = JSON.parse(sessionStorage.getItem(key));
  } catch {
    // The browser keeps nothing for this page.
  }
  const versions = { ...fresh, ...stored };

  // If there is too little room, the versions furthest from this one are left out.
  function keep() {
    for (let most = MOST_VERSIONS; most >= 0; most = most ? Math.floor(most / 2) : -1) {
      const nearest = (list) => list.slice(Math.max(0, list.length - most));
      try {
        const kept = { ...versions, past: nearest(versions.past), future: nearest(versions.future) };
        return sessionStorage.setItem(key, JSON.stringify(kept));
      } catch {
        // Try with fewer.
      }
    }
    notify("The browser keeps nothing for this page, so a reload would lose the test.");
  }

  // A change of the text can be undone. Going to another step is no change.
  function advance(version) {
    const { now } = versions;
    if (now && (now.text !== version.text || now.file !== version.file)) {
      versions.past = [...versions.past, now].slice(-MOST_VERSIONS);
      versions.future = [];
    }
    versions.now = version;
  }

  // `from` is "past" or "future".
  function travel(from) {
    versions[from === "past" ? "future" : "past"].push(versions.now);
    versions.now = versions[from].pop();
  }

  return { versions, keep, advance, travel };
}
