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
  await staysText("/", "title", "body");
  await staysText(`/search?q=${encodeURIComponent(bait("title"))}`, "title");
  await staysText(`/entries/${id}`, "title", "body", "reason");
  await screenshot("console-script-tags");
  await staysText(`/entries/${id}/history`, "title", "body");
  await staysText(`/entries/${id}/edit`, "body", "reason");
  await staysText("/tasks", "title", "reason");
  await staysText(`/tasks/${refresh_id}`, "title", "body", "reason");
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
  const places = page.locator("summary", { hasText: "Places" });
  expect((await places.boundingBox())?.y).toBeLessThan(300);
  await places.click();
  await follow("billing");
  await follow("Owners");
  const heightOf = async (cell: string) => (await page.locator(cell).first().boundingBox())?.height ?? 0;
  expect(await heightOf("th")).toBeCloseTo(await heightOf("td"), -1);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
});
