import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { createVSIX } from "@vscode/vsce";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import { vsixPath } from "./build";
import { freePort } from "./ports";
import { Advice, capture, root } from "./run";
import type { Scratch } from "./scratch";
import { browser, codeServer } from "./tools";
import { eventually } from "./waiting";

const quietSettings = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "npm.fetchOnlinePackageInfo": false,
  "json.schemaDownload.enable": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.reduceMotion": "on",
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "editor.wordWrap": "on",
  "git.openRepositoryInParentFolders": "never",
};

type Words = string | RegExp;

/** A real VS Code with the packaged extension, in a real browser. */
export class Editor {
  page!: Page;
  browser?: Browser;
  private server?: ChildProcess;
  private origin = "";
  private readonly portFile: string;

  constructor(private readonly scratch: Scratch) {
    this.portFile = path.join(scratch.dir, "driver-port");
  }

  async start({ settings = {}, trust = false } = {}): Promise<void> {
    const tool = codeServer();
    if (!tool) throw new Advice("This needs code-server on PATH, or micromamba to install it.");
    const { program, args } = tool;
    const inScratch = (...names: string[]): string => path.join(this.scratch.dir, ...names);
    const env = { ...this.scratch.env, PATH: this.scratch.barePath(), EXTENSIONS_GALLERY: "{}", DRIVER_PORT_FILE: this.portFile };
    const own = [
      ...args,
      "--config",
      inScratch("config.yaml"),
      "--user-data-dir",
      inScratch("user"),
      "--extensions-dir",
      inScratch("ext"),
    ];
    mkdirSync(inScratch("user", "User"), { recursive: true });
    writeFileSync(inScratch("user", "User", "settings.json"), JSON.stringify({ ...quietSettings, ...settings }));

    const driver = inScratch("driver.vsix");
    const bare = { dependencies: false, allowMissingRepository: true, skipLicense: true };
    await createVSIX({ cwd: path.join(root, "extension/test/support/driver"), packagePath: driver, ...bare });
    capture(program, [...own, "--install-extension", vsixPath, "--install-extension", driver], { env });

    const address = `127.0.0.1:${await freePort()}`;
    this.origin = `http://${address}`;
    const flags = [
      "--auth",
      "none",
      "--disable-telemetry",
      "--disable-update-check",
      ...(trust ? [] : ["--disable-workspace-trust"]),
    ];
    this.server = spawn(program, [...own, "--bind-addr", address, ...flags], { env, detached: true, stdio: "ignore" });
    this.browser = await chromium.launch({ executablePath: browser(false), args: ["--disable-gpu", "--disable-quic"] });
    const context = await this.browser.newContext({
      viewport: { width: 1280, height: 800 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    await context.route(
      (url) => url.origin !== this.origin,
      (route) => route.abort(),
    );
    this.page = await context.newPage();
    this.page.setDefaultTimeout(Number(process.env.FRESHET_TEST_TIMEOUT ?? 30_000));
    this.page.on("dialog", (dialog) => dialog.accept());
    await eventually(() => fetch(`${this.origin}/healthz`));
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (!this.server?.pid || this.server.exitCode !== null) return;
    process.kill(-this.server.pid, "SIGKILL");
    await once(this.server, "exit");
  }

  /** Opens a window, such as { folder }, and waits for its extensions. */
  async open(query: Record<string, string>): Promise<void> {
    rmSync(this.portFile, { force: true });
    await this.page.goto(`${this.origin}/?${new URLSearchParams(query)}`, { timeout: 90_000 });
    await eventually(() => this.driver("activeText"), 90_000);
  }

  async reload(): Promise<void> {
    rmSync(this.portFile, { force: true });
    await this.page.reload({ timeout: 90_000 });
    await eventually(() => this.driver("activeText"), 90_000);
  }

  /** Waits for the editor's backup of unsaved text, which it makes a moment after the typing. */
  backedUp(text: string): Promise<void> {
    const backups = path.join(this.scratch.dir, "user", "User", "Backups");
    return eventually(() => {
      const files = readdirSync(backups, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
      if (!files.some((file) => readFileSync(path.join(file.parentPath, file.name), "utf8").includes(text)))
        throw new Error("No backup yet");
    });
  }

  /** The process ids of the backends that this editor has started. */
  backends(): number[] {
    return capture("ps", ["-A", "-ww", "-o", "pid,args"])
      .split("\n")
      .filter((line) => line.includes(path.join(this.scratch.dir, "ext")) && / lsp$/.test(line))
      .map((line) => Number.parseInt(line, 10));
  }

  async expand(view: string): Promise<void> {
    const header = this.view(view).locator(".pane-header");
    if ((await header.getAttribute("aria-expanded")) === "false") await header.click();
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
    const url = `http://127.0.0.1:${readFileSync(this.portFile, "utf8")}`;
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

  toast(text: Words): Locator {
    return this.page.locator(".notification-toast", { hasText: text });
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

  async typeAtEnd(text: string): Promise<void> {
    await this.page.locator(".editor-instance .view-lines").last().click();
    await this.page.keyboard.press("ControlOrMeta+End");
    await this.page.keyboard.type(text);
  }

  save(): Promise<void> {
    return this.page.keyboard.press("ControlOrMeta+s");
  }

  async tidy(): Promise<void> {
    // VS Code drops the fourth toast in 800 ms.
    if (await this.toast("").first().isVisible()) await pause(800);
    await this.driver("command", "notifications.clearAll");
    await this.driver("closeAll");
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: path.join(root, "test-results", `${name}.png`) });
  }
}
