// Drawing a look from a skin, and timing its animations.

import { fill, svg } from "gamebatch/tools/viewer/page/dom.js";
import { evaluate } from "gamebatch/tools/viewer/page/expressions.js";

export const measurer = document.createElement("canvas").getContext("2d");
measurer.font = `bold 100px ${getComputedStyle(document.body).getPropertyValue("--serif")}`;

function property(name, tree, values) {
  if (tree[0] === "hsl") return `hsl(${evaluate(tree[1], values)} ${tree[2]}% ${tree[3]}%)`;
  const value = evaluate(tree, values);
  // A bound colour could be any text, a reference to something else included.
  const isColour = name === "fill" || name === "stroke";
  return isColour && !/^#[0-9a-f]{3,8}$/i.test(value) ? "none" : value;
}

const DRAW = {
  shape: ({ path, width = 100, height = 120, radius }) =>
    path === undefined
      ? svg("rect", { width: Math.max(width, 0), height: Math.max(height, 0), rx: Math.max(radius ?? 0, 0) })
      : svg("path", { d: path, "fill-rule": "evenodd" }),
  image: ({ data, width, height }) => svg("image", { href: data, width, height }),
  text({ text, size = 12, width }) {
    const natural = (measurer.measureText(text).width * size) / 100;
    const tooLong = width > 0 && natural > width;
    const attributes = {
      "font-size": tooLong ? size * Math.max(0.8, width / natural) : size,
      "text-anchor": "middle",
      "dominant-baseline": "central",
      textLength: tooLong ? width : undefined,
      lengthAdjust: "spacingAndGlyphs",
    };
    return svg("text", attributes, String(text));
  },
};

function drawPart(part, values) {
  const given = Object.fromEntries(
    Object.entries(part.properties).map(([name, tree]) => [name, property(name, tree, values)]),
  );
  const turned = given.rotation ? ` rotate(${given.rotation})` : "";
  const scaled = given.scale === undefined ? "" : ` scale(${given.scale / 100})`;
  const paint = {
    transform: `translate(${given.x ?? 0} ${given.y ?? 0})${turned}${scaled}`,
    opacity: given.opacity === undefined ? undefined : given.opacity / 100,
    fill: given.fill,
    stroke: given.stroke,
    "stroke-width": given.strokeWidth,
    "stroke-linejoin": "round",
    "paint-order": "stroke",
  };
  return fill(DRAW[part.draw](given), paint, []);
}

// The SVG elements of a look, from the bottom up, for a thing with these facts.
export function drawLook(look, facts) {
  const values = { ...facts };
  for (const [name, tree] of look.calculations) values[name] = evaluate(tree, values);
  return look.parts.filter((part) => evaluate(part.when, values)).map((part) => drawPart(part, values));
}

// Starts an animation at `start`, and returns when it ends. `perform` does the same for a single motion.
export function schedule(node, start, perform) {
  if (node.do === "sequence") return node.steps.reduce((time, step) => schedule(step, time, perform), start);
  if (node.do === "together") return Math.max(start, ...node.steps.map((step) => schedule(step, start, perform)));
  return perform(node, start);
}
