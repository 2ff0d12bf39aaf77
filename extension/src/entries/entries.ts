import * as path from "node:path";
import * as vscode from "vscode";
import type { CreateParams, Kind } from "../../../shared/protocol";
import { type Backend, codeOf } from "../backend/backend";
import { type Place, placeOf } from "../backend/places";
import type { SubjectRef } from "../sections/subjects";
import { type Commands, confirm, offer } from "../ui/commands";
import { askAndDo, askPath, askTitle, checkNotEmpty } from "../ui/prompts";
import { linkToLines, messageOf } from "../ui/text";
import { keepingFocus, openEntry } from "./opening";
import { chooseFolder, refOf, type Targets } from "./targets";

const { t } = vscode.l10n;

export function entryCommands(backend: Backend, targets: Targets): Commands {
  return {
    newMemory: (target) => newEntry(backend, "memory", target),
    newRule: (target) => newEntry(backend, "rule", target),
    newSkill: (target) => newEntry(backend, "skill", target),
    newMemoryFromSelection: () => newMemoryFromSelection(backend),
    openEntry: async (target) => {
      const ref = refOf(target) ?? (await targets.pickEntry("live"));
      if (ref) await openEntry(backend, ref);
    },
    openRow: (ref) => openEntry(backend, ref as SubjectRef, keepingFocus),
  };
}

/** Asks for an entry, at the place of the row or Explorer item that it was invoked on. `ending` is added to its text. */
async function newEntry(backend: Backend, kind: Kind, target: unknown, ending = ""): Promise<void> {
  const place = target instanceof vscode.Uri ? await placeOf(backend, target) : (target as Partial<Place> | undefined);
  const folder = place?.folder ?? (await chooseFolder(backend));
  if (!folder) return;
  const heading = { memory: t("New Memory"), rule: t("New Rule"), skill: t("New Skill") }[kind];
  const title = await askTitle(`${heading} (1/3)`);
  if (title === undefined) return;
  const nodePath = await askPath(backend, folder, `${heading} (2/3)`, place?.path ?? (await folderOfActiveFile(backend, folder)));
  if (nodePath === undefined) return;
  const prompt = t("What should an assistant know? You can write more in the tab that opens.");
  const scope = { node_path: nodePath, globs: [], related_paths: [] };
  const id = await askAndDo({ title: `${heading} (3/3)`, prompt, check: checkNotEmpty }, (content) =>
    create(backend, folder, { kind, title, content: content + ending, activation: "auto", ...scope }),
  );
  if (id) await openEntry(backend, { folder, id });
}

/** The memory links to the lines. Pasted code would go stale with nothing to notice it. */
async function newMemoryFromSelection(backend: Backend): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const place = await placeOf(backend, editor?.document.uri);
  if (!editor || !place) return offer(t("Select some code in a file of this window first."));
  const { start, end } = editor.selection;
  const last = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  await newEntry(backend, "memory", place, `\n\nSee ${linkToLines(place.path, start.line + 1, last)}.\n`);
}

async function create(backend: Backend, folder: string, params: CreateParams): Promise<string | undefined> {
  try {
    return (await backend.call(folder, "createEntry", params)).id;
  } catch (error) {
    if (codeOf(error) !== "duplicate") throw error;
    const wanted = await confirm(t("That title is already used at this path."), messageOf(error), t("Create Anyway"));
    return wanted ? create(backend, folder, { ...params, allow_duplicate: true }) : undefined;
  }
}

async function folderOfActiveFile(backend: Backend, folder: string): Promise<string> {
  const active = await placeOf(backend, vscode.window.activeTextEditor?.document.uri);
  return active?.folder === folder ? path.posix.dirname(active.path) : (await backend.call(folder, "describeFolder", {})).path;
}
