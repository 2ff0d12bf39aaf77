import { readFileSync, rmSync } from "node:fs";
import * as path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import { CodeServer } from "./codeServer";
import { root } from "./run";
import type { Scratch } from "./scratch";
import { browser } from "./tools";
import { eventually } from "./waiting";

/** Keeps the browser on this machine. Playwright's routes could too, but they turn off the cache that later windows start from. */
const loopbackOnly = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];

/** Runs in the page. VS Code drops the fourth toast in 800 ms, so `tidy` needs to know when the last one came. */
const noteToasts = `
  window.lastToastAt = -Infinity;
  const addsToast = ({ target, addedNodes }) => addedNodes.length > 0 && target.classList?.contains("notifications-toasts");
  new MutationObserver((changes) => {
    if (changes.some(addsToast)) window.lastToastAt = performance.now();
  }).observe(document, { childList: true, subtree: true });
`;

type Words = string | RegExp;

/** A real VS Code with the packaged extension, in a real browser. */
export class Editor {
  readonly server: CodeServer;
  page!: Page;
  browser?: Browser | null;

  constructor(private readonly scratch: Scratch) {
    this.server = new CodeServer(scratch);
  }

  async start(): Promise<void> {
    await this.server.start();
    const context = await chromium.launchPersistentContext(path.join(this.scratch.dir, "browser"), {
      executablePath: browser(false),
      args: ["--disable-gpu", "--disable-quic", ...loopbackOnly],
      viewport: { width: 1280, height: 900 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    this.browser = context.browser();
    this.page = context.pages()[0] ?? (await context.newPage());
    await this.page.addInitScript(noteToasts);
    this.page.setDefaultTimeout(Number(process.env.FRESHET_TEST_TIMEOUT ?? 30_000));
    this.page.on("dialog", (dialog) => dialog.accept());
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    await this.server.stop();
  }

  /** Opens a window, such as { folder }, and waits for its extensions. */
  open(query: Record<string, string>): Promise<void> {
    return this.load(() => this.page.goto(`${this.server.origin}/?${new URLSearchParams(query)}`, { timeout: 90_000 }));
  }

  reload(): Promise<void> {
    return this.load(() => this.page.reload({ timeout: 90_000 }));
  }

  private async load(navigate: () => Promise<unknown>): Promise<void> {
    rmSync(this.server.driverPortFile, { force: true });
    await navigate();
    await eventually(() => this.driver("activeText"), 90_000);
  }

  /** Nothing more from this window reaches the server, not even its goodbye. */
  async cutOff(): Promise<void> {
    await this.page.evaluate("void (WebSocket.prototype.send = () => {})");
  }

  /** Closes the window, and any other browser that a test opened. */
  async closeWindow(): Promise<void> {
    await this.page.goto("about:blank");
    for (const context of this.browser?.contexts() ?? []) {
      if (context !== this.page.context()) await context.close();
    }
  }

  async expand(view: string): Promise<void> {
    const header = this.view(view).locator(".pane-header");
    if ((await header.getAttribute("aria-expanded")) === "false") await header.click();
  }

  async collapse(view: string): Promise<void> {
    const header = this.view(view).locator(".pane-header");
    if ((await header.getAttribute("aria-expanded")) === "true") await header.locator("h3.title").click();
  }

  async showSidebar(): Promise<void> {
    if (await this.view("Knowledge").isVisible()) return;
    await this.page
      .getByRole("tab", { name: /^Freshet/ })
      .first()
      .click();
    await this.view("Knowledge").waitFor();
  }

  async driver<Result>(...call: unknown[]): Promise<Result> {
    const url = `http://127.0.0.1:${readFileSync(this.server.driverPortFile, "utf8")}`;
    const response = await fetch(url, { method: "POST", body: JSON.stringify(call), signal: AbortSignal.timeout(60_000) });
    const { value, error } = (await response.json()) as { value: Result; error?: string };
    if (error) throw new Error(error);
    return value;
  }

  /** Calls a tool through VS Code's own MCP client, and agrees when VS Code asks. */
  async tool(name: string, input: object): Promise<unknown> {
    const tool = await eventually(async () => {
      const tools = await this.driver<string[]>("tools");
      const found = tools.find((each) => each.endsWith(name));
      if (!found) throw new Error(`${name} is not among ${tools}`);
      return found;
    });
    return this.invoke(tool, input);
  }

  async invoke(tool: string, input: object): Promise<unknown> {
    let isDone = false;
    const result = this.driver("tool", tool, input).finally(() => {
      isDone = true;
    });
    while (!isDone) {
      if (await this.dialogButton("Yes").isVisible()) await this.dialogButton("Yes").click();
      await Promise.race([result, pause(50)]);
    }
    return result;
  }

  view(name: string): Locator {
    return this.page.locator(".pane", { has: this.page.locator(".pane-header h3.title", { hasText: new RegExp(`^${name}$`) }) });
  }

  row(view: string, name: Words): Locator {
    return this.view(view).getByRole("treeitem", { name });
  }

  async rowAction(row: Locator, name: string): Promise<void> {
    await row.hover();
    await row.getByRole("button", { name }).click();
  }

  lens(text: Words): Locator {
    return this.page.locator(".codelens-decoration a", { hasText: text });
  }

  squiggle(): Locator {
    return this.page.locator(".squiggly-warning").first();
  }

  /** Goes to the next underline, and chooses one of its quick fixes. */
  async quickFix(title: string): Promise<void> {
    await this.squiggle().waitFor();
    await this.driver("command", "workbench.action.focusActiveEditorGroup");
    await this.driver("command", "editor.action.marker.next");
    await this.page.keyboard.press("Escape");
    await this.driver("command", "editor.action.quickFix");
    await this.page.locator(".action-widget .monaco-list-row", { hasText: title }).waitFor();
    // The menu ignores the pointer until it has moved, so the keyboard is surer.
    await eventually(async () => {
      if (await this.page.locator(".action-widget .monaco-list-row.focused", { hasText: title }).isVisible()) return;
      await this.page.keyboard.press("ArrowDown");
      throw new Error(`${title} is not focused`);
    });
    await this.page.keyboard.press("Enter");
  }

  toast(text: Words): Locator {
    return this.page.locator(".notification-toast", { hasText: text });
  }

  /** A toast, or its row in the list of notifications if that was open when it came. */
  notification(text: Words): Locator {
    return this.page.locator(".notification-list-item", { hasText: text }).first();
  }

  clickToast(text: Words, name: string): Promise<void> {
    return this.toast(text).getByRole("button", { name, exact: true }).click();
  }

  /** Right-clicks, and follows a trail of menu items. */
  async menu(target: Locator, ...names: string[]): Promise<void> {
    await target.click({ button: "right" });
    for (const name of names) {
      const item = this.page.getByRole("menuitem", { name }).last();
      // A menu ignores the pointer for its first moments.
      await eventually(async () => {
        await item.hover();
        if (!(await item.locator("xpath=..").getAttribute("class"))?.includes("focused"))
          throw new Error(`${name} is not focused`);
      });
      await this.page.keyboard.press("Enter");
    }
  }

  showsText(text: string): Promise<void> {
    return eventually(async () => {
      const shown = await this.driver<string>("activeText");
      if (!shown.includes(text)) throw new Error(`The active tab lacks ${text}:\n${shown}`);
    });
  }

  /** Waits until a file is the active tab, with the cursor on a line that reads so. */
  showsLine(tab: string, line: string): Promise<void> {
    return eventually(async () => {
      const shown = `${await this.driver("activeTab")}: ${await this.driver("activeLine")}`;
      if (shown !== `${tab}: ${line}`) throw new Error(`The cursor is at ${shown}`);
    });
  }

  choice(label: Words): Locator {
    return this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first();
  }

  dialogButton(name: string): Locator {
    return this.page.locator(".monaco-dialog-box .monaco-button", { hasText: name });
  }

  async palette(title: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${title}`);
    await this.pick(title);
  }

  async pick(label: Words): Promise<void> {
    await this.choice(label).click();
  }

  /** Answers the input box whose prompt has these words. */
  async answer(prompt: string, text: string): Promise<void> {
    const box = this.page.locator(".quick-input-widget");
    await box.getByText(prompt).first().waitFor();
    await box.locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** Waits until the input box says why it refused a text, and returns what is in it. */
  async refusedAnswer(reason: Words): Promise<string> {
    const box = this.page.locator(".quick-input-widget");
    await box.locator(".quick-input-message", { hasText: reason }).waitFor();
    return box.locator(".quick-input-box input").inputValue();
  }

  /** A button in the title bar of the active tab. */
  tabButton(name: string): Locator {
    return this.page.locator(".editor-group-container.active .editor-actions").getByRole("button", { name });
  }

  /** Replaces all of the active tab's text in one step, as a paste does. */
  async pasteOver(text: string): Promise<void> {
    await this.page.evaluate(`navigator.clipboard.writeText(${JSON.stringify(text)})`);
    await this.page.locator(".editor-instance .view-lines").last().click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+v");
    await eventually(async () => {
      if ((await this.driver("activeText")) !== text) throw new Error("The text has not been pasted");
    });
  }

  async typeAtEnd(text: string): Promise<void> {
    await this.page.locator(".editor-instance .view-lines").last().click();
    await this.page.keyboard.press("ControlOrMeta+End");
    await this.page.keyboard.type(text);
  }

  save(): Promise<void> {
    return this.page.keyboard.press("ControlOrMeta+s");
  }

  async clearToasts(): Promise<void> {
    await eventually(async () => {
      if (await this.page.evaluate("performance.now() - lastToastAt <= 800")) throw new Error("Toasts keep coming");
    });
    await this.driver("command", "notifications.clearAll");
  }

  async tidy(): Promise<void> {
    await this.clearToasts();
    await this.driver("closeAll");
    // A row that comes under a resting pointer shows its tooltip, which covers the next row.
    await this.page.mouse.move(0, 0);
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: path.join(root, "test-results", `${name}.png`) });
  }
}
