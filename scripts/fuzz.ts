import { capture, main, run, step } from "./lib/run";

// Go fuzzes one target at a time. A failing input is saved under testdata/fuzz, where it becomes a test.
main(async () => {
  const time = process.argv[2] ?? "1m";
  const listed = capture("go", ["test", "-list", "^Fuzz", "./server/..."]);
  for (const [, targets = "", inPackage = ""] of listed.matchAll(/((?:^Fuzz\w+\n)+)ok\s+(\S+)/gm)) {
    for (const target of targets.trim().split("\n")) {
      step(target);
      run("go", ["test", "-run", "^$", "-fuzz", `^${target}$`, "-fuzztime", time, "-fuzzminimizetime", "2s", inPackage]);
    }
  }
});
