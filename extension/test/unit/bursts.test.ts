import { expect, test, vi } from "vitest";
import { Burst, outcomesOf } from "../../src/entries/bursts";

test("a burst ends when it is quiet, or has gone on too long", () => {
  vi.useFakeTimers();
  const ended = [];
  const burst = new Burst(100, 250, (items) => ended.push(items));
  for (const item of [1, 2, 3, 4, 5]) {
    burst.add(item);
    vi.advanceTimersByTime(90);
  }
  vi.runAllTimers();
  vi.useRealTimers();
  expect(ended).toEqual([
    [1, 2, 3],
    [4, 5],
  ]);
});

test("an entry's changes are summed up", () => {
  const changes = [
    "a 2 edit",
    "b 1 create",
    "a 3 edit",
    "b 2 edit",
    "c 1 create",
    "c 2 delete",
    "d 4 edit",
    "d 5 delete",
    "e 0 task",
  ]
    .map((line) => line.split(" "))
    .map(([id, version, action], cursor) => ({ id, cursor, version: Number(version), action }));
  const outcomes = outcomesOf(changes).map(({ id, before, after, action }) => `${id} ${before}-${after} ${action}`);
  expect(outcomes).toEqual(["a 1-3 edited", "b 0-2 added", "d 3-5 deleted"]);
});

test("Undo spans all of an entry's changes, in whatever order they joined the burst", () => {
  const changes = [3, 2].map((version) => ({ id: "a", cursor: version, version, action: "edit" }));
  expect(outcomesOf(changes)).toMatchObject([{ before: 1, after: 3 }]);
});
