import { copyFileSync } from "node:fs";
import * as path from "node:path";
import { buildBinary, buildVsix } from "./lib/build";
import { main, root, run } from "./lib/run";

// The picture is the one that the story's test takes, so it always shows something that works.
main(async () => {
  buildBinary();
  await buildVsix();
  run("vitest", ["run", "--project", "editor", "story"]);
  copyFileSync(path.join(root, "test-results", "story-2-flagged.png"), path.join(root, "extension", "media", "flagged.png"));
});
