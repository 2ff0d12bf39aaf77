import { copyFileSync, renameSync } from "node:fs";
import { cpus, loadavg, totalmem } from "node:os";
import { benchAudit } from "./bench/audit";
import { benchCheck } from "./bench/check";
import { benchContext } from "./bench/context";
import { benchEditor } from "./bench/editor";
import { benchGuards } from "./bench/guards";
import { benchLimits } from "./bench/limits";
import { benchMember } from "./bench/member";
import { benchScale } from "./bench/scale";
import { benchSections } from "./bench/sections";
import { Verdicts } from "./bench/targets";
import { benchTeam } from "./bench/team";
import { benchTurn } from "./bench/turn";
import { binaryPath, buildBinary } from "./lib/build";
import { Advice, main, run } from "./lib/run";
import { Scratch } from "./lib/scratch";

const [chosen, ...args] = process.argv.slice(2);
const verdicts = new Verdicts();

const benchmarks: Record<string, (scratch: Scratch) => Promise<void>> = {
  scale: (scratch) => benchScale(scratch, verdicts),
  team: (scratch) => benchTeam(scratch, verdicts, args.map(Number)),
  limits: (scratch) => benchLimits(scratch, verdicts),
  member: (scratch) => benchMember(scratch, verdicts),
  context: benchContext,
  sections: (scratch) => benchSections(scratch, verdicts, args),
  guards: (scratch) => benchGuards(scratch, verdicts, args),
  turn: (scratch) => benchTurn(scratch, verdicts),
  audit: (scratch) => benchAudit(scratch, verdicts),
  editor: benchEditor,
  check: (scratch) => benchCheck(scratch, verdicts, args),
  go: async () => void run("go", ["test", "-run=^$", "-bench=.", "./server/..."]),
};

main(async () => {
  const names = chosen ? [chosen] : ["scale", "team"];
  if (names.some((name) => !benchmarks[name])) {
    throw new Advice(
      "Usage: npm run bench [-- scale | team [RATE...] | limits | member | context | guards [CLONE FOLDER] | editor | " +
        "sections CLONE FILE | check CLONE... | turn | audit | go]",
    );
  }
  buildBinary();
  // Linux may map all of a file that a linker has just written, and count it as memory in use. Users run a copy.
  copyFileSync(binaryPath, `${binaryPath}.copy`);
  renameSync(`${binaryPath}.copy`, binaryPath);
  console.log(`${cpus().length} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${process.platform}`);
  for (const name of names) {
    console.log(`\n${name}, starting at a load average of ${loadavg()[0]?.toFixed(1)}\n`);
    const scratch = new Scratch();
    await benchmarks[name]?.(scratch).finally(() => scratch.remove());
  }
  verdicts.failIfMissed();
});
