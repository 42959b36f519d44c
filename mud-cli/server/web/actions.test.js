// Chromium plays the built-in world by clicks, taps and Tab.

import assert from "node:assert/strict";
import { appendFileSync, cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";

import { inspect, serve, visit } from "./support.js";

const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };
const BACK = { north: "south", south: "north", east: "west", west: "east", up: "down", down: "up" };
const QUICKER = 'use "combat" { round = "200ms" } use "stats" { regenerate_every = "300ms" }';

async function enter(t, options) {
  const world = mkdtempSync(`${tmpdir()}/mud-`);
  cpSync("../../world", world, { recursive: true });
  if (!process.env.REAL_TIME) appendFileSync(`${world}/rules.lua`, QUICKER);
  const { server, port } = await serve(world);
  t.after(() => {
    server.kill();
    rmSync(world, { recursive: true });
  });
  const { page, ask } = await visit(t, options, `http://127.0.0.1:${port}/`, "login NAME");
  page.setDefaultTimeout(process.env.REAL_TIME ? 180_000 : 60_000);
  await ask("create Ann sesame-seed", "The Last Milestone");
  await page.getByRole("button", { name: "north" }).waitFor();
  return page;
}

/** Someone who has only a finger. Each thing that they do waits for its own reply. */
class Player {
  /** The way from the start to each room that has been seen, by its title. The world's paths form a tree. */
  #ways = new Map([["The Last Milestone", []]]);

  constructor(page) {
    this.page = page;
    this.menu = page.getByRole("dialog");
  }

  /** Returns the reply to the command that `send` makes, or as much of it as has come. */
  async #reply(send) {
    const typed = this.page.locator("#log .typed");
    const count = await typed.count();
    await send();
    const reply = typed.nth(count).locator("xpath=following-sibling::p");
    await reply.first().waitFor();
    return reply;
  }

  async #tap(button, expected) {
    const reply = await this.#reply(() => button.first().tap());
    if (expected) await reply.filter({ hasText: expected }).first().waitFor();
    return reply;
  }

  /** Opens the menu of the whole scene, and from there that of a thing. Says whether the thing was there. */
  async open(thing) {
    if (await this.menu.isVisible()) await this.menu.getByRole("button", { name: "Close", exact: true }).tap();
    await this.page.getByRole("button", { name: "Actions" }).tap();
    await this.menu.waitFor();
    if (!thing) return true;
    const chip = this.menu.getByRole("button", { name: thing, exact: true }).last();
    if (!(await chip.isVisible())) return false;
    await chip.tap();
    await this.menu.getByRole("heading", { name: thing, exact: true }).waitFor();
    return true;
  }

  /** Returns nothing if it is not on the menu. */
  async try(thing, name, expected) {
    const button = this.menu.getByRole("button", { name });
    if ((await this.open(thing)) && (await button.first().isVisible())) return this.#tap(button, expected);
    await this.menu.getByRole("button", { name: "Close", exact: true }).tap();
  }

  async do(thing, name, expected) {
    assert.ok(await this.try(thing, name, expected), `${name} is not on the menu of ${thing}`);
  }

  choose(name, expected) {
    return this.#tap(this.page.getByRole("navigation", { name: "On offer" }).getByRole("button", { name }), expected);
  }

  async type(line, expected) {
    const reply = await this.#reply(async () => {
      await this.page.getByRole("textbox", { name: "Command" }).fill(line);
      await this.page.getByRole("button", { name: "Send" }).tap();
    });
    await reply.filter({ hasText: expected }).waitFor();
  }

  /** A menu comes after all that was sent before it, so the page is up to date once one has. */
  async settle() {
    await this.open();
    await this.menu.getByRole("button", { name: "Close", exact: true }).tap();
  }

  async #here() {
    const titles = await this.page.locator("#log [data-style=title]").allInnerTexts();
    return titles.findLast((title) => this.#ways.has(title));
  }

  /** Walks to the end of a way from the start, from wherever it is: after a defeat, that is the chapel. */
  async go(way) {
    const goal = way.split(" ");
    for (;;) {
      const at = this.#ways.get(await this.#here());
      const isOnTheWay = at.every((step, index) => step === goal[index]);
      if (isOnTheWay && at.length === goal.length) return;
      const direction = isOnTheWay ? goal[at.length] : BACK[at.at(-1)];
      const exit = this.page.getByRole("navigation", { name: "Exits" }).getByRole("button", { name: direction });
      const reply = await this.#tap(exit);
      await this.settle();
      const [title] = await reply.locator("[data-style=title]").allInnerTexts();
      if (!title) await this.peace();
      else if (!this.#ways.has(title)) this.#ways.set(title, [...at, direction]);
    }
  }

  /** Waits until any fight is over. */
  async peace() {
    await this.settle();
    await this.page.getByRole("button", { name: /^Flee/ }).first().waitFor({ state: "hidden" });
  }

  async rest() {
    await this.page.waitForFunction(() => document.querySelector("[data-vital=hp]").position === 1);
  }

  /** Fights all of a kind that are at the end of a way, and comes back for more if it is beaten. */
  async clear(way, foe) {
    for (;;) {
      await this.go(way);
      await this.peace();
      if (this.#ways.get(await this.#here()).join(" ") !== way) continue;
      if (!(await this.try(foe, /^Attack/))) break;
    }
    while (await this.try("", /^Loot/));
  }
}

test("the built-in world is won on a phone, by taps and one typed code", { timeout: 1_800_000 }, async (t) => {
  const page = await enter(t, PHONE);
  const ann = new Player(page);
  const square = "north north";
  const [inn, chapel, street] = [`${square} west south`, `${square} west north`, `${square} east`];
  const minehead = `${street} east east north north north north`;
  const chimes = `${minehead} north north down north north`;

  await page.getByRole("log").getByRole("link", { name: "walking stick" }).tap();
  await ann.menu.getByText("Blackthorn").waitFor();
  await inspect(page, "phone-thing");
  await ann.do("walking stick", /^Take/, "You take");
  await ann.do("walking stick", /^Wield/, "You wield");
  await ann.do("carter", /^Talk/, "June everywhere else");
  await page.getByRole("button", { name: "Any advice?" }).waitFor();
  await inspect(page, "phone-answers");
  await ann.choose("Goodbye.", "Mind how you go");
  await ann.open();
  await inspect(page, "phone-actions");
  await ann.settle();

  await ann.go(`${chapel} north`);
  await ann.do("sprig of juniper", /^Take/, "You take");
  await ann.go(`${square} west west north`);
  await ann.do("honeycomb", /^Take/, "You take");
  await ann.go(inn);
  for (const [answer, reply] of [
    ["hot toddy?", "use my kettle"],
    ["any work?", "Three rats"],
  ]) {
    await ann.do("Hettie", /^Talk/, "Shut that door");
    await ann.choose(answer, reply);
  }
  await ann.choose(/^Craft hot toddy/, "into the kettle");
  await ann.clear(`${inn} down`, "rat");
  await ann.clear(`${inn} down west`, "enormous rat");
  await ann.go(inn);
  await ann.do("Hettie", /^Talk/, "All three?");

  await ann.go(`${street} south`);
  await page.getByRole("button", { name: /^Buy short sword/ }).waitFor();
  await inspect(page, "phone-wares");
  await ann.choose(/^Buy short sword/, "You buy");
  await ann.do("short sword", /^Wield/, "You wield");
  await ann.choose(/^Buy pot-lid buckler/, "You buy");
  await ann.do("pot-lid buckler", /^Wear/, "buckler");
  await ann.go(`${street} east`);
  await ann.do("Bram", /^Give hot toddy/, "Pass, friend");

  await ann.clear(`${street} east east north north`, "wolf");
  await ann.clear(`${street} east east north north north`, "wolf");
  await ann.go(`${minehead} east`);
  await ann.do("iron locker", /^Examine/, "three figures");
  await ann.type("dial 873", "foreman's helmet");
  await ann.do("foreman's helmet", /^Wear/, "helmet");
  await ann.rest();
  await ann.clear(`${minehead} north north`, "frost imp");
  await ann.go(`${minehead} north north down east`);
  await ann.rest();
  await ann.clear(`${minehead} north north down north`, "frost imp");
  await ann.go(chimes);
  for (const shape of ["holly", "lamb", "bee", "apple"]) await ann.do(`${shape} chime`, /^Ring/, "You ring");

  const prize = page.getByRole("log").getByText("bounces once");
  while (!(await prize.isVisible())) {
    await ann.go(`${chimes} down`);
    await ann.rest();
    await ann.go(`${chimes} down north north`);
    // If he has beaten her once, he may begin the fight himself.
    await ann.try("Old Rime", /^Attack/);
    await ann.peace();
  }
  await ann.go(`${square} north up up`);
  await ann.do("great spring", /^Fit/, "You have brought back the spring");
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), PHONE.viewport.width);
  await inspect(page, "phone-won");
});

test("the keyboard works a thing's menu, and Tab completes without trapping it", async (t) => {
  const page = await enter(t, { colorScheme: "light" });
  const [line, menu] = [page.getByRole("textbox", { name: "Command" }), page.getByRole("dialog")];
  const becomes = (text) => page.waitForFunction((text) => document.getElementById("line").value === text, text);
  for (const [typed, completed] of [
    ["take wal", "take walking stick"],
    ["talk to ", "talk to carter"],
    ["help bas", "help basics"],
  ]) {
    await line.fill(typed);
    await line.press("Tab");
    await becomes(completed);
    await line.press("Tab");
    await page.locator("#send:focus").waitFor();
  }
  for (const typed of ["take zzz", ""]) {
    await line.fill(typed);
    await line.press("Tab");
    await page.locator("#send:focus").waitFor();
    assert.equal(await line.inputValue(), typed);
  }

  const stick = page.locator("#here").getByRole("link", { name: "walking stick" });
  await stick.press("Enter");
  await menu.getByText("Blackthorn").waitFor();
  await inspect(page, "menu");
  await page.keyboard.press("Escape");
  await menu.waitFor({ state: "hidden" });
  await stick.press("Enter");
  await menu.waitFor();
  await page.keyboard.press("Tab");
  await page.locator("#menu-list button:focus").waitFor();
  await menu.getByRole("button", { name: "Take walking stick" }).press("Enter");
  await page.locator("#inventory").getByRole("link", { name: "walking stick" }).waitFor();

  await page.getByRole("log").getByRole("link", { name: "walking stick" }).first().click();
  await menu.waitFor();
  await page.keyboard.type("north\n");
  await page.getByRole("heading", { name: "South Gate" }).waitFor();
  assert.ok(await menu.isHidden());
});

test("an invitation is a button", async (t) => {
  const ann = await enter(t, {});
  const bob = await visit(t, {}, ann.url(), "login NAME");
  await bob.ask("create Bob sesame-seed", "The Last Milestone");
  await bob.page.locator("#here").getByRole("link", { name: "Ann" }).click();
  await bob.page.getByRole("dialog").getByRole("button", { name: "Invite Ann" }).click();
  const offers = ann.getByRole("navigation", { name: "On offer" }).getByRole("button");
  await offers.first().waitFor();
  await inspect(ann, "invitation");
  await offers.first().click();
  await bob.page.getByRole("log").getByText("joins").waitFor();
  await offers.first().waitFor({ state: "hidden" });
});
