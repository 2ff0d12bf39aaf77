import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import spawn from "cross-spawn";
import { binaryPath, buildBinary } from "./lib/build";
import { thisPlatform } from "./lib/platforms";
import { Postgres, postgresPrograms } from "./lib/postgres";
import { Advice, capture, main, onPath, root, run } from "./lib/run";
import { Scratch } from "./lib/scratch";
import { runStages, Skipped } from "./lib/stages";
import { actionlint, browser, cacheCompiledC, codeServer, firefoxBrowser, golangciLint, preCommit, requireGo } from "./lib/tools";

const isCI = process.env.CI === "true";
const isQuick = process.argv.includes("--quick");
const asked = process.argv.slice(2).filter((arg) => arg !== "--quick");
/** Go's tests often wait for git or a server, so more packages are run at once than there are cores. The linter runs vet. */
const goTest = ["test", "-vet=off", "-p", String(availableParallelism() + 1)];

/** The race detector is slow, so it gets the servers and what their calls share. It sees the other packages at work in those. */
const racedPackages = /\/internal\/(lsp|mcp|team\/server|store|repo|home)(\/|$)/;
/** Each of the console's files has a server and a browser of its own. */
const sideBySide = ["--fileParallelism", "--maxWorkers=2"];

function goPackages(): { raced: string[]; others: string[] } {
  const all = capture("go", ["list", "./server/..."]).trim().split("\n");
  return {
    raced: all.filter((name) => racedPackages.test(name)),
    others: all.filter((name) => !racedPackages.test(name)),
  };
}

/** A stage whose programs are missing is skipped, and in CI fails. */
function need(programs: Record<string, unknown>): void {
  const missing = Object.keys(programs).filter((name) => !programs[name]);
  if (missing.length === 0) return;
  const advice = `This stage needs ${missing.join(" and ")} on PATH.`;
  throw isCI ? new Advice(advice) : new Skipped(advice);
}

/** Several stages need the same build, and the first of them makes it. */
function onlyOnce(build: () => void): () => void {
  let isBuilt = false;
  return () => {
    if (!isBuilt) build();
    isBuilt = true;
  };
}

const buildProgram = onlyOnce(buildBinary);
const buildPackages = onlyOnce(() => run("tsx", ["scripts/package.ts", thisPlatform.name]));

/** Whatever fails in the background is reported by a stage. */
function inBackground(program: string, args: string[]): ChildProcess {
  const child = spawn(program, args, { cwd: root, stdio: "ignore" });
  process.on("exit", () => child.kill());
  return child;
}

/**
 * SQLite's C code keeps one core busy for minutes, so the stages' tools are installed meanwhile.
 * Nothing else builds until it is done, or it would miss the caches and compile SQLite too.
 */
async function prepare(names: string[]): Promise<void> {
  cacheCompiledC();
  const built = once(inBackground("go", ["build", "./server/..."]), "exit");
  for (const name of names) {
    for (const install of tools[name] ?? []) install();
  }
  await built;
  if (names.includes("go") && !isQuick) compileGoTestsWhenIdle();
}

let idleCompiler: ChildProcess | undefined;

/** The stages before Go's often leave a core idle. `go list -export` fills the build cache, and links nothing. */
function compileGoTestsWhenIdle(): void {
  const compile = ["go", "list", "-export", "-race", "-test", ...goPackages().raced];
  if (onPath("nice")) idleCompiler = inBackground("nice", ["-n", "19", ...compile]);
}

const tools: Record<string, (() => unknown)[]> = {
  lint: [golangciLint, actionlint],
  postgres: [() => postgresPrograms(isCI)],
  packages: [preCommit],
  console: [() => browser(isCI)],
  firefox: [() => firefoxBrowser(isCI)],
  editor: [codeServer, () => browser(isCI)],
};

/** The quickest come first, so that most failures show early. */
const stages: Record<string, () => void | Promise<void>> = {
  docs() {
    buildProgram();
    const pages = capture("git", ["ls-files", "README.md", "AGENTS.md", "docs/*.md", "extension/README.md"]).trim().split("\n");
    const scratch = new Scratch();
    try {
      run(binaryPath, ["check", ...pages], { env: { ...process.env, FRESHET_HOME: scratch.env.FRESHET_HOME } });
    } finally {
      scratch.remove();
    }
  },
  packages() {
    need({ "pre-commit 3.2 (or micromamba, to install it)": preCommit() });
    buildPackages();
    run("vitest", ["run", "--project", "package"]);
  },
  lint() {
    const unformatted = capture("gofmt", ["-l", "server"]);
    if (unformatted) throw new Advice(`Run gofmt -w on:\n${unformatted}`);
    run(golangciLint(), ["run"]);
    run("tsc", ["--noEmit"]);
    run("biome", ["ci", "--error-on-warnings"]);
    run(actionlint(), []);
  },
  clients() {
    buildProgram();
    run("vitest", ["run", "--project", "unit", "--project", "clients"]);
    run("tsx", ["scripts/crash.ts", "20"]);
  },
  console() {
    need({ "Chromium or Chrome": browser(isCI) });
    buildProgram();
    run("vitest", ["run", "--project", "console", ...sideBySide]);
  },
  firefox() {
    need({ Firefox: firefoxBrowser(isCI) });
    buildProgram();
    // These are the tests in which a browser may refill a form.
    run("vitest", ["run", "--project", "firefox", "--testNamePattern", "Back|reload|Cancel", ...sideBySide]);
  },
  async postgres() {
    need({ "PostgreSQL's initdb": postgresPrograms(isCI) });
    const postgres = await Postgres.create();
    try {
      // The longest come first, so that no core waits for them at the end.
      const suites = ["testkit/proof", "team/...", "store/..."].map((name) => `./server/internal/${name}`);
      const ofFilesAlone = ["-skip", "TestNoByteOutsideATarget"];
      run("go", [...goTest, ...ofFilesAlone, ...suites], { env: { ...process.env, FRESHET_TEST_POSTGRES: postgres.url } });
    } finally {
      await postgres.remove();
    }
    buildProgram();
    run("vitest", ["run", "--project", "postgres"]);
  },
  go() {
    idleCompiler?.kill();
    const { raced, others } = goPackages();
    run("go", [...goTest, ...others]);
    run("go", [...goTest, ...(isQuick ? [] : ["-race"]), ...raced]);
  },
  editor() {
    need({ "code-server (or micromamba, to install it)": codeServer(), "Chromium or Chrome": browser(isCI) });
    buildProgram();
    buildPackages();
    run("vitest", ["run", "--project", "editor"]);
  },
};

main(async () => {
  requireGo();
  const known = Object.keys(stages);
  const unknown = asked.find((name) => !known.includes(name));
  if (unknown) throw new Advice(`There is no stage "${unknown}". The stages are: ${known.join(", ")}.`);
  const usual = isQuick ? ["lint", "go"] : known;
  const names = asked.length > 0 ? asked : usual;
  await runStages([
    { name: "preparing", work: () => prepare(names) },
    ...Object.entries(stages).map(([name, work]) => ({
      name,
      work,
      leftOut: names.includes(name) ? undefined : "It was not asked for.",
    })),
  ]);
  if (isQuick) console.log("A quick run leaves out Go's race detector.");
});
