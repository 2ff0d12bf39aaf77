import { existsSync, readdirSync, readFileSync } from "node:fs";
import * as path from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import bundle from "../../l10n/bundle.l10n.tr.json";
import manifest from "../../package.json";
import english from "../../package.nls.json";
import turkish from "../../package.nls.tr.json";

const inExtension = (...names) => path.join(__dirname, "..", "..", ...names);
const matches = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]).sort();

function stringsInSource() {
  const strings = new Set();
  const visit = (node) => {
    // A message that is not a literal has no text here, and so fails the comparison.
    if (ts.isCallExpression(node) && /^(vscode\.l10n\.)?t$/.test(node.expression.getText())) strings.add(node.arguments[0].text);
    ts.forEachChild(node, visit);
  };
  const sources = readdirSync(inExtension("src"), { recursive: true }).filter((name) => name.endsWith(".ts"));
  for (const name of sources) {
    visit(ts.createSourceFile(name, readFileSync(inExtension("src", name), "utf8"), ts.ScriptTarget.Latest, true));
  }
  return [...strings].sort();
}

test("the Turkish bundle has every string of the source, with the same placeholders", () => {
  expect(Object.keys(bundle).sort()).toEqual(stringsInSource());
  for (const [source, translated] of Object.entries(bundle)) {
    expect(matches(translated, /(\{\d\})/g), source).toEqual(matches(source, /(\{\d\})/g));
  }
});

test("both languages have every string of the manifest, with the same links", () => {
  const used = [...new Set(matches(JSON.stringify(manifest), /"%([\w.]+)%"/g))];
  expect(Object.keys(english).sort()).toEqual(used);
  expect(Object.keys(turkish).sort()).toEqual(used);
  for (const key of used)
    expect(matches(turkish[key], /\((command:.*?)\)/g), key).toEqual(matches(english[key], /\((command:.*?)\)/g));
});

test("every picture that the manifest names is there", () => {
  const pictures = matches(JSON.stringify(manifest), /"(media\/.*?)"/g);
  expect(pictures.filter((picture) => !existsSync(inExtension(picture)))).toEqual([]);
});

test("the manual has every setting with its default, and every command of the palette", () => {
  const manual = readFileSync(inExtension("..", "docs", "editor.md"), "utf8");
  const { configuration, commands, menus } = manifest.contributes;
  const text = (key) => english[key.slice(1, -1)];
  const settings = Object.entries(configuration.properties).map(
    ([name, setting]) => `| \`${name}\` | \`${JSON.stringify(setting.default)}\` | ${text(setting.description)} |`,
  );
  expect(manual.split("\n").filter((line) => line.startsWith("| `freshet."))).toEqual(settings);
  const inPalette = commands.filter(
    ({ command }) => menus.commandPalette.find((item) => item.command === command).when !== "false",
  );
  expect(inPalette.map(({ title }) => text(title)).filter((title) => !manual.replace(/\s+/g, " ").includes(title))).toEqual([]);
});
