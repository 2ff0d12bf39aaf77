import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import spawn from "cross-spawn";
import { binaryPath, buildBinary, buildVsix, vsixPath } from "./lib/build";
import { flagDemoSection, makeDemoRepository, moreInstructions } from "./lib/demo";
import { freePort } from "./lib/ports";
import { Advice, main, onPath, run, step } from "./lib/run";
import { cacheDir, codeServer, type Tool } from "./lib/tools";

main(async () => {
  // npm runs scripts in the checkout, and the folder was named from where the person stood.
  const named = process.argv[2] && path.resolve(process.env.INIT_CWD ?? ".", process.argv[2]);
  if (named && !statSync(named, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Advice(`${named} is not a folder. Give the repository to open, or nothing for a demo.`);
  }
  step("Building (the first time, SQLite takes a minute or two)");
  buildBinary();
  await buildVsix();
  const folder = named || demoFolder();
  console.log(`\nThe command line is ready: ${binaryPath} -C "${folder}" list`);

  const desktop = onPath("code");
  if (desktop) {
    run(desktop, ["--install-extension", vsixPath, "--force"]);
    run(desktop, [folder]);
    return;
  }
  const server = codeServer();
  if (server) return serveInBrowser(server, folder);
  console.log(`
No editor was found. Install one of these and run \`npm start\` again:
  - VS Code (https://code.visualstudio.com), with its \`code\` command on PATH;
  - code-server, or micromamba, from which this script installs it.
In any other VS Code, use "Extensions: Install from VSIX" with ${vsixPath}`);
});

function demoFolder(): string {
  const folder = path.join(cacheDir, "demo", "tidepool");
  const isWhole = [path.join(".git", "freshet-workspace"), "CLAUDE.md"].every((name) => existsSync(path.join(folder, name)));
  if (!isWhole || spawn.sync(binaryPath, ["-C", folder, "list"]).status !== 0) {
    rmSync(folder, { recursive: true, force: true });
    makeDemoRepository(folder, process.env, moreInstructions);
    flagDemoSection(binaryPath, folder, process.env);
  }
  return folder;
}

async function serveInBrowser({ program, args }: Tool, folder: string): Promise<void> {
  const profile = path.join(cacheDir, "editor");
  const config = path.join(profile, "config.yaml");
  const address = `127.0.0.1:${await freePort()}`;
  const password = randomBytes(12).toString("hex");
  mkdirSync(profile, { recursive: true, mode: 0o700 });
  writeFileSync(config, `bind-addr: ${address}\nauth: password\npassword: "${password}"\ncert: false\n`, { mode: 0o600 });

  // code-server lets these override its config file.
  const { PORT, PASSWORD, HASHED_PASSWORD, CODE_SERVER_HOST, ...env } = process.env;
  const own = [
    ...args,
    "--config",
    config,
    "--user-data-dir",
    path.join(profile, "data"),
    "--extensions-dir",
    path.join(profile, "extensions"),
  ];
  run(program, [...own, "--install-extension", vsixPath, "--force"], { env });
  const server = spawn(program, [...own, "--disable-telemetry", "--disable-update-check"], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => server.kill(signal));
  server.stdout?.on("data", (chunk: Buffer) => {
    if (!chunk.includes("HTTP server listening")) return;
    console.log(`\nOpen      http://${address}/?folder=${encodeURIComponent(folder)}\nPassword  ${password}`);
    console.log("\nTrust the folder when asked, then click the Freshet drop in the activity bar. Ctrl+C stops the editor.");
  });
  const [code] = await once(server, "exit");
  if (code) throw new Advice(`code-server stopped with exit code ${code}.`);
}
