import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import * as path from "node:path";
import { expect, test } from "vitest";
import { dist, packageName } from "../../lib/build";
import { thisPlatform } from "../../lib/platforms";
import { capture, version } from "../../lib/run";
import { person } from "../support/teams";

// The editor tests show the same of the VSIX.
test("the archive matches its checksum, and works in an empty home with no Go or Node", () => {
  const { scratch, folder } = person();
  const name = `${packageName(thisPlatform)}.tar.gz`;
  const sum = createHash("sha256")
    .update(readFileSync(path.join(dist, name)))
    .digest("hex");
  expect(readFileSync(path.join(dist, "SHA256SUMS"), "utf8")).toContain(`${sum}  ${name}\n`);
  capture("tar", ["-xzf", path.join(dist, name)], { cwd: scratch.dir });
  const env = { HOME: scratch.home, PATH: scratch.barePath() };
  const freshet = (...args) => capture(path.join(scratch.dir, "freshet"), args, { cwd: folder, env });
  expect(freshet("--version")).toBe(`freshet ${version}\n`);
  freshet("add", "rule", "--title", "Money", "--content", "Never use floats.");
  const context = freshet("context", "src/app.ts");
  expect(context).toContain("Never use floats.");
  expect(context).toContain("moved to src/auth/session.ts");
  expect(readFileSync(path.join(scratch.dir, "NOTICES.txt"), "utf8")).toMatch(/== github.com\/spf13\/cobra ==\s+Apache License/);
});
