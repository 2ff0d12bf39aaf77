import * as path from "node:path";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { eventually } from "../../../scripts/lib/waiting";
import { scratch, sharedEditor } from "../support/suite";

const editor = sharedEditor();
const folder = scratch.demo("browsing");
const freshet = (...args) => scratch.freshet(folder, ...args);
const entry = (title) => scratch.entry(folder, title);
const invoice = path.join(folder, "src", "billing", "invoice.ts");
const row = (name) => editor.row("Knowledge", name);
const status = () => editor.page.getByRole("button", { name: /Freshet, for this file/ });

beforeAll(async () => {
  scratch.storeSections(folder);
  freshet("refresh", "request", entry("Refunds").id, "--reason", "Partial refunds exist now");
  await editor.open({ folder });
  await editor.showSidebar();
  // These tests need the room.
  for (const view of ["History", "Needs Attention"]) await editor.view(view).locator(".pane-header").click();
});

beforeEach(() => editor.tidy());

test("the tree compacts folders, follows the active file, and filters", async () => {
  await editor.driver("open", invoice);
  await row("src/billing").and(editor.page.locator(".selected")).waitFor();
  await row("Invoices").waitFor();

  await editor.palette("Freshet: Filter Knowledge");
  await editor.pick("With a refresh task");
  await row("Invoices").waitFor({ state: "detached" });
  await row("Refunds, rule, refresh task").waitFor();
  await editor.palette("Freshet: Filter Knowledge");
  await editor.pick("Skills");
  await editor.view("Knowledge").getByRole("button", { name: "Clear Filter" }).last().click();
  await row("Invoices").waitFor();
});

test("a source file has a CodeLens and a status item that list what applies, and each has a setting", async () => {
  await editor.driver("open", invoice);
  await editor.lens("2 rules, 4 memories, 1 refresh task").click();
  await editor.choice(/Conventions.*from \//).waitFor();
  await editor.page.keyboard.press("Escape");
  await status().click();
  await editor.pick("Invoices");
  await editor.showsText("An invoice number");

  await editor.driver("open", invoice);
  await status().waitFor();
  await editor.driver("setting", "freshet.statusBar", false);
  await status().waitFor({ state: "detached" });
  await editor.lens("2 rules").waitFor();
  await editor.driver("setting", "freshet.codeLens", false);
  await editor.lens("2 rules").waitFor({ state: "detached" });
});

test("search finds an unfinished word as I type", async () => {
  await editor.palette("Freshet: Search Knowledge");
  await editor.page.getByPlaceholder("Search titles and content").waitFor();
  await editor.page.keyboard.type("whole cen");
  await editor.choice(/Prices.*whole cents/).waitFor();
  await editor.page.keyboard.press("Enter");
  await editor.showsText("formatted only at the edge");
});

test("New Memory from Selection links the lines, and pastes no code", async () => {
  await editor.driver("open", invoice);
  await editor.driver("select", 0, 0, 2, 0);
  await editor.page.getByText(/\(\d+ selected\)/).waitFor();
  await editor.palette("Freshet: New Memory from Selection");
  await editor.answer("A short title", "Padding");
  await editor.page.locator(".quick-input-widget").getByText("Where it applies").first().waitFor();
  await editor.page.keyboard.press("Enter");
  await editor.pick("Freshet's store");
  await editor.answer("What should an assistant know", "Numbers have six digits.");
  await editor.showsText("six digits");
  expect(entry("Padding")).toMatchObject({
    node_path: "/src/billing/invoice.ts",
    content: "Numbers have six digits.\n\nSee [`src/billing/invoice.ts`](/src/billing/invoice.ts#L1-L2).\n",
  });
});

test("dragging moves a multiple selection, and one Undo moves it back", async () => {
  await row("Prices").click();
  await row("Conventions").click({ modifiers: ["ControlOrMeta"] });
  await row("Prices").dragTo(row("src/billing"));
  await editor.toast("Moved 2 entries to /src/billing").waitFor();
  expect(entry("Conventions").node_path).toBe("/src/billing");
  await row("src/billing, 5").waitFor();
  await editor.clickToast("Moved 2 entries", "Undo");
  await row("src/billing, 3").waitFor();
  await eventually(() => expect([entry("Prices").node_path, entry("Conventions").node_path]).toEqual(["/", "/"]));
});

test("F2 renames an entry or moves a whole place, Move Entry needs no mouse, and each has Undo", async () => {
  await row("Prices").click();
  await editor.showsText("whole cents");
  await editor.page.keyboard.press("F2");
  await editor.answer("A short title", "Money");
  await eventually(async () => expect(await editor.driver("tabs")).toEqual(["Money.md"]));
  await editor.clickToast('Renamed "Prices" to "Money"', "Undo");
  await row("Prices").waitFor();

  await editor.palette("Freshet: Move Entry");
  await editor.answer("Where it applies", "src/shop");
  await row("shop, 1").waitFor();
  await editor.clickToast('Moved "Prices" to src/shop', "Undo");
  await row("shop, 1").waitFor({ state: "detached" });
  await row("Refunds").waitFor();
  await eventually(() => expect(entry("Prices")).toMatchObject({ node_path: "/", version: 7 }));

  await editor.menu(row("src/billing"), "Rename");
  await editor.answer("Where it applies", "/src/payments");
  await eventually(() => expect(entry("Padding").node_path).toBe("/src/payments/invoice.ts"));
  await row("src/payments").waitFor();
  await editor.clickToast("Moved 3 entries", "Undo");
  await row("src/billing").waitFor();
});

test("Undo Last Delete brings back a whole multiple delete with its tasks, and is in the palette only then", async () => {
  const paletteHas = async (title) => {
    await editor.page.keyboard.press("F1");
    await editor.page.locator(".quick-input-box input").fill(">Freshet: Delete");
    await editor.choice("Delete Entry").waitFor();
    const isThere = await editor.choice(title).isVisible();
    await editor.page.keyboard.press("Escape");
    return isThere;
  };
  expect(await paletteHas("Undo Last Delete")).toBe(false);
  await row("Refunds").click();
  await editor.showsText("Never refund");
  await row("Invoices").click({ modifiers: ["ControlOrMeta"] });
  await editor.page.keyboard.press(process.platform === "darwin" ? "Meta+Backspace" : "Delete");
  await editor.toast("Deleted 2 entries").waitFor();
  await editor.tidy();
  expect(await paletteHas("Undo Last Delete")).toBe(true);
  await editor.palette("Freshet: Undo Last Delete");
  await row("Invoices").waitFor();
  await row("Refunds, rule, refresh task").waitFor();
});

test("the Explorer has badges and a menu that adds knowledge there, and each has a setting", async () => {
  await editor.driver("open", invoice);
  await row("invoice.ts").and(editor.page.locator(".selected")).waitFor();
  await editor.driver("command", "workbench.files.action.showActiveFileInExplorer");
  const item = (name) => editor.page.locator(".explorer-folders-view").getByRole("treeitem", { name });
  const badge = item("billing").locator("[aria-label*='Freshet: 1 rule, 1 memory, 1 refresh task']");
  await badge.waitFor();

  await editor.menu(item("billing"), "Freshet", "New Rule");
  await editor.answer("A short title", "Rounding");
  await editor.page.locator(".quick-input-widget").getByText("Where it applies").first().waitFor();
  await editor.page.keyboard.press("Enter");
  await editor.answer("What should an assistant know", "Round half up.");
  await eventually(() => expect(entry("Rounding")).toMatchObject({ kind: "rule", node_path: "/src/billing" }));

  await item("billing").locator("[aria-label*='Freshet: 2 rules']").waitFor();
  await editor.driver("setting", "freshet.explorerBadges", false);
  await item("billing").locator("[aria-label*='Freshet:']").waitFor({ state: "detached" });
  await editor.driver("setting", "freshet.explorerMenu", false);
  await item("billing").click({ button: "right" });
  await editor.page.getByRole("menuitem", { name: "Rename" }).waitFor();
  expect(await editor.page.getByRole("menuitem", { name: "Freshet" }).count()).toBe(0);
});
