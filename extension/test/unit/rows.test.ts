import { expect, test, vi } from "vitest";
import { LoadedRows } from "../../src/views/rows";

const problemRow = (error) => ({ item: { label: error.message } });

/** A tree of one group, whose own row does not show what is in it. */
function group(...labels) {
  const children = vi.fn(async () => labels.map((label) => ({ item: { id: label, label } })));
  return { children, rows: new LoadedRows(async () => [{ item: { id: "group" }, children }], problemRow) };
}

test("a walk down the tree and the view share one fetch of each list", async () => {
  const { children, rows } = group("a", "b");
  const [parent] = await rows.childrenOf();
  const [shown, found] = await Promise.all([rows.childrenOf(parent), rows.deepest(({ item }) => item.id !== "a")]);
  expect(found).toBe(shown[1]);
  expect(children).toHaveBeenCalledTimes(1);
});

test("a row of an earlier load opens to its present children", async () => {
  const [parent] = await group("old").rows.childrenOf();
  expect(await group("new").rows.childrenOf(parent)).toMatchObject([{ item: { label: "new" } }]);
});

test("a row that has moved under another has its children there, after it was looked for in its old place", async () => {
  const before = group("a").rows;
  const after = new LoadedRows(async () => [{ item: { id: "outer" }, children: () => before.childrenOf() }], problemRow);
  const [old] = await before.childrenOf();
  expect(await after.childrenOf(old)).toEqual([]);
  expect(await after.deepest(() => true)).toMatchObject({ item: { label: "a" } });
});

test("two loads match unless they differ under a parent that is shown", async () => {
  const { rows } = group("a");
  const [parent] = await rows.childrenOf();
  expect(await rows.matches(group("a").rows, [undefined, parent])).toBe(true);
  expect(await rows.matches(group("b").rows, [undefined])).toBe(true);
  expect(await rows.matches(group("b").rows, [undefined, parent])).toBe(false);
});

test("a failure is a row, and not an empty list", async () => {
  const rows = new LoadedRows(() => Promise.reject(new Error("No answer")), problemRow);
  expect(await rows.childrenOf()).toEqual([{ item: { label: "No answer" } }]);
});
