// The board of a game that gives a scene: things in layers, which glide from frame to frame.

import { byId, html, svg } from "gamebatch/tools/viewer/page/dom.js";
import { drawLook, schedule } from "gamebatch/tools/viewer/page/skin.js";

const LAYERS = ["ground", "art", "frame", "status", "badges", "text"];
const UPRIGHT_LAYERS = ["badges", "text"];
const AT_REST = { x: 0, y: 0, scale: 100, fade: 100, tint: 0 };
const between = (from, to, share) => from + (to - from) * share;
const shortTurn = (from, to) => ((to - from + 540) % 360) - 180;

// Each number ends in a capital, which is a digit in base 26. The digits before it are in base 36.
function numbersIn(packed) {
  return [...packed.matchAll(/(-?)([0-9a-z]*)([A-Z])/g)].map(([, minus, rest, last]) => {
    const size = parseInt(rest || "0", 36) * 26 + last.charCodeAt(0) - "A".charCodeAt(0);
    return minus ? -size : size;
  });
}

export function createBoard({ artwork, animations }) {
  const { looks, blank, keys, sprites, roles, size, milliseconds } = artwork;
  let request = 0;
  byId("scene").setAttribute("viewBox", `0 0 ${size[0]} ${size[1]}`);

  function thingsIn(frame, viewer) {
    return new Map((frame.views[viewer] ?? frame.views[0]).split(" ").filter(Boolean).map((packed) => {
      const [key, sprite = 0, x = 0, y = 0, rotation = 0, growth = 0] = numbersIn(packed);
      const [kind, source, facts] = sprites[sprite];
      return [keys[key], { kind, source, facts, x, y, rotation, scale: 100 + growth }];
    }));
  }

  function glide(old, things, share) {
    for (const [key, thing] of things) {
      const from = old.get(key) ?? { ...thing, x: old.get(thing.source)?.x ?? thing.x, y: old.get(thing.source)?.y ?? thing.y };
      for (const name of ["x", "y", "scale"]) thing[name] = between(from[name], thing[name], share);
      thing.rotation = from.rotation + shortTurn(from.rotation, thing.rotation) * share;
    }
  }

  // Shows an event as it is `time` after its start.
  function animate(event, time, things, old) {
    const actor = (role) => things.get(String(event[role]));
    // What an event removes is drawn where it last was.
    const [subject, cause] = roles.map((role) => actor(role) ?? old.get(String(event[role])));
    if (subject && Object.hasOwn(looks, event.event) && time < milliseconds) {
      const rotation = cause ? (Math.atan2(subject.y - cause.y, subject.x - cause.x) * 180) / Math.PI : subject.rotation;
      things.set(Symbol(), { ...subject, kind: event.event, rotation, pose: null, progress: (100 * time) / milliseconds });
    }
    if (time >= lengthOf(event)) return;
    schedule(animations[event.event], 0, (node, start) => {
      const thing = actor(node.on ?? roles[0]);
      if (thing && time >= start) {
        const pose = (thing.pose ??= { ...AT_REST });
        const share = node.ms ? Math.min(1, (time - start) / node.ms) : 1;
        const goal = actor(node.toward) ?? thing;
        const wanted = node.do === "move" ? { x: goal.x - thing.x + (node.x ?? 0), y: goal.y - thing.y + (node.y ?? 0) } : { [node.do]: node.to };
        for (const [name, to] of Object.entries(wanted)) pose[name] = between(pose[name], to, share);
        pose.color = node.color ?? pose.color;
      }
      return start + node.ms;
    });
  }

  function lengthOf({ event }) {
    return Object.hasOwn(animations, event) ? schedule(animations[event], 0, (node, start) => start + node.ms) : 0;
  }

  function paint(frame, things, viewer) {
    const layers = LAYERS.map(() => svg("g", {}));
    for (const thing of things.values()) {
      const look = looks[thing.kind];
      const pose = thing.pose ?? AT_REST;
      const facts = { ...blank, ...thing.facts };
      for (const name of ["x", "y", "rotation", "scale", "progress"]) facts[name] = Math.round(thing[name] ?? 0);
      LAYERS.forEach((layer, index) => {
        const parts = look.parts.filter((part) => part.layer === layer);
        if (!parts.length) return;
        const rotation = UPRIGHT_LAYERS.includes(layer) ? 0 : thing.rotation;
        const group = svg("g", {
          "data-kind": thing.kind,
          transform: `translate(${thing.x + pose.x} ${thing.y + pose.y}) rotate(${rotation}) scale(${(thing.scale * pose.scale) / 10000})`,
          opacity: pose.fade / 100,
        }, drawLook({ ...look, parts }, facts));
        if (pose.tint) group.style.filter = `drop-shadow(0 0 ${pose.tint / 8}px ${pose.color ?? "#fff"})`;
        layers[index].append(group);
      });
    }
    byId("scene").replaceChildren(...layers);
    byId("status").textContent = frame.headline;
    byId("standings").replaceChildren(...Object.entries(frame.standings[viewer] ?? frame.standings[0]).map(([player, text]) => html("li", { class: `p${((player - 1) % 6) + 1}` }, text)));
  }

  function draw({ scene, previous, viewer, animation }) {
    cancelAnimationFrame(request);
    const last = scene.frames.at(-1);
    if (!animation?.forward || !previous || previous === scene) {
      paint(last, thingsIn(last, viewer), viewer);
      return 0;
    }
    const frames = [previous.frames.at(-1), ...scene.frames];
    const gliding = scene.frames.length * milliseconds;
    const cues = animation.events.map((event) => ({ event }));
    // Equal events are one object, so each is looked for after the one before it.
    cues.forEach((cue, at) => {
      cue.index = animation.allEvents.indexOf(cue.event, at ? cues[at - 1].index + 1 : 0);
      cue.start = milliseconds * scene.frames.findIndex((frame) => cue.index < (frame.eventsSoFar ?? Infinity));
    });
    const end = cues.reduce((latest, cue) => Math.max(latest, cue.start + lengthOf(cue.event)), gliding);
    const began = performance.now();
    (function tick() {
      const time = (performance.now() - began) * animation.speed;
      if (time >= end) return paint(last, thingsIn(last, viewer), viewer);
      const at = Math.min(Math.floor(time / milliseconds), scene.frames.length - 1);
      const things = thingsIn(frames[at + 1], viewer);
      const old = thingsIn(frames[at], viewer);
      glide(old, things, Math.min(1, time / milliseconds - at));
      for (const cue of cues) if (time >= cue.start) animate(cue.event, time - cue.start, things, old);
      paint(frames[at + 1], things, viewer);
      request = requestAnimationFrame(tick);
    })();
    return end / animation.speed;
  }

  return {
    draw,
    wait: (busy, speed) => busy || milliseconds / speed,
    headline: (scene) => scene.frames.at(-1).headline,
    caption: () => "",
    onTurn: (scene) => scene.onTurn,
    startsTurn: (step, previous) => step.scene !== previous?.scene,
    label: (text) => text,
    details: () => [],
    keys: {},
  };
}
