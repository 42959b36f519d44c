// What the browser tests share. With SCREENSHOTS set to a folder, they leave pictures there.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { after, before } from "node:test";

import axe from "axe-core";
import { chromium } from "playwright-core";

const mud = `${process.env.CARGO_TARGET_DIR ?? "../../../target"}/debug/mud`;
let browser;

before(async () => {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath });
});

after(() => browser?.close());

export async function serve(world) {
  const server = spawn(mud, ["serve", world, "--no-save", "--guests", "--port", "0"]);
  let log = "";
  server.stderr.on("data", (text) => (log += text));
  while (!log.includes("Listening on")) await once(server.stderr, "data");
  return { server, port: Number(log.match(/http:\/\/127.0.0.1:(\d+)/)[1]) };
}

export async function visit(t, options, url, greeting) {
  const page = await browser.newPage({ viewport: { width: 1100, height: 700 }, colorScheme: "dark", ...options });
  page.setDefaultTimeout(15_000);
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || troubles.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(troubles, []);
  });
  await page.goto(url);
  const see = (text) => page.locator("body", { hasText: text }).waitFor();
  const ask = async (line, reply) => {
    await page.keyboard.type(line);
    await page.keyboard.press("Enter");
    await see(reply);
  };
  // The button's text is in the page all along, so only its showing tells that the game has been left.
  const quit = async () => {
    await ask("quit", "");
    await page.getByRole("button", { name: "Connect again" }).waitFor();
  };
  await see(greeting);
  return { page, see, ask, quit };
}

export async function inspect(page, name) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run()");
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    [],
  );
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
}
