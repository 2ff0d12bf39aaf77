import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { vsixPath } from "./build";
import { freePort } from "./ports";
import { Advice, capture, root } from "./run";
import type { Scratch } from "./scratch";
import { codeServer } from "./tools";
import { eventually } from "./waiting";

const quietSettings = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "npm.fetchOnlinePackageInfo": false,
  "json.schemaDownload.enable": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "security.workspace.trust.enabled": false,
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

/**
 * A page says goodbye to its extensions as it unloads, and the browser may end it first. VS Code then keeps them, and so
 * their backend, for five minutes or more in case the window comes back. No window of the tests does.
 */
const forgetLostWindows = ["--reconnection-grace-time", "10"];

/** VS Code's server, with the packaged extension and the tests' driver installed. All that it keeps is in the scratch folder. */
export class CodeServer {
  origin = "";
  /** The driver of the newest window writes its port here. */
  readonly driverPortFile: string;
  private readonly userData: string;
  private readonly extensions: string;
  private child?: ChildProcess;

  constructor(private readonly scratch: Scratch) {
    this.driverPortFile = path.join(scratch.dir, "driver-port");
    this.userData = path.join(scratch.dir, "user");
    this.extensions = path.join(scratch.dir, "ext");
  }

  async start(): Promise<void> {
    const tool = codeServer();
    if (!tool) throw new Advice("This needs code-server on PATH, or micromamba to install it.");
    const { scratch } = this;
    const env = { ...scratch.env, PATH: scratch.barePath(), EXTENSIONS_GALLERY: "{}", DRIVER_PORT_FILE: this.driverPortFile };
    const config = path.join(scratch.dir, "config.yaml");
    const args = [...tool.args, "--config", config, "--user-data-dir", this.userData, "--extensions-dir", this.extensions];
    this.resetSettings();

    const driver = path.join(scratch.dir, "driver.vsix");
    const bare = { dependencies: false, allowMissingRepository: true, skipLicense: true };
    await createVSIX({ cwd: path.join(root, "extension/test/support/driver"), packagePath: driver, ...bare });
    capture(tool.program, [...args, "--install-extension", vsixPath, "--install-extension", driver], { env });

    const address = `127.0.0.1:${await freePort()}`;
    this.origin = `http://${address}`;
    const flags = ["--bind-addr", address, "--auth", "none", "--disable-telemetry", "--disable-update-check"];
    this.child = spawn(tool.program, [...args, ...flags, ...forgetLostWindows], { env, detached: true, stdio: "ignore" });
    await eventually(() => fetch(`${this.origin}/healthz`));
  }

  async stop(): Promise<void> {
    if (!this.child?.pid || this.child.exitCode !== null) return;
    process.kill(-this.child.pid, "SIGKILL");
    await once(this.child, "exit");
  }

  /** Replaces the settings, for the next window. A remote window takes freshet.path only from the machine's. */
  resetSettings({ "freshet.path": program, ...settings }: Record<string, unknown> = {}): void {
    const scopes = { User: { ...quietSettings, ...settings }, Machine: { "freshet.path": program } };
    for (const [scope, values] of Object.entries(scopes)) {
      mkdirSync(path.join(this.userData, scope), { recursive: true });
      writeFileSync(path.join(this.userData, scope, "settings.json"), JSON.stringify(values));
    }
  }

  /** Waits for the editor's backup of unsaved text, which it makes a moment after the typing. */
  backedUp(text: string): Promise<void> {
    const backups = path.join(this.userData, "User", "Backups");
    return eventually(() => {
      const files = readdirSync(backups, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
      const texts = files.map((file) => readFileSync(path.join(file.parentPath, file.name), "utf8"));
      if (!texts.some((backup) => backup.includes(text))) throw new Error("No backup yet");
    });
  }

  /** The process ids of the bundled backends that this server's windows have started. */
  backends(): number[] {
    return capture("ps", ["-A", "-ww", "-o", "pid,args"])
      .split("\n")
      .filter((line) => line.includes(this.extensions) && / lsp$/.test(line))
      .map((line) => Number.parseInt(line, 10));
  }
}
