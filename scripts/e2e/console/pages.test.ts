import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Scratch } from "../../lib/scratch";
import { TeamServer } from "../../lib/server";
import { browser } from "../../lib/tools";
import { signIn } from "../support/console";

const scratch = new Scratch();
const server = new TeamServer(scratch);
const tokens = {};
const add = (title, content) => server.call(tokens.member, "createEntry", { kind: "memory", title, content });
let chrome: Browser;

beforeAll(async () => {
  await server.start();
  tokens.owner = server.createTeam("Shop");
  for (const role of ["member", "admin"]) tokens[role] = await server.invite(tokens.owner, role, role);
  const folder = scratch.demo();
  scratch.join(folder, server.url, tokens.owner);
  scratch.freshet(folder, "import");
  chrome = await chromium.launch({ executablePath: browser(false) });
});

afterAll(async () => {
  await chrome?.close();
  await server.stop();
  scratch.remove();
});

test("script tags in titles, bodies and reasons stay text on every page of the console", async () => {
  const bait = (where) => `</title></textarea>"><script>alert("${where}")</script><img src=x onerror=alert(1)>`;
  const { id } = await add(bait("title"), bait("body"));
  const { refresh_id } = await server.call(tokens.member, "requestRefresh", { subject_id: id, reason: bait("reason") });
  const { page, complaints, screenshot } = await signIn(chrome, server, tokens.admin);
  const staysText = async (address, ...places) => {
    await page.goto(server.url + address);
    for (const where of places) expect(await page.locator("main").textContent(), address).toContain(bait(where));
    expect(await page.locator("script, main img").count(), address).toBe(0);
  };
  await staysText("/", "title", "body");
  await staysText(`/search?q=${encodeURIComponent(bait("title"))}`, "title");
  await staysText(`/entries/${id}`, "title", "body", "reason");
  await screenshot("console-script-tags");
  await staysText(`/entries/${id}/history`, "title", "body");
  await staysText(`/entries/${id}/edit`, "body", "reason");
  await staysText("/tasks", "title", "reason");
  await staysText(`/tasks/${refresh_id}`, "title", "body", "reason");
  await server.call(tokens.member, "deleteEntries", { ids: [id] });
  await staysText("/settings/archive", "title");
  await staysText(`/entries/${id}/purge`, "title");
  expect(complaints).toEqual([]);
});

test("in the console I flag, repair, revert and reject, and a phone needs no sideways scrolling", async () => {
  const { id } = await add("Ports", "Port 3000.");
  const { page, follow, press, shows } = await signIn(chrome, server, tokens.member, {
    viewport: { width: 360, height: 700 },
  });
  const fits = async () => expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
  await page.getByRole("searchbox").fill("3000");
  await page.keyboard.press("Enter");
  await follow("Ports");
  await page.getByText("Flag as stale").click();
  await page.getByLabel("Reason").fill("It is 4000");
  await press("Flag");
  await follow("Open the task");
  await follow("Repair");
  await page.getByLabel("Content").fill("Port 4000.\nReally.");
  await page.getByLabel("This repairs its task").check();
  await fits();
  await press("Save");
  await follow("History");
  expect(await page.locator(".diff ins").allTextContents()).toEqual(["Port 4000.", "Really."]);
  await follow("Version 1");
  await press("Revert to this version");
  await fits();
  await follow("Refresh tasks");
  await shows("Age of open tasks");
  await fits();
  await follow("Ports");
  await press("Reject");
  await shows("Rejected.");
  expect(await server.call(tokens.member, "getEntry", { id })).toMatchObject({ content: "Port 3000.", version: 3 });
});
