// The npm package under Node. SPRAT_PACKAGE names its folder, and SPRAT the native program to compare it with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

const PACKAGE = resolve(process.env.SPRAT_PACKAGE);
const { createEngine } = await import(pathToFileURL(`${PACKAGE}/node.js`));
const GARDNER = "position fen rnbqk/ppppp/5/PPPPP/RNBQK";

/** Returns a function that posts messages, and gives the lines up to one that starts with `last`. */
function start(context) {
  const engine = createEngine();
  context.after(() => engine.terminate());
  return (messages, last) =>
    new Promise((done) => {
      const lines = [];
      engine.onmessage = ({ data }) => {
        lines.push(data);
        if (data.startsWith(last)) done([...lines]);
      };
      for (const message of messages) engine.postMessage(message);
    });
}

/** What a program prints, without what depends on its speed. */
function answers(program, commands) {
  const lines = execFileSync(program, { input: commands.join("\n"), encoding: "utf8" }).split("\n");
  const settled = lines.filter((line) => !/^info (nodes|.*currmove)/.test(line));
  return settled.map((line) => line.replace(/ (nps|time) \d+| \d+ nps$/g, ""));
}

const field = (line, name) => Number(line.match(` ${name} (\\d+)`)[1]);

test("it prints what the native program prints, with the same node counts", () => {
  const searches = ["gardner", "losalamos", "5x6chess", "chess"].flatMap((variant) => [
    `setoption name UCI_Variant value ${variant}`,
    "go nodes 150000",
    "go perft 3",
  ]);
  const others = ["Hash value 3", "MultiPV value 2", "Seed value 5", "Skill Level value 4", "Search value bstar"];
  const settings = others.flatMap((setting) => [`setoption name ${setting}`, "go depth 9 nodes 20000"]);
  const mate = ["position fen 4k/5/5/5/KR3 w", "go mate 5 nodes 200000"];
  const commands = [...searches, ...mate, GARDNER, ...settings, "bench 8", "d", "eval", "position fen x", "go"];
  const expected = answers(process.env.SPRAT, commands);
  assert.equal(expected.filter((line) => line.startsWith("bestmove")).length, 11);
  assert.deepEqual(answers(`${PACKAGE}/cli.js`, commands), expected);
});

test("every kind of task answers isready, and obeys stop", async (context) => {
  const ask = start(context);
  const searches = ["minimax", "alphabeta", "negascout", "mtdf", "bernstein", "lame", "bstar", "conspiracy", "tournament"];
  const tasks = searches.map((search) => [`setoption name Search value ${search}\ngo infinite depth 200`, "bestmove"]);
  tasks.push(["go mate 40", "bestmove"], ["go perft 12", "info string perft was stopped"], ["bench 100", ""]);
  for (const [command, last] of tasks) {
    await ask([command, "isready"], "readyok");
    await new Promise((done) => setTimeout(done, 60));
    assert.ok(!(await ask(["isready"], "readyok")).some((line) => line.startsWith("bestmove")), command);
    assert.ok((await ask(["stop", "isready"], "readyok")).slice(0, -1).some((line) => line.startsWith(last)), command);
  }
});

test("the hash table outlasts a stop", async (context) => {
  const ask = start(context);
  const first = (await ask([GARDNER, "go infinite"], "info depth 18 ")).at(-1);
  await ask(["stop"], "bestmove");
  const again = (await ask(["go depth 10"], "bestmove")).at(-2);
  const afresh = (await ask(["ucinewgame", "go depth 10"], "bestmove")).at(-2);
  // The saving depends on where the stop lands, and a deeper search may spend it on another move.
  assert.ok(field(again, "nodes") < 0.75 * field(afresh, "nodes"), [first, again, afresh].join("\n"));
});

test("a finished ponder search waits for ponderhit", async (context) => {
  const ask = start(context);
  await ask([GARDNER, "go ponder depth 3"], "info depth 3 ");
  assert.deepEqual(await ask(["isready"], "readyok"), ["readyok"]);
  assert.match((await ask(["ponderhit"], "bestmove")).at(-1), /^bestmove [a-e]\d[a-e]\d/);
});

test("options name files that have been posted", async (context) => {
  const ask = start(context);
  const ini = "[micro:gardner]\nmaxFile = d\nstartFen = rbnk/p3/4/3P/RBNK w - - 0 1";
  const choose = ["setoption name VariantPath value v.ini", "setoption name UCI_Variant value micro"];
  assert.match((await ask([choose[0]], "info string error")).at(-1), /v\.ini.*posted/);
  assert.equal((await ask([{ file: "v.ini", data: ini }, ...choose, "go perft 1"], "Nodes")).at(-1), "Nodes searched: 11");
  const path = "tests/stored/net/gardner.net";
  const commands = [`setoption name EvalFile value ${path}`, "setoption name UCI_Variant value gardner", "eval"];
  const shown = await ask([{ file: path, data: readFileSync(path) }, ...commands], "Evaluation");
  assert.equal(shown.at(-1), answers(process.env.SPRAT, commands).at(-2));
});

test("what it cannot do gets a message, and it goes on", async (context) => {
  const ask = start(context);
  const options = ["Threads value 2", "Hash value 100000", "Debug Log File value log.txt"];
  const lines = await ask([null, { file: 3 }, ...options.map((text) => `setoption name ${text}`), "go depth 2"], "bestmove");
  assert.equal(lines.filter((line) => line.startsWith("info string error")).length, 5);
});
