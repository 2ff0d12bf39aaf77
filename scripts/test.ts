import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { availableParallelism, constants, devNull, setPriority } from "node:os";
import spawn from "cross-spawn";
import { binaryPath, buildBinary } from "./lib/build";
import { thisPlatform } from "./lib/platforms";
import { Postgres, postgresPrograms } from "./lib/postgres";
import { Advice, capture, main, root, run, step } from "./lib/run";
import { Scratch } from "./lib/scratch";
import { actionlint, browser, cacheCompiledC, codeServer, golangciLint, preCommit, requireGo } from "./lib/tools";

const isCI = process.env.CI === "true";
/** Go's tests often wait for git or a server, so more packages are run at once than there are cores. */
const goTest = ["test", "-p", String(availableParallelism() + 1)];

/** A stage whose programs are missing is skipped with a notice, and in CI fails. */
function lacks(programs: Record<string, unknown>): boolean {
  const missing = Object.keys(programs).filter((name) => !programs[name]);
  if (missing.length === 0) return false;
  const advice = `This stage needs ${missing.join(" and ")} on PATH.`;
  if (isCI) throw new Advice(advice);
  console.warn(`SKIPPED: ${advice}`);
  return true;
}

/**
 * SQLite's C code keeps one core busy for minutes, so the stages' tools are installed meanwhile.
 * Nothing else builds until it is done, or it would miss the caches and compile SQLite too.
 */
async function prepare(names: string[]): Promise<void> {
  cacheCompiledC();
  // Whatever fails here is reported by a stage.
  const build = spawn("go", ["build", "./server/..."], { cwd: root, stdio: "ignore" });
  const built = once(build, "exit");
  process.on("exit", () => build.kill());
  for (const name of names) {
    for (const install of tools[name] ?? []) install();
  }
  await built;
}

/** The editor's tests leave a third of the processor idle, which is enough to compile the Go tests that come after them. */
function compileGoTestsWhenIdle(): void {
  const compile = spawn("go", ["test", "-race", "-c", "-o", devNull, "./..."], { cwd: root, stdio: "ignore", detached: true });
  process.on("exit", () => compile.kill());
  if (!compile.pid) return;
  setPriority(compile.pid, constants.priority.PRIORITY_LOW);
  try {
    // Linux first shares the processor among sessions, and the browser has one of its own.
    writeFileSync(`/proc/${compile.pid}/autogroup`, String(constants.priority.PRIORITY_LOW));
  } catch {
    // Other systems have no such file.
  }
}

const tools: Record<string, (() => unknown)[]> = {
  lint: [golangciLint, actionlint],
  postgres: [() => postgresPrograms(isCI)],
  packages: [() => preCommit(isCI)],
  editor: [codeServer, () => browser(isCI)],
};

const stages: Record<string, () => void | Promise<void>> = {
  lint() {
    const unformatted = capture("gofmt", ["-l", "server"]);
    if (unformatted) throw new Advice(`Run gofmt -w on:\n${unformatted}`);
    run(golangciLint(), ["run"]);
    run("tsc", ["--noEmit"]);
    run("biome", ["ci", "--error-on-warnings"]);
    run(actionlint(), []);
  },
  docs() {
    buildBinary();
    const pages = capture("git", ["ls-files", "README.md", "docs/*.md", "extension/README.md"]).trim().split("\n");
    const scratch = new Scratch();
    try {
      run(binaryPath, ["check", ...pages], { env: { ...process.env, FRESHET_HOME: scratch.env.FRESHET_HOME } });
    } finally {
      scratch.remove();
    }
  },
  async clients() {
    buildBinary();
    run("vitest", ["run", "--project", "unit", "--project", "clients"]);
    run("tsx", ["scripts/crash.ts", "20"]);
  },
  packages() {
    if (lacks({ "pre-commit": preCommit(isCI) })) return;
    run("tsx", ["scripts/package.ts", thisPlatform.name]);
    run("vitest", ["run", "--project", "package"]);
  },
  async editor() {
    if (lacks({ "code-server (or micromamba, to install it)": codeServer(), "Chromium or Chrome": browser(isCI) })) return;
    buildBinary();
    run("tsx", ["scripts/package.ts", thisPlatform.name]);
    run("vitest", ["run", "--project", "console", "--project", "editor"]);
  },
  go() {
    run("go", [...goTest, "-race", "./..."]);
  },
  async postgres() {
    if (lacks({ "PostgreSQL's initdb": postgresPrograms(isCI) })) return;
    const postgres = await Postgres.create();
    try {
      // The longest come first, so that no core waits for them at the end.
      const suites = ["testkit/proof", "team/...", "store/..."].map((name) => `./server/internal/${name}`);
      run("go", [...goTest, ...suites], { env: { ...process.env, FRESHET_TEST_POSTGRES: postgres.url } });
    } finally {
      await postgres.remove();
    }
    buildBinary();
    run("vitest", ["run", "--project", "postgres"]);
  },
};

async function timed(name: string, work: () => void | Promise<void>): Promise<void> {
  step(name);
  const started = Date.now();
  await work();
  console.log(`${name} took ${Math.round((Date.now() - started) / 1000)} s`);
}

main(async () => {
  requireGo();
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(stages);
  const chosen = names.map((name) => {
    const stage = stages[name];
    if (!stage) throw new Advice(`There is no stage "${name}". The stages are: ${Object.keys(stages).join(", ")}.`);
    return { name, stage };
  });
  await timed("preparing", () => prepare(names));
  if (names.includes("editor") && names.includes("go")) compileGoTestsWhenIdle();
  for (const { name, stage } of chosen) await timed(name, stage);
});
