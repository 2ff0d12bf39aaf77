import type { Locator } from "playwright-core";
import { expect, test } from "vitest";
import { useConsole } from "../support/console";

const newTeam = useConsole();
const phone = { viewport: { width: 360, height: 700 } };

test("script tags in titles, bodies and reasons stay text on every page of the console", async () => {
  const { server, add, call, signIn, owner } = await newTeam();
  const bait = (where) => `</title></textarea>"><script>alert("${where}")</script><img src=x onerror=alert(1)>`;
  const { id } = await add(bait("title"), bait("body"));
  const { refresh_id } = await call("requestRefresh", { subject_id: id, reason: bait("reason") });
  const { page, complaints, screenshot } = await signIn(owner);
  const staysText = async (address, ...places) => {
    await page.goto(server.url + address);
    for (const where of places) expect(await page.locator("main").textContent(), address).toContain(bait(where));
    expect(await page.locator("body script, main img").count(), address).toBe(0);
  };
  await staysText("/knowledge", "title", "body");
  await staysText(`/search?q=${encodeURIComponent(bait("title"))}`, "title");
  await staysText(`/entries/${id}`, "title", "body", "reason");
  await screenshot("console-script-tags");
  await staysText(`/entries/${id}/history`, "title", "body");
  await staysText(`/entries/${id}/edit`, "body", "reason");
  await call("agreeRefresh", { refresh_id, note: bait("note") });
  await staysText("/tasks", "title", "reason");
  await staysText(`/tasks/${refresh_id}`, "title", "body", "reason", "note");
  await call("deleteEntries", { ids: [id] });
  await staysText("/settings/archive", "title");
  await staysText(`/entries/${id}/purge`, "title");
  expect(complaints).toEqual([]);
});

test("in the console I flag, repair, revert and reject, and a phone needs no sideways scrolling", async () => {
  const { add, call, signIn, member } = await newTeam();
  const { id } = await add("Ports", "Port 3000.");
  const { page, follow, leaving, press, shows } = await signIn(member, phone);
  const fits = async () => expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
  await page.getByRole("searchbox").fill("3000");
  await leaving(() => page.keyboard.press("Enter"));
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
  expect(await call("getEntry", { id })).toMatchObject({ content: "Port 3000.", version: 3 });
});

test("on a phone, Places is on the first screen, and a wide table scrolls with its words whole", async () => {
  const { add, call, signIn, member } = await newTeam();
  for (let i = 0; i < 15; i++) await add(`Filler ${i}`, "Text");
  const table = "| Environment | Responsibility | Configuration | Documentation |\n|---|---|---|---|\n| a | b | c | d |";
  await call("moveEntries", { ids: [(await add("Owners", table)).id], to: "/billing" });
  const { page, follow } = await signIn(member, phone);
  await follow("Knowledge");
  const places = page.locator("summary", { hasText: "Places" });
  expect((await places.boundingBox())?.y).toBeLessThan(300);
  await places.click();
  await follow("billing");
  await follow("Owners");
  const heightOf = async (cell: string) => (await page.locator(cell).first().boundingBox())?.height ?? 0;
  expect(await heightOf("th")).toBeCloseTo(await heightOf("td"), -1);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
});

test("excerpts in the list and in a search are words, and not Markdown", async () => {
  const { add, signIn, member } = await newTeam();
  await add("Release", "## Steps\n\n1. Run **`npm test`** & wait.\n2. See [the guide](docs/guide.md) for `Result<T>`.");
  const { page, open } = await signIn(member);
  for (const address of ["/knowledge", "/?path=/", "/search?q=wait"]) {
    await open(address);
    expect(await page.locator(".excerpt").textContent()).toBe("Steps Run npm test & wait. See the guide for Result<T>.");
  }
});

test("on a phone, every label of the chart is inside it", async () => {
  const { signIn, member } = await newTeam();
  const { page } = await signIn(member, phone);
  // These are the widest that a label can be, whatever today's date is.
  await page.evaluate(`for (const text of document.querySelectorAll("svg text")) {
    text.textContent = text.closest("g") ? "28 May" : "1000";
  }`);
  const edgesOf = async (locator: Locator) => {
    const { x = 0, width = 0 } = (await locator.boundingBox()) ?? {};
    return [x, x + width];
  };
  const edges = (await Promise.all((await page.locator("svg text").all()).map(edgesOf))).flat();
  const chart = await edgesOf(page.locator(".charts svg"));
  expect(edges).toHaveLength(16);
  expect([Math.min(...edges, ...chart), Math.max(...edges, ...chart)]).toEqual(chart);
});
