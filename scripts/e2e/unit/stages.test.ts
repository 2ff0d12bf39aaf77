import { afterEach, expect, test, vi } from "vitest";
import { runStages, Skipped } from "../../lib/stages";

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

test("a run stops at a failure, and its summary has what became of every stage", async () => {
  vi.useFakeTimers();
  const log = vi.spyOn(console, "log");
  const unreached = vi.fn();
  const taking = (seconds: number, error?: Error) => () => {
    vi.advanceTimersByTime(seconds * 1000);
    if (error) throw error;
  };
  const run = runStages([
    { name: "docs", work: taking(3) },
    { name: "lint", work: unreached, leftOut: "It was not asked for." },
    { name: "postgres", work: taking(0, new Skipped("It needs initdb.")) },
    { name: "go", work: taking(120, new Error("A test failed")) },
    { name: "editor", work: unreached },
  ]);
  await expect(run).rejects.toThrow("A test failed");
  expect(unreached).not.toHaveBeenCalled();
  expect(log.mock.calls.flat().slice(-6)).toEqual([
    "docs       passed      3 s",
    "lint       not run  It was not asked for.",
    "postgres   SKIPPED  It needs initdb.",
    "go         FAILED    120 s",
    "editor     not run  An earlier stage failed.",
    "in all               123 s",
  ]);
});
