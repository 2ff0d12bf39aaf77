import { expect, test } from "vitest";
import { fileName, inert, messageOf, oneLine, relativeTime, wrap } from "../../src/ui/text";

test("advice names the palette's command where there is one", () => {
  expect(messageOf(new Error("Run `freshet team leave` first."))).toBe('Run "Freshet: Leave the Team" first.');
  expect(messageOf(new Error("Use `freshet team join --allow-http`."))).toBe("Use `freshet team join --allow-http`.");
});

test("links and icons are defused, and read the same", () => {
  const bait = "[x](command:evil) $(trash)";
  expect(inert(bait)).not.toMatch(/\]\(|\$\(/);
  expect(inert(bait).replaceAll("\u200b", "")).toBe(bait);
});

test("a line is cut between characters, not inside one", () => {
  expect(oneLine("a\n\tb")).toBe("a b");
  expect(oneLine("😀😀😀😀", 3)).toBe("😀😀…");
});

test.each([
  ["2026-06-01T11:59:30Z", "now"],
  ["2026-06-01T11:55:00Z", "5 minutes ago"],
  ["2026-06-01T12:29:30Z", "in 29 minutes"],
  ["2026-05-31T11:00:00Z", "yesterday"],
])("%s is %s", (time, expected) => {
  expect(relativeTime(time, "en", Date.parse("2026-06-01T12:00:00Z"))).toBe(expected);
});

test.each([
  ["Build/Test: `all`?", "Build Test all"],
  ["AGENTS.md", "AGENTS"],
  ["///", "Entry"],
])("the tab of %s is named %s", (title, expected) => {
  expect(fileName(title)).toBe(expected);
});

test("a reason is wrapped between its words, and cut only after the last line", () => {
  expect(wrap("one two three four", 9, 3)).toEqual(["one two", "three", "four"]);
  expect(wrap("a/very/long/path moved", 9, 3)).toEqual(["a/very/lo", "ng/path", "moved"]);
  expect(wrap("one two three four five", 9, 2)).toEqual(["one two", "three fo…"]);
});
