import { expect, onTestFinished, test, vi } from "vitest";
import { Rechecks } from "../../src/views/rechecks";

test.each([
  [0, 0],
  [2, 2],
  [Number.POSITIVE_INFINITY, 5],
])("a list that is unchecked %d times is loaded again %d times", (timesUnchecked, expected) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let reloads = 0;
  const load = () => {
    rechecks.note("slow", reloads >= timesUnchecked);
    rechecks.note("quick", true);
  };
  const rechecks = new Rechecks(() => {
    reloads += 1;
    load();
  });
  load();
  vi.runAllTimers();
  expect(reloads).toBe(expected);
});
