import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { dist } from "../../lib/build";
import { thisPlatform } from "../../lib/platforms";
import { capture, root, version } from "../../lib/run";
import { preCommit } from "../../lib/tools";
import { npmName } from "../../npm/packages";
import { person } from "../support/teams";

function attempt(program, args, cwd, env) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: "utf8" });
  return { status, said: stdout + stderr };
}

/** Installs some of the tarballs, with no registry, and returns an environment that has their command. */
function install(scratch, ...names) {
  const prefix = path.join(scratch.dir, "installed");
  const tarballs = names.map((name) => path.join(dist, `${name}-${version}.tgz`));
  capture("npm", ["install", "--offline", "--no-audit", "--prefix", prefix, ...tarballs], { cwd: scratch.dir, env: scratch.env });
  return { prefix, env: { ...scratch.env, PATH: path.join(prefix, "node_modules", ".bin") + path.delimiter + scratch.env.PATH } };
}

const both = [npmName, `${npmName}-${thisPlatform.target}`];

test("npx runs a check from the tarballs, and passes on its exit code", () => {
  const { scratch, folder } = person();
  const { prefix } = install(scratch, ...both);
  const npx = (...args) => attempt("npx", ["--offline", npmName, "-C", folder, ...args], prefix, scratch.env);
  expect(npx("check")).toEqual({ status: 1, said: expect.stringContaining("moved to src/auth/session.ts") });
  expect(npx("check", "--since", "HEAD")).toEqual({ status: 0, said: expect.stringContaining("Found nothing stale") });
  mkdirSync(path.join(scratch.env.HOME, ".claude"));
  npx("connect", "claude", "--project");
  expect(npx("doctor").said).toContain("Put freshet on your PATH");
  for (const name of both) {
    expect(JSON.parse(readFileSync(path.join(prefix, "node_modules", name, "package.json"), "utf8")).scripts).toBeUndefined();
  }
});

test("the launcher names the package that it lacks", () => {
  const { scratch, folder } = person();
  const { env } = install(scratch, npmName);
  expect(attempt("freshet", ["check"], folder, env)).toEqual({
    status: 1,
    said: expect.stringContaining(`${both[1]} is not installed`),
  });
});

test.each(["freshet", "freshet-system"])(
  "pre-commit's hook %s stops a commit that makes a line stale",
  (id) => {
    const { scratch, folder } = person();
    // With Go's own caches, the build from source does not compile SQLite again.
    const go = JSON.parse(capture("go", ["env", "-json", "GOCACHE", "GOMODCACHE", "GOPROXY", "GOFLAGS"]));
    const env = id === "freshet" ? { ...scratch.env, ...go } : install(scratch, ...both).env;
    const repo = { repo: pathToFileURL(root).href, rev: capture("git", ["rev-parse", "HEAD"]).trim(), hooks: [{ id }] };
    writeFileSync(path.join(folder, ".pre-commit-config.yaml"), JSON.stringify({ repos: [repo] }));
    capture(preCommit() ?? "pre-commit", ["install"], { cwd: folder, env });
    const commit = () => {
      scratch.git(folder, "add", "--all");
      return attempt("git", ["commit", "--message", "Change"], folder, env);
    };
    expect(commit()).toEqual({ status: 0, said: expect.stringContaining("Found nothing stale") });
    writeFileSync(path.join(folder, "CLAUDE.md"), "Invoices are in `src/billing/invoice.ts`.\n");
    expect(commit().status).toBe(0);
    rmSync(path.join(folder, "src/billing/invoice.ts"));
    expect(commit()).toEqual({ status: 1, said: expect.stringContaining("src/billing/invoice.ts was deleted") });
  },
  600_000,
);
