import { buildBinary, buildVsix } from "./lib/build";
import { Advice, capture, main, run, step } from "./lib/run";
import { browser, codeServer, golangciLint, requireGo } from "./lib/tools";

const isCI = process.env.CI === "true";

const stages: Record<string, () => void | Promise<void>> = {
  lint() {
    const unformatted = capture("gofmt", ["-l", "server"]);
    if (unformatted) throw new Advice(`Run gofmt -w on:\n${unformatted}`);
    run(golangciLint(), ["run"]);
    run("tsc", ["--noEmit"]);
    run("biome", ["ci", "--error-on-warnings"]);
  },
  go() {
    run("go", ["test", "-race", "./..."]);
  },
  async clients() {
    buildBinary();
    run("vitest", ["run", "--project", "unit", "--project", "clients"]);
  },
  async editor() {
    const missing = [
      !codeServer() && "code-server (or micromamba, to install it)",
      !browser(isCI) && "Chromium or Chrome",
    ].filter(Boolean);
    if (missing.length > 0) {
      const advice = `The editor tests need ${missing.join(" and ")} on PATH.`;
      if (isCI) throw new Advice(advice);
      console.warn(`SKIPPED: ${advice}`);
      return;
    }
    buildBinary();
    await buildVsix();
    run("vitest", ["run", "--project", "editor"]);
  },
};

main(async () => {
  requireGo();
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(stages);
  for (const name of names) {
    const stage = stages[name];
    if (!stage) throw new Advice(`There is no stage "${name}". The stages are: ${Object.keys(stages).join(", ")}.`);
    step(name);
    await stage();
  }
});
