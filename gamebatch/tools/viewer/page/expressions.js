// A skin's expressions, from the trees that gamebatch has parsed and type-checked.

const MAX_NUMBER = 2 ** 31 - 1;
// Adding 0 turns -0 into 0.
const saturate = (number) => Math.max(-MAX_NUMBER, Math.min(number, MAX_NUMBER)) + 0;
const OPERATORS = {
  "+": (a, b) => saturate(a + b),
  "-": (a, b) => saturate(a - b),
  "*": (a, b) => saturate(a * b),
  "//": (a, b) => (b ? saturate(Math.floor(a / b)) : 0),
  "%": (a, b) => (b ? saturate(((a % b) + b) % b) : 0),
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  and: (a, b) => a && b,
  or: (a, b) => a || b,
  not: (a) => !a,
  if: (test, yes, no) => (test ? yes : no),
};

export function evaluate([node, ...parts], values) {
  const inner = (tree) => evaluate(tree, values);
  if (node === "value") return parts[0];
  if (node === "call") return (parts[0] === "min" ? Math.min : Math.max)(...parts.slice(1).map(inner));
  if (node !== "name") return OPERATORS[node](...parts.map(inner));
  if (Object.hasOwn(values, parts[0])) return values[parts[0]];
  const [name, ...path] = parts[0].split(".");
  if (!path.length) return values[name];
  const key = path.join(".");
  return Object.hasOwn(values[name], key) ? values[name][key] : 0;
}
