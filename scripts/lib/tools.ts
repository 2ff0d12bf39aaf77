import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { Advice, exe, onPath, run } from "./run";

const codeServerVersion = "4.114.0";

/** Tools and the demo live outside the checkout, and are shared by every clone. */
export const cacheDir = path.join(process.env.XDG_CACHE_HOME ?? path.join(homedir(), ".cache"), "freshet-dev");

export interface Tool {
  program: string;
  /** Arguments that come before the caller's own. */
  args: string[];
}

export function requireGo(): void {
  if (!onPath("go"))
    throw new Advice("Freshet is built with Go 1.26 or later. Install it from https://go.dev/dl/ and run this again.");
  if (!process.env.CC && !onPath("gcc", "clang", "cc")) {
    throw new Advice("Freshet's SQLite needs a C compiler. Install gcc or clang (on Windows, MinGW-w64) and run this again.");
  }
}

/** Installs a program from conda-forge, if this machine has a client for it, and returns its prefix. */
function fromCondaForge(name: string, version: string): string | undefined {
  const prefix = path.join(cacheDir, `${name}-${version}`);
  const complete = path.join(prefix, ".installed");
  if (!existsSync(complete)) {
    const client = onPath("micromamba", "mamba", "conda");
    if (!client || process.platform === "win32") return undefined;
    console.log(`Installing ${name} ${version} in ${prefix}`);
    rmSync(prefix, { recursive: true, force: true });
    try {
      run(client, [
        "create",
        "--yes",
        "--quiet",
        "--prefix",
        prefix,
        "--override-channels",
        "--channel",
        "conda-forge",
        `${name}=${version}`,
      ]);
    } catch (error) {
      console.error(String(error));
      return undefined;
    }
    writeFileSync(complete, "");
  }
  return prefix;
}

/**
 * Go compiles SQLite's C code again for the race detector, to the same object code. This puts ccache in front of the
 * compiler for the rest of this process, so that it is compiled once. Without ccache the builds are only slower.
 */
export function cacheCompiledC(): void {
  const prefix = fromCondaForge("ccache", "4.14");
  if (!prefix) return;
  // Go's own cache is keyed on CC, so ccache goes on the PATH under the compiler's name instead.
  const links = path.join(prefix, "compilers");
  mkdirSync(links, { recursive: true });
  for (const name of ["gcc", "clang", "cc"]) {
    const link = path.join(links, name);
    if (onPath(name) && !existsSync(link)) symlinkSync(path.join(prefix, "bin", "ccache"), link);
  }
  process.env.PATH = links + path.delimiter + process.env.PATH;
  process.env.CCACHE_DIR = path.join(cacheDir, "ccache");
  // Go gives each build a seed of its own, which only names symbols.
  process.env.CCACHE_IGNOREOPTIONS = "-frandom-seed=*";
}

/** VS Code in a browser. */
export function codeServer(): Tool | undefined {
  const installed = onPath("code-server");
  if (installed) return { program: installed, args: [] };
  const prefix = fromCondaForge("code-server", codeServerVersion);
  // The package's own launcher takes whatever Node is on PATH, and splits arguments at spaces.
  return prefix
    ? { program: path.join(prefix, "bin", "node"), args: [path.join(prefix, "share/code-server/out/node/entry.js")] }
    : undefined;
}

/** The Neovim that the manual names, if conda-forge can give it. */
export function neovim(): string | undefined {
  const prefix = fromCondaForge("nvim", "0.12.2");
  return prefix && path.join(prefix, "bin", "nvim");
}

/** A tool written in Go: from conda-forge, or failing that from its source. */
function goTool(name: string, version: string, source: string): string {
  const built = path.join(cacheDir, `${name}-${version}-built`, `${name}${exe}`);
  if (existsSync(built)) return built;
  const packaged = fromCondaForge(name, version);
  if (packaged) return path.join(packaged, "bin", name);
  run("go", ["install", `${source}/cmd/${name}@v${version}`], { env: { ...process.env, GOBIN: path.dirname(built) } });
  return built;
}

export function golangciLint(): string {
  return goTool("golangci-lint", "2.12.2", "github.com/golangci/golangci-lint/v2");
}

export function actionlint(): string {
  return goTool("actionlint", "1.7.12", "github.com/rhysd/actionlint");
}

/** Finds a Chromium. With `mayInstall`, as in CI, it uses apt if there is none. */
export function browser(mayInstall: boolean): string | undefined {
  const macChrome = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
  const find = (): string | undefined =>
    process.env.FRESHET_BROWSER ?? onPath("chromium", "chromium-browser", "google-chrome", "msedge", macChrome);
  if (!find() && mayInstall) fromApt("chromium", "fonts-dejavu-core", "fonts-liberation");
  return find();
}

/** Finds a Firefox. With `mayInstall`, as in CI, it uses apt if there is none. */
export function firefoxBrowser(mayInstall: boolean): string | undefined {
  const find = (): string | undefined => onPath("firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox");
  if (!find() && mayInstall) fromApt("firefox-esr");
  return find();
}

/** The hooks need pre-commit 3.2, which is newer than Debian 12's. */
export function preCommit(): string | undefined {
  const prefix = fromCondaForge("pre-commit", "4.7.0");
  return prefix ? path.join(prefix, "bin", "pre-commit") : onPath("pre-commit");
}

export function fromApt(...packages: string[]): void {
  if (!onPath("apt-get")) return;
  const options = { env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
  for (const args of [
    ["update", "-qq"],
    ["install", "-y", "-qq", "--no-install-recommends", ...packages],
  ]) {
    if (process.getuid?.() === 0) run("apt-get", args, options);
    else run("sudo", ["-n", "apt-get", ...args], options);
  }
}

/** Installs one version of a package from npm, apart from the project's own, and returns the folder of its commands. */
export function fromNpm(name: string, version: string): string {
  const prefix = path.join(cacheDir, `${name.replace(/\W+/g, "-").replace(/^-/, "")}-${version}`);
  const bin = path.join(prefix, "node_modules", ".bin");
  if (!existsSync(bin)) run("npm", ["install", "--prefix", prefix, "--ignore-scripts", "--loglevel=error", `${name}@${version}`]);
  return bin;
}

/** The environment in which `pwsh` is on the PATH, if it is installed or conda-forge can give it. */
export function withPowerShell(): NodeJS.ProcessEnv | undefined {
  if (onPath("pwsh")) return process.env;
  const prefix = fromCondaForge("powershell", "7.6.6");
  if (!prefix) return undefined;
  const PATH = path.join(prefix, "bin") + path.delimiter + process.env.PATH;
  return { ...process.env, PATH, DOTNET_ROOT: path.join(prefix, "lib", "dotnet") };
}
