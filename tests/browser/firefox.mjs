// Drives an ordinary Firefox by WebDriver BiDi. Playwright needs a build of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { setTimeout as pause } from "node:timers/promises";

import { onPath } from "./support.mjs";

const FIREFOX = process.env.FIREFOX ?? onPath("firefox-esr", "firefox");
/** In milliseconds: how long a condition may take to come true. */
const DEADLINE = 60_000;

/** Why the test is skipped, if it is. In CI it never is. */
export const withoutFirefox = !FIREFOX && !process.env.CI && "put firefox on PATH, or set FIREFOX";

/**
 * Starts Firefox with a fresh profile, until the test ends. Returns a function that sends it a command.
 * @param {import("node:test").TestContext} t
 * @param {(event: any) => void} onEvent
 */
async function connect(t, onEvent) {
  const profile = fs.mkdtempSync(path.join(os.tmpdir(), "bindery-firefox-"));
  const flags = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"];
  const child = spawn(FIREFOX, flags, { stdio: ["ignore", "ignore", "pipe"], env: { ...process.env, HOME: profile } });
  const exited = once(child, "exit");
  t.after(async () => {
    child.kill();
    await exited;
    fs.rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
  });
  const address = await new Promise((resolve, reject) => {
    readline.createInterface(child.stderr).on("line", (line) => {
      if (line.startsWith("WebDriver BiDi listening on ")) resolve(line.split(" ").at(-1));
    });
    exited.then(() => reject(new Error("Firefox ended")), reject);
  });
  const socket = new WebSocket(`${address}/session`);
  await once(socket, "open");
  const waiting = [];
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    (message.type === "event" ? onEvent : waiting[message.id])(message);
  };
  return async (method, params) => {
    const reply = await new Promise((resolve) => socket.send(JSON.stringify({ id: waiting.push(resolve) - 1, method, params })));
    assert.equal(reply.type, "success", `${method}: ${reply.message}`);
    return reply.result;
  };
}

/** @param {import("node:test").TestContext} t */
export async function startFirefox(t) {
  /** @type {string[]} What the pages' scripts have thrown. */
  const errors = [];
  const send = await connect(t, ({ params }) => params.type === "javascript" && params.level === "error" && errors.push(params.text));
  await send("session.new", { capabilities: {} });
  await send("session.subscribe", { events: ["log.entryAdded"] });
  const { context } = await send("browsingContext.create", { type: "tab" });
  await send("browsingContext.setViewport", { context, viewport: { width: 1400, height: 800 } });

  const run = async (expression) => (await send("script.evaluate", { expression, target: { context }, awaitPromise: false })).result;
  const act = (type, actions) => send("input.performActions", { context, actions: [{ type, id: type, actions }] });

  /** Waits until an expression is true in the page, which may be replaced meanwhile. */
  async function until(expression) {
    const deadline = Date.now() + DEADLINE;
    while (!(await run(`!!(${expression})`).catch(() => undefined))?.value) {
      assert.ok(Date.now() < deadline, `never true: ${expression}`);
      await pause(50);
    }
  }

  return {
    errors,
    until,
    go: (url) => send("browsingContext.navigate", { context, url, wait: "complete" }),
    evaluate: async (expression) => (await run(expression)).value,
    type: (text) => act("key", [...text].flatMap((value) => [{ type: "keyDown", value }, { type: "keyUp", value }])),
    async click(selector) {
      const query = `document.querySelector(${JSON.stringify(selector)})`;
      await until(`${query}?.checkVisibility()`);
      const origin = { type: "element", element: { sharedId: (await run(query)).sharedId } };
      await act("pointer", [{ type: "pointerMove", x: 0, y: 0, origin }, { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 }]);
    },
  };
}
