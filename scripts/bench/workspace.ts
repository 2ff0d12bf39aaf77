import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { capture } from "../lib/run";
import type { Scratch } from "../lib/scratch";

const vocabularySize = 20_000;
const entriesPerPath = 5;

/** An invented word that no stemmer shortens. Lower ranks are commoner. */
export function word(rank: number): string {
  const letters = [...rank.toString(12).padStart(4, "0")].map((digit) => "bdfgkmnprtvz"[Number.parseInt(digit, 12)]);
  return `${letters.join("o")}ok`;
}

/** The folder of the nth group of entries: four levels deep. */
export function folderOf(group: number): string {
  return `p${Math.floor(group / 400)}/m${Math.floor(group / 20) % 20}/d${group % 20}/src`;
}

/** Words whose frequencies fall off as a language's do, the same on every run. */
export function prose(): (words: number) => string {
  let state = 1;
  const next = (): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  return (words) => Array.from({ length: words }, () => word(Math.floor(vocabularySize ** next()))).join(" ");
}

export interface Workspace {
  folder: string;
  /** The entries, as JSON Lines that have not been imported. */
  file: string;
  /** How many folders have entries. */
  groups: number;
}

/**
 * Makes a repository, and entries of about 600 bytes, five to a path and some at the root. Each names a file in
 * its folder, and in every tenth folder that file has since been renamed, so that there are warnings to work out.
 */
export function makeRepository(scratch: Scratch, entries: number, atRoot = entriesPerPath): Workspace {
  const folder = scratch.demo(`workspace-${entries}-${atRoot}`);
  const groups = (entries - atRoot) / entriesPerPath;
  const words = prose();
  const git = (...args: string[]): string => capture("git", args, { cwd: folder, env: scratch.env });
  const lines: string[] = [];
  for (let group = 0; group < entries / entriesPerPath; group++) {
    const file = `${folderOf(group)}/main.ts`;
    mkdirSync(path.join(folder, folderOf(group)), { recursive: true });
    writeFileSync(path.join(folder, file), `export const group = ${group};\n`);
    for (let i = 0; i < entriesPerPath; i++) {
      const kind = ["rule", "memory", "memory", "memory", "skill"][i];
      const content = `See \`${file}\`. everywhere ${words(55)}.`;
      lines.push(JSON.stringify({ kind, title: words(3), content, node_path: group >= groups ? "/" : folderOf(group) }));
    }
  }
  git("add", ".");
  git("-c", "gc.auto=0", "commit", "--quiet", "-m", "Add");
  for (let group = 0; group < groups; group += 10) {
    renameSync(path.join(folder, folderOf(group), "main.ts"), path.join(folder, folderOf(group), "index.ts"));
  }
  git("add", ".");
  git("-c", "gc.auto=0", "commit", "--quiet", "-m", "Rename");
  git("gc", "--quiet");

  const file = `${folder}.jsonl`;
  writeFileSync(file, lines.join("\n"));
  return { folder, file, groups };
}

/** The same with its entries imported, and the history read. */
export function makeWorkspace(scratch: Scratch, entries: number, atRoot?: number): Workspace {
  const workspace = makeRepository(scratch, entries, atRoot);
  scratch.freshet(workspace.folder, "import", workspace.file);
  scratch.freshet(workspace.folder, "context", folderOf(0));
  return workspace;
}

/** A file in the nth run's folder. A stride that is prime to ten visits stale and sound folders in their true proportion. */
export function fileOf({ groups }: Workspace, run: number): string {
  return `${folderOf((run * 37) % groups)}/main.ts`;
}
