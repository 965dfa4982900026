// Ways to build elements. Text only ever goes in as text nodes.

export const byId = (id) => document.getElementById(id);

export function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child !== null && child !== undefined && child !== false));
  return node;
}
export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
// Taken from the parser, so that no address appears in the page.
const SVG = new DOMParser().parseFromString("<svg></svg>", "text/html").body.firstChild.namespaceURI;
export const svg = (tag, attributes, ...children) => fill(document.createElementNS(SVG, tag), attributes, children);

// A viewer of 0 sees everything.
export const canSee = (thing, viewer) => !viewer || !thing.seenBy || thing.seenBy.includes(viewer);
export const section = (title, content) => [html("h3", {}, title), content];
