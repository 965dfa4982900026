// Speaks the bot protocol for a file written for the original contest. Usage: node host.cjs FILE
"use strict";

const { Console } = require("console");
const fs = require("fs");
const { createRequire } = require("module");
const path = require("path");
const readline = require("readline");
const { Writable } = require("stream");
const { inspect } = require("util");
const vm = require("vm");

const FILE = path.resolve(process.argv[2]);
const PORT = /^\.\/port(\.js)?$/;
const TURN_MILLISECONDS = 300;
const FIRST_DATE = Date.UTC(2020, 0, 1);
const MOST_LOGS_A_TURN = 100;

// The protocol keeps standard output to itself.
const send = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

/** The generator SplitMix32. */
function seededRandom(seed) {
  return () => {
    seed = (seed + 0x9e3779b9) | 0;
    let bits = Math.imul(seed ^ (seed >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** What a bot prints. It is written once a turn, and cut short so that it cannot make the bot late. */
class Log {
  text = "";
  calls = 0;

  newConsole() {
    const write = (chunk, encoding, done) => {
      this.text += chunk;
      done();
    };
    const real = new Console({ stdout: new Writable({ write }), ignoreErrors: false });
    const limited = (name) => (...values) => {
      if (++this.calls <= MOST_LOGS_A_TURN) real[name](...values);
    };
    return Object.fromEntries(Object.keys(real).map((name) => [name, limited(name)]));
  }

  error(error) {
    const lines = (typeof error?.stack === "string" ? error.stack : inspect(error)).split("\n");
    const isOurs = (line) => line.includes(__filename) || /^\s+at .*\bnode:/.test(line);
    this.text += `${lines.filter((line) => !isOurs(line)).join("\n")}\n`;
  }

  flush() {
    const dropped = this.calls - MOST_LOGS_A_TURN;
    if (dropped > 0) this.text += `(${dropped} more calls of console in this turn are left out)\n`;
    if (this.text) process.stderr.write(this.text);
    this.text = "";
    this.calls = 0;
  }
}

const log = new Log();

/** The game's time. A bot was written for turns of 0.3 s, however fast they are played here. */
class Clock {
  time = -TURN_MILLISECONDS;
  firstRead = null;
  timers = new Map();
  lastId = 0;

  /** Real time counts from the first look in a turn, so that a loop which waits for the clock ends. */
  now() {
    this.firstRead ??= performance.now();
    return this.time + Math.floor(performance.now() - this.firstRead);
  }

  schedule(action, delay, values, repeats) {
    const wait = Math.max(Number(delay) || 0, 1);
    this.timers.set(++this.lastId, { run: () => action(...values), due: this.time + wait, wait, repeats });
    return this.lastId;
  }

  /** Run the timers that fall due by `time`, in order. */
  advance(time) {
    for (;;) {
      const due = [...this.timers].filter(([, timer]) => timer.due <= time);
      if (due.length === 0) break;
      const [id, timer] = due.reduce((first, other) => (other[1].due < first[1].due ? other : first));
      this.set(timer.due);
      if (timer.repeats) timer.due += timer.wait;
      else this.timers.delete(id);
      try {
        timer.run();
      } catch (error) {
        log.error(error);
      }
    }
    this.set(time);
  }

  set(time) {
    this.time = time;
    this.firstRead = null;
  }

  globals(RealDate) {
    const cancel = (id) => void this.timers.delete(id);
    RealDate.now = () => FIRST_DATE + this.now();
    const construct = (target, values, newTarget) =>
      Reflect.construct(target, values.length ? values : [RealDate.now()], newTarget);
    return {
      Date: new Proxy(RealDate, { construct }),
      performance: { now: () => TURN_MILLISECONDS + this.now() },
      setTimeout: (action, delay, ...values) => this.schedule(action, delay, values, false),
      setInterval: (action, delay, ...values) => this.schedule(action, delay, values, true),
      setImmediate: (action, ...values) => this.schedule(action, 0, values, false),
      clearTimeout: cancel,
      clearInterval: cancel,
      clearImmediate: cancel,
    };
  }
}

/** The bot for one game, in a JavaScript context of its own, so that nothing is left from the last. */
class Bot {
  callback = null;
  clock = new Clock();
  modules = new Map();
  // Where Node.js has this constant, it makes globals as fast as they usually are.
  context = vm.createContext(vm.constants?.DONT_CONTEXTIFY);

  constructor(seed) {
    const own = vm.runInContext("globalThis", this.context);
    const shared = { process, Buffer, URL, TextDecoder, TextEncoder, queueMicrotask, atob, btoa };
    Object.assign(own, shared, this.clock.globals(own.Date));
    Object.assign(own, { self: own, global: own, console: log.newConsole() });
    own.structuredClone = globalThis.structuredClone;
    own.Math.random = seededRandom(seed);
    // The view must be made of the bot's own Object and Array, which it may have added to.
    this.parse = own.JSON.parse;
  }

  /** Run a file as a CommonJS module, whatever a package.json above it says. */
  load(file) {
    if (!this.modules.has(file)) {
      const module = { exports: {} };
      this.modules.set(file, module);
      const source = fs.readFileSync(file, "utf8").replace(/^\uFEFF/, "").replace(/^#!/, "//");
      const names = ["exports", "require", "module", "__filename", "__dirname"];
      const run = vm.compileFunction(source, names, { filename: file, parsingContext: this.context });
      const require = (name) => this.require(name, file);
      require.main = this.modules.get(FILE);
      run.call(module.exports, module.exports, require, module, file, path.dirname(file));
    }
    return this.modules.get(file).exports;
  }

  require(name, from) {
    if (PORT.test(name)) return { port: (callback) => void (this.callback = callback) };
    const usual = createRequire(from);
    const file = usual.resolve(name);
    if (!name.startsWith(".")) return usual(name);
    return file.endsWith(".json") ? this.parse(fs.readFileSync(file, "utf8")) : this.load(file);
  }

  /** Its orders, or else text that tells what it threw, which the referee takes for an illegal answer. */
  choose(view) {
    this.clock.advance(view.tick);
    try {
      const { callback } = this;
      const { speed, rudder, fireSector } = callback(this.parse(JSON.stringify(view))) ?? {};
      return { speed: number(speed), rudder: number(rudder), fireSector: number(fireSector) };
    } catch (error) {
      log.error(error);
      return `threw ${error?.message ? `${error.name}: ${error.message}` : inspect(error)}`;
    }
  }
}

/** The number that Math.round would take a value for. JSON has no infinity, so that is made finite. */
function number(value) {
  return Math.min(Math.max(Number(value) || 0, -1000), 1000);
}

function start(seed) {
  const bot = new Bot(seed);
  try {
    bot.load(FILE);
    bot.clock.advance(0);
    if (typeof bot.callback === "function") return bot;
    log.text += `${path.basename(FILE)} did not call require("./port").port with a function\n`;
  } catch (error) {
    log.error(error);
  }
  log.flush();
  process.exit(1);
}

process.on("unhandledRejection", (error) => log.error(error));

let bot;
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, type, seed, view } = JSON.parse(line);
  if (type !== "start" && type !== "move") return;
  if (type === "start") bot = start(seed);
  const move = type === "move" ? bot.choose(view) : undefined;
  log.flush();
  send(`${JSON.stringify({ id, move })}\n`);
});
