import { readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { afterAll, expect, test } from "vitest";
import { binaryPath } from "../../lib/build";
import { capture, root } from "../../lib/run";
import { Scratch } from "../../lib/scratch";
import { neovim } from "../../lib/tools";

const scratch = new Scratch();
afterAll(() => scratch.remove());

test("Neovim, set up as the manual says, underlines, flags, fixes, closes a task and follows a rename", ({ skip }) => {
  const program = neovim() ?? skip("This needs micromamba, mamba or conda, to install Neovim.");
  const folder = scratch.demo("neovim", { "AGENTS.md": "## Sessions\n\n🌊 Sign-in lives in `src/auth.ts`.\n" });
  const manual = readFileSync(path.join(root, "docs", "other-editors.md"), "utf8");
  const init = path.join(scratch.dir, "init.lua");
  writeFileSync(init, manual.match(/```lua\n(.*?)```/s)?.[1] ?? "");
  const env = { ...scratch.env, PATH: path.dirname(binaryPath) + path.delimiter + scratch.barePath() };
  const script = path.join(root, "scripts", "e2e", "support", "neovim.lua");

  const seen = JSON.parse(capture(program, ["--headless", "-n", "-u", init, "-S", script], { cwd: folder, env }));
  expect(seen).toEqual({
    message: expect.stringContaining("src/auth.ts moved to src/auth/session.ts"),
    underlined: "src/auth.ts",
    actionsOfAnotherKind: 0,
    actions: ["Use the new path src/auth/session.ts", "Flag for repair", "Still true: dismiss this finding"],
    fixed: "🌊 Sign-in lives in `src/auth/session.ts`.",
    question: expect.stringContaining("Update the old path of auth in AGENTS.md"),
    renamed: "🌊 Sign-in lives in `src/login/session.ts`.",
    exit: [0, 0],
  });
  expect(scratch.freshet(folder, "refresh", "list", "--status", "applied")).toMatchObject({ total: 1 });
});
