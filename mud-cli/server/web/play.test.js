// Chromium plays the web client.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { after, before, test } from "node:test";

import { inspect, serve, visit } from "./support.js";

const links = new Set();
let server, relay;

before(async () => {
  const inn = await serve("../../tests/worlds/inn");
  server = inn.server;
  // The browser goes through this, so that a test can cut its link.
  relay = createServer((near) => {
    const far = connect(inn.port, "127.0.0.1");
    near.pipe(far).pipe(near);
    for (const link of [near, far]) links.add(link.on("error", () => {}));
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
});

after(() => {
  server.kill();
  relay.close();
  links.forEach((link) => link.destroy());
});

function open(t, options = {}, url = `http://127.0.0.1:${relay.address().port}/`, greeting = "no questions but one") {
  return visit(t, options, url, greeting);
}

test("the maze is played by keys and buttons, and its map is dark where it is unseen", async (t) => {
  const maze = await serve("../../../examples/maze");
  t.after(() => maze.server.kill());
  const { page, see, ask } = await open(t, {}, `http://127.0.0.1:${maze.port}/`, "login NAME");
  await ask("login Ann", "The Lawn");
  await ask("play 10 0", "Arrows move");
  await page.locator("#map .cell").first().waitFor();
  assert.ok((await page.locator("#map .cell").count()) < 50);
  for (const key of [" ", ...Array(9).fill("ArrowRight"), ...Array(8).fill("s")]) await page.keyboard.press(key);
  await see("@@|\n|                  []|");
  await inspect(page, "maze");
  await page.keyboard.press("Enter");
  await ask("say hedged", 'You say, "hedged"');
  await page.getByRole("button", { name: "south" }).click();
  await see("You are out!");
  await page.locator("#stage").waitFor({ state: "hidden" });
  await ask("say free", 'You say, "free"');
});

test("a new player signs up, clicks around and fills in the map", async (t) => {
  const { page, see, ask } = await open(t);
  await inspect(page, "login");
  await ask("Alice", "Make a new character");
  await ask("yes", "Choose a password");
  assert.equal(await page.locator("#line").getAttribute("type"), "password");
  await ask("sesame-seed", "The same again");
  await ask("sesame-seed", "pilgrim or a pedlar");
  await ask("pilgrim", "in her book");
  await page.getByRole("log").getByRole("link", { name: "pewter tankard" }).click();
  await see("Dented");
  await ask("take tankard", "You take");
  await page.getByRole("log").getByRole("link", { name: "north" }).click();
  await ask("take knife", "You take the eel knife");
  await page.getByRole("button", { name: "east" }).click();
  await see("Sorrel");
  await page.locator("#map g", { hasText: "The Taproom" }).click();
  await page.getByRole("heading", { name: "The Taproom" }).waitFor();
  await ask("ask landlady about ferry", "Not before dawn");
  const bob = await open(t);
  await bob.ask("login Bob", "Alice");
  await ask("east", "Rain drips");
  await bob.ask("chat Is the ferry running?", "[chat]");
  await ask("chat Not before dawn, she says.", "she says.");
  await bob.ask("east", "Rain drips");
  await bob.ask("say Then we had better feed the mule.", "You say");
  await see("feed the mule");
  assert.equal(await page.locator("#map .visited").count(), 3);
  assert.deepEqual(await page.locator("#inventory li").allInnerTexts(), ["pewter tankard", "eel knife"]);
  await see("17 / 20");
  await inspect(page, "web-client");
  assert.doesNotMatch(await page.content(), /sesame-seed/);
  await bob.ask("quit", "Disconnected");
});

test("the keyboard has history and completion, and text stays text", async (t) => {
  const { page, ask } = await open(t, { colorScheme: "light" });
  await ask("create Carol sesame-seed", "The Taproom");
  const line = page.getByRole("textbox", { name: "Command" });
  await page.keyboard.type("stum");
  await page.keyboard.press("Tab");
  await page.keyboard.type(" landl");
  await page.keyboard.press("Tab");
  assert.equal(await line.inputValue(), "stumble landlady");
  await line.clear();
  await ask("say <img src=x onerror=alert(1)>", 'You say, "<img src=x onerror=alert(1)>"');
  assert.equal(await page.locator("img").count(), 0);
  for (let press = 0; press < 3; press++) await page.keyboard.press("ArrowUp");
  assert.equal(await line.inputValue(), "say <img src=x onerror=alert(1)>");
  assert.doesNotMatch(await page.content(), /sesame-seed/);
  await line.clear();
  await ask("north", "Eels");
  await page.getByRole("button", { name: "south" }).waitFor();
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Enter");
  await page.locator("#exits button:focus", { hasText: "north" }).waitFor();
  await inspect(page, "light");
});

test("a phone comes back by itself after a cut link or a reload, but not after quit", async (t) => {
  const { page, see, ask, quit } = await open(t, {
    viewport: { width: 375, height: 667 },
    hasTouch: true,
    isMobile: true,
  });
  await ask("login Dan", "The Taproom");
  await page.getByRole("button", { name: "north" }).tap();
  await see("Eels");
  links.forEach((link) => link.destroy());
  await see("Connecting…");
  await page.getByRole("button", { name: "south" }).waitFor();
  await page.reload();
  await see("Eels");
  assert.doesNotMatch(await page.getByRole("log").innerText(), /no questions/);
  await page.getByRole("button", { name: "Map and things" }).tap();
  await page.locator("#map .visited").waitFor();
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 375);
  await inspect(page, "phone");
  await quit();
});

test("a player writes a bot in the editor, mends it, and plays the snake duel by keys", async (t) => {
  const arena = await serve("../../../examples/arena");
  t.after(() => arena.server.kill());
  const { page, see, ask } = await open(t, {}, `http://127.0.0.1:${arena.port}/`, "Welcome to");
  await ask("login Ann", "A notice is nailed");
  await page.getByRole("button", { name: "Bots" }).click();
  await page.getByRole("button", { name: "first_safe" }).click();
  await page.locator("#bot-lines", { hasText: "20" }).waitFor();

  const source = `local text = [[\n.\n\\.\n\tquit {#alert} <b>\n]]\n${`-- ${"蛇".repeat(60)}\n`.repeat(200)}function next_move(view)\n`;
  await page.getByLabel("Name").fill("mine");
  await page.getByLabel("Lua source").fill(`${source}  return view.no.such\nend\n`);
  await page.getByRole("button", { name: "Save and try" }).click();
  await page.locator("#bot-report", { hasText: "Line 207" }).waitFor();
  await page.keyboard.type("  return #text");
  await page.getByRole("button", { name: "Save and try" }).click();
  await page.locator("#bot-report", { hasText: "mine answers 24," }).waitFor();
  await inspect(page, "bots");
  await page.getByRole("button", { name: "New" }).click();
  await page.getByRole("button", { name: "mine" }).click();
  await page.locator("#bot-lines", { hasText: "209" }).waitFor();
  assert.equal(await page.getByLabel("Lua source").inputValue(), `${source}  return #text\nend\n`);
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Delete" }).click();
  await page.getByRole("button", { name: "mine" }).waitFor({ state: "detached" });
  await page.getByRole("button", { name: "Close" }).click();

  await ask("practise searcher", "turn 0");
  await page.keyboard.press("ArrowLeft");
  await see("Ann hit a wall");
  await inspect(page, "snake");
});

/** All that the page holds or can be made to show again: its markup, fields, storage, history and undoing. */
async function everything(page) {
  const line = page.locator("#line");
  const found = [await page.content(), await page.evaluate("JSON.stringify([sessionStorage, localStorage])")];
  for (const key of ["ArrowUp", "Control+z"]) {
    for (let press = 0; press < 12; press++) {
      await line.press(key);
      found.push(await line.inputValue(), await page.locator("#bot-source").inputValue());
    }
  }
  await line.clear();
  return found.join("\n");
}

const isCovered = (page) =>
  page.locator("#line").evaluate((line) => {
    const style = line.ownerDocument.defaultView.getComputedStyle(line);
    return line.type === "password" || style.webkitTextSecurity === "disc";
  });

test("a password is covered as it is typed, and is never echoed or remembered", async (t) => {
  const { page, see, ask, quit } = await open(t);
  const askCovered = async (line, reply) => {
    await page.keyboard.type(line);
    assert.ok(await isCovered(page), line);
    await ask("", reply);
  };
  await askCovered("create Erin hunter", "at least 8");
  await askCovered("hunter2 long", "The same again");
  await askCovered("hunter2 long", "pilgrim or a pedlar");
  await askCovered("password hunter3", "Your present password");
  await ask("", "Cancelled");
  await askCovered("look; PASSWD hunter3", "may hold a password");
  await ask("hunter2 long", "may hold a password");
  await askCovered("login Erin hunter2 long", "logged in already");
  await ask("say plain", 'You say, "plain"');
  await inspect(page, "withheld");
  const held = await everything(page);
  assert.doesNotMatch(held, /hunter/);
  assert.match(held, /^say plain$/m);

  await quit();
  await page.getByRole("button", { name: "Connect again" }).click();
  await see("no questions but one");
  await askCovered("Erin hunter2 long", "one word");
  assert.ok(await isCovered(page));
  await ask("", "What is your name?");
  await ask("Eirn", "Nobody is called Eirn");
  await ask("hunter2", "••••••Nobody is called Eirn");
  await ask("Erin", "Password:");
  await askCovered("hunter1", "do not match");
  await inspect(page, "retry");
  await askCovered("hunter2 long", "say plain");
  assert.doesNotMatch(await everything(page), /hunter/);
});

test("a password stays covered when the link drops at its prompt", async (t) => {
  const { page, see, ask } = await open(t);
  await ask("create Fay", "Choose a password");
  await page.keyboard.type("hunter");
  links.forEach((link) => link.destroy());
  await see("Connecting…");
  assert.ok(await isCovered(page));
  await page.locator("#status.open").waitFor();
  await page.keyboard.type("2-long");
  assert.ok(await isCovered(page));
  await inspect(page, "dropped");
  await ask("", "thrown away");
  await page.locator("#line[type=text]").waitFor();
  assert.doesNotMatch(await everything(page), /hunter/);
  await ask("create Fay hunter2-long", "The Taproom");
});

test("the next account in a tab finds nothing of the last, and the same one finds it all", async (t) => {
  const arena = await serve("../../../examples/arena");
  t.after(() => arena.server.kill());
  const { page, see, ask, quit } = await open(t, {}, `http://127.0.0.1:${arena.port}/`, "Welcome to");
  const comeBack = async (login) => {
    await quit();
    assert.doesNotMatch(await everything(page), /private/);
    await page.getByRole("button", { name: "Connect again" }).click();
    await see("Welcome to");
    await ask(login, "A notice is nailed");
    await page.getByRole("button", { name: "Bots" }).waitFor();
  };
  await ask("create Ann hunter2-long", "A notice is nailed");
  await ask("tell Ann a private word", "You tell");
  await page.getByRole("button", { name: "Bots" }).click();
  await page.getByLabel("Name").pressSequentially("private");
  await page.getByLabel("Lua source").pressSequentially("-- a private plan");
  await page.getByRole("button", { name: "Close" }).click();
  await page.locator("#line").focus();

  await comeBack("login Ann hunter2-long");
  await see("a private word");
  assert.equal(await page.locator("#bot-source").inputValue(), "-- a private plan");
  await comeBack("login Bob");
  await inspect(page, "next-account");
  assert.doesNotMatch(await everything(page), /private|Ann|Goodbye/);
  await page.getByRole("button", { name: "Bots" }).click();
  await page.getByLabel("Lua source").press("Control+z");
  assert.equal(await page.getByLabel("Lua source").inputValue(), "");
});

test("a guest who takes the last one's name does not get their map or their log", async (t) => {
  const { page, see, ask, quit } = await open(t);
  await ask("login Gil", "The Taproom");
  await ask("north", "Eels");
  await ask("south", "17hp>");
  await page.locator("#map .visited").waitFor();
  await quit();
  await inspect(page, "left");
  assert.doesNotMatch(await everything(page), /Kitchen|Eels/);
  await page.getByRole("button", { name: "Connect again" }).click();
  await see("no questions but one");
  await ask("login Gil", "The Taproom");
  await page.locator("#map .current").waitFor();
  assert.doesNotMatch(await everything(page), /Kitchen|Eels/);
});
