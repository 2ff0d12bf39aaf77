import { copyFileSync, renameSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { benchCheck } from "./bench/check";
import { benchContext } from "./bench/context";
import { benchEditor } from "./bench/editor";
import { benchScale } from "./bench/scale";
import { benchTeam } from "./bench/team";
import { binaryPath, buildBinary } from "./lib/build";
import { Advice, main } from "./lib/run";
import { Scratch } from "./lib/scratch";

const benchmarks: Record<string, (scratch: Scratch, args: string[]) => Promise<void>> = {
  scale: benchScale,
  context: benchContext,
  editor: benchEditor,
  team: benchTeam,
  check: benchCheck,
};

main(async () => {
  const [name = "scale", ...args] = process.argv.slice(2);
  const benchmark = benchmarks[name];
  if (!benchmark) throw new Advice("Usage: npm run bench -- scale | context | editor | team [RATE...] | check REPOSITORY...");
  buildBinary();
  // Linux may map all of a file that a linker has just written, and count it as memory in use. Users run a copy.
  copyFileSync(binaryPath, `${binaryPath}.copy`);
  renameSync(`${binaryPath}.copy`, binaryPath);
  console.log(`${cpus().length} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${process.platform}\n`);
  const scratch = new Scratch();
  await benchmark(scratch, args).finally(() => scratch.remove());
});
