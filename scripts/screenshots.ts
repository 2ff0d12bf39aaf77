import { copyFileSync } from "node:fs";
import * as path from "node:path";
import { buildBinary, buildVsix } from "./lib/build";
import { main, root, run } from "./lib/run";

// All the pictures are left in test-results. These are the ones that the manual and the walkthrough show.
const shown = ["sections", "check", "flagged", "review"].flatMap((name) => [`${name}-dark.png`, `${name}-light.png`]);

main(async () => {
  buildBinary();
  await buildVsix();
  run("vitest", ["run", "--project", "pictures"]);
  for (const name of shown) copyFileSync(path.join(root, "test-results", name), path.join(root, "extension", "media", name));
  copyFileSync(path.join(root, "test-results", "findings-light.png"), path.join(root, "docs", "findings.png"));
  copyFileSync(path.join(root, "test-results", "verified-light.png"), path.join(root, "docs", "verified.png"));
  copyFileSync(path.join(root, "test-results", "console-tasks-light.png"), path.join(root, "docs", "console.png"));
  copyFileSync(path.join(root, "test-results", "console-files-task-light.png"), path.join(root, "docs", "console-task.png"));
});
