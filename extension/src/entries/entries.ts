import * as path from "node:path";
import * as vscode from "vscode";
import type { CreateParams, Kind, WriteResult } from "../../../shared/protocol";
import { type Backend, codeOf } from "../backend/backend";
import { type Place, placeOf } from "../backend/places";
import { fileOf, refTo, type SubjectRef } from "../sections/subjects";
import { type Commands, confirm, offer } from "../ui/commands";
import { named, storeName } from "../ui/labels";
import { askAndDo, askPath, askTitle, checkNotEmpty } from "../ui/prompts";
import { linkToLines, messageOf, oneLine } from "../ui/text";
import type { NewKnowledgeDestination } from "./destinations";
import { keepingFocus, openEntry } from "./opening";
import { chooseFolder, refOf, type Targets } from "./targets";
import { offerUndoOfPlacing } from "./undo";
import { closeClean, tabsOf } from "./uris";

const { t } = vscode.l10n;

export function entryCommands(backend: Backend, targets: Targets, destination: NewKnowledgeDestination): Commands {
  return {
    newMemory: (target) => newEntry(backend, destination, "memory", target),
    newRule: (target) => newEntry(backend, destination, "rule", target),
    newSkill: (target) => newEntry(backend, destination, "skill", target),
    newMemoryFromSelection: () => newMemoryFromSelection(backend, destination),
    openEntry: async (target) => {
      const ref = refOf(target) ?? (await targets.pickEntry("live"));
      if (ref) await openEntry(backend, ref);
    },
    openRow: (ref) => openEntry(backend, ref as SubjectRef, keepingFocus),
  };
}

/** Asks for an entry or a section, at the place of the row or Explorer item that it was invoked on. `ending` is added to its text. */
async function newEntry(
  backend: Backend,
  destination: NewKnowledgeDestination,
  kind: Kind,
  target: unknown,
  ending = "",
): Promise<void> {
  const place = target instanceof vscode.Uri ? await placeOf(backend, target) : (target as Partial<Place> | undefined);
  const folder = place?.folder ?? (await chooseFolder(backend));
  if (!folder) return;
  const heading = { memory: t("New Memory"), rule: t("New Rule"), skill: t("New Skill") }[kind];
  const title = await askTitle(`${heading} (1/3)`);
  if (title === undefined) return;
  const nodePath = await askPath(backend, folder, `${heading} (2/3)`, place?.path ?? (await folderOfActiveFile(backend, folder)));
  if (nodePath === undefined) return;
  const text = { kind, title, node_path: nodePath, globs: [] };
  const chosen = await destination.choose(folder, text, heading);
  if (!chosen) return;
  const file = chosen.destination === "store" ? undefined : chosen.destination;
  const prompt = t("What should an assistant know? You can write more in the tab that opens.");
  const question = { title: `${t("{0} in {1}", heading, chosen.label)} (3/3)`, prompt, check: checkNotEmpty };
  const made = await askAndDo(question, (content) =>
    create(backend, folder, { ...text, content: content + ending, related_paths: [], activation: "auto", file }),
  );
  if (made) await showNew(backend, folder, made);
}

async function showNew(backend: Backend, folder: string, made: WriteResult): Promise<void> {
  const file = fileOf(made);
  await openEntry(backend, refTo(folder, { ...made, file }));
  const message = t("Added {0} to {1}.", named([made]), file ? oneLine(file) : storeName());
  const undo = async (): Promise<void> => {
    const deleting = backend.call(folder, "deleteEntries", { ids: [made.id], expected_version_id: made.version_id });
    await deleting.catch(explainEdited);
    await closeClean(tabsOf({ folder, id: made.id }));
  };
  await offerUndoOfPlacing(backend, folder, message, { ...made, texts: [made] }, undo);
}

function explainEdited(error: unknown): never {
  throw codeOf(error) === "conflict" ? new Error(t("It has been edited since, so it was kept. Delete Entry removes it.")) : error;
}

/** The memory links to the lines. Pasted code would go stale with nothing to notice it. */
async function newMemoryFromSelection(backend: Backend, destination: NewKnowledgeDestination): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const place = await placeOf(backend, editor?.document.uri);
  if (!editor || !place) return offer(t("Select some code in a file of this window first."));
  const { start, end } = editor.selection;
  const last = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  await newEntry(backend, destination, "memory", place, `\n\nSee ${linkToLines(place.path, start.line + 1, last)}.\n`);
}

async function create(backend: Backend, folder: string, params: CreateParams): Promise<WriteResult | undefined> {
  try {
    return await backend.call(folder, "createEntry", params);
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
