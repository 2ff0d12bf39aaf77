import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import * as path from "node:path";
import spawn from "cross-spawn";
import { binaryPath, buildBinary } from "./lib/build";
import { thisPlatform } from "./lib/platforms";
import { Postgres, postgresPrograms } from "./lib/postgres";
import { Advice, capture, main, root, run, step } from "./lib/run";
import { Scratch } from "./lib/scratch";
import { actionlint, browser, codeServer, golangciLint, requireGo } from "./lib/tools";

const isCI = process.env.CI === "true";

/** A stage whose programs are missing is skipped with a notice, and in CI fails. */
function lacks(programs: Record<string, unknown>): boolean {
  const missing = Object.keys(programs).filter((name) => !programs[name]);
  if (missing.length === 0) return false;
  const advice = `This stage needs ${missing.join(" and ")} on PATH.`;
  if (isCI) throw new Advice(advice);
  console.warn(`SKIPPED: ${advice}`);
  return true;
}

/** VS Code redraws and drops toasts on its own timers, so a file that fails gets one more run, in a new editor, and is named. */
function runEditorTests(): void {
  const report = path.join(root, "test-results", "editor.json");
  rmSync(report, { force: true });
  try {
    run("vitest", ["run", "--project", "editor", "--reporter=default", "--reporter=json", `--outputFile=${report}`]);
  } catch (error) {
    const { testResults }: { testResults: { name: string; status: string }[] } = JSON.parse(readFileSync(report, "utf8"));
    const failed = testResults.filter(({ status }) => status === "failed").map(({ name }) => name);
    if (failed.length === 0 || failed.length > 2) throw error;
    run("vitest", ["run", "--project", "editor", ...failed]);
    console.warn(`FLAKY: passed only on a second run: ${failed.join(", ")}`);
  }
}

/** The race detector needs a SQLite of its own, which keeps one core busy for minutes, so earlier stages run meanwhile. */
function startRaceBuild(): Promise<unknown> {
  // Whatever fails here is reported by the tests.
  const build = spawn("go", ["build", "-race", "./server/internal/store"], { cwd: root, stdio: "ignore" });
  process.on("exit", () => build.kill());
  return once(build, "exit");
}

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
  go() {
    run("go", ["test", "-race", "./..."]);
  },
  async clients() {
    buildBinary();
    run("vitest", ["run", "--project", "unit", "--project", "clients"]);
    run("tsx", ["scripts/crash.ts", "20"]);
  },
  async postgres() {
    if (lacks({ "PostgreSQL's initdb": postgresPrograms(isCI) })) return;
    const postgres = await Postgres.create();
    try {
      const suites = ["store", "service", "team/...", "proof"].map((name) => `./server/internal/${name}`);
      run("go", ["test", ...suites], { env: { ...process.env, FRESHET_TEST_POSTGRES: postgres.url } });
    } finally {
      await postgres.remove();
    }
    buildBinary();
    run("vitest", ["run", "--project", "postgres"]);
  },
  async editor() {
    if (lacks({ "code-server (or micromamba, to install it)": codeServer(), "Chromium or Chrome": browser(isCI) })) return;
    buildBinary();
    run("tsx", ["scripts/package.ts", thisPlatform.name]);
    run("vitest", ["run", "--project", "package", "--project", "console"]);
    runEditorTests();
  },
};

main(async () => {
  requireGo();
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(stages);
  const raceBuild = names.includes("go") && startRaceBuild();
  for (const name of names) {
    const stage = stages[name];
    if (!stage) throw new Advice(`There is no stage "${name}". The stages are: ${Object.keys(stages).join(", ")}.`);
    step(name);
    if (name === "go") await raceBuild;
    await stage();
  }
});
