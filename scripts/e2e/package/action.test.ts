import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { dist, packageName } from "../../lib/build";
import { thisPlatform } from "../../lib/platforms";
import { capture, onPath, root, version } from "../../lib/run";
import { person } from "../support/teams";

/** A pull request that moves a file which CLAUDE.md names, in a repository whose AGENTS.md was stale already. */
function pullRequest() {
  const { scratch, folder } = person();
  writeFileSync(path.join(folder, "CLAUDE.md"), "Invoices are in `src/billing/invoice.ts`.\n");
  scratch.git(folder, "add", "--all");
  scratch.git(folder, "commit", "--message", "Explain");
  scratch.git(folder, "checkout", "-b", "pull");
  scratch.git(folder, "mv", "src/billing/invoice.ts", "src/billing/bill.ts");
  scratch.git(folder, "commit", "--all", "--message", "Call it a bill");
  const clone = (name, ...flags) => {
    scratch.git(scratch.dir, "clone", ...flags, pathToFileURL(folder).href, name);
    return path.join(scratch.dir, name);
  };
  const [program, tools] = [path.join(scratch.dir, "program"), scratch.barePath()];
  mkdirSync(program);
  capture("tar", ["-xzf", path.join(dist, `${packageName(thisPlatform)}.tar.gz`)], { cwd: program });
  for (const name of ["mktemp", "rm", "node"]) symlinkSync(onPath(name) ?? name, path.join(tools, name));
  const summary = path.join(scratch.dir, "summary.md");
  const action = (cwd, variables) => {
    const env = {
      ...scratch.env,
      PATH: program + path.delimiter + tools,
      GITHUB_ACTION_PATH: root,
      GITHUB_STEP_SUMMARY: summary,
    };
    const script = path.join(root, "scripts", "action.sh");
    const { status, stdout, stderr } = spawnSync("bash", [script], { cwd, env: { ...env, ...variables }, encoding: "utf8" });
    return { status, said: stdout + stderr };
  };
  return { clone, action, summary, tools };
}

const failsWith = (pattern) => ({ status: 1, said: expect.stringMatching(pattern) });
const onlyItsOwnFinding = failsWith(/^::error file=CLAUDE.md,line=1,.*moved to src\/billing\/bill.ts.*Call it a bill.*\n$/);

test("the action checks the change that each event is about", () => {
  const { clone, action, summary } = pullRequest();
  const whole = clone("whole");
  expect(action(whole, { GITHUB_BASE_REF: "main" })).toEqual(onlyItsOwnFinding);
  expect(readFileSync(summary, "utf8")).toMatch(/### Stale\n\n- CLAUDE.md/);
  expect(action(whole, { FRESHET_QUEUE_BASE: "HEAD^" })).toEqual(onlyItsOwnFinding);
  for (const before of ["0".repeat(40), "f".repeat(40)]) {
    expect(action(whole, { FRESHET_SINCE: before, FRESHET_BEFORE: before, FRESHET_DEFAULT_BRANCH: "main" })).toEqual(
      onlyItsOwnFinding,
    );
  }
  expect(action(whole, { GITHUB_BASE_REF: "main", GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" })).toEqual(onlyItsOwnFinding);
  expect(action(whole, {})).toEqual(failsWith(/src\/auth.ts/));

  expect(action(whole, { GITHUB_BASE_REF: "nope" })).toEqual(failsWith(/^::error title=Freshet::origin\/nope is not/));
  expect(action(clone("shallow", "--depth=1"), {})).toEqual(failsWith(/This clone is shallow/));
  const target = { GITHUB_EVENT_NAME: "pull_request_target", GITHUB_BASE_REF: "main", FRESHET_PULL_HEAD: "origin/pull" };
  expect(action(whole, target)).toEqual(onlyItsOwnFinding);
  expect(action(clone("base", "--branch=main"), target)).toEqual(failsWith(/the checkout is the base branch/));
});

test("with no program on the PATH, the action installs its own version from outside the checkout", () => {
  const { clone, action, tools } = pullRequest();
  // This npm notes what it is asked for and where, and installs this build's tarballs instead.
  const tarballs = ["freshet-cli", `freshet-cli-${thisPlatform.target}`].map((name) => path.join(dist, `${name}-${version}.tgz`));
  const npm = `#!/bin/bash
echo "in $PWD: $*"
PATH=$REAL_PATH exec npm "\${@:1:$#-1}" --offline ${tarballs.map((file) => `'${file}'`).join(" ")}
`;
  writeFileSync(path.join(tools, "npm"), npm, { mode: 0o755 });
  const whole = clone("whole");
  const { status, said } = action(whole, { PATH: tools, REAL_PATH: process.env.PATH, GITHUB_BASE_REF: "main" });
  expect({ status, said }).toEqual(failsWith(/^::error file=CLAUDE.md/));
  expect(said).toContain(` freshet-cli@${version}\n`);
  expect(said).not.toContain(`in ${whole}`);
});
