import * as vscode from "vscode";
import type { Refresh } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { fileOf, isSection, type SubjectRef } from "../sections/subjects";
import { showSection } from "../sections/tabs";
import { offer } from "../ui/commands";
import { describeMissing } from "../ui/labels";
import { type EntryAddress, entryUri, tabsOf, uriOfTab } from "./uris";

/** For what a click on a row opens. The next key is meant for the tree, and Delete must not reach the text. */
export const keepingFocus: vscode.TextDocumentShowOptions = { preserveFocus: true };

/** Opens an entry in a tab of its own, and a section in its file. A deleted section is in no file, so it gets a tab too. */
export async function openEntry(backend: Backend, ref: SubjectRef, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
  const { folder, id, refresh_id } = ref;
  if (ref.file) return showSection(backend, ref, options);
  if (isSection(ref) && refresh_id) {
    return openTask(backend, folder, await backend.call(folder, "getRefresh", { refresh_id }), options);
  }
  // A tab that was opened under an earlier title is still this entry's tab.
  const open = isSection(ref) ? undefined : uriOfTab(tabsOf(ref)[0]);
  if (open) {
    await vscode.window.showTextDocument(open, options);
    return;
  }
  const entry = await backend.call(folder, "getEntry", { id });
  const file = fileOf(entry);
  const isInFile = file !== undefined && !entry.archived;
  if (isInFile && !ref.isArchived) return showSection(backend, { folder, id, file, line: entry.line ?? 1 }, options);
  const address = isInFile ? await addressOfDeletion(backend, ref) : { folder, id };
  await vscode.window.showTextDocument(entryUri(address, entry.title), options);
}

/** A deleted section's id passes to its next namesake, so only a version tells the two apart. */
async function addressOfDeletion(backend: Backend, { folder, id }: SubjectRef): Promise<EntryAddress> {
  const { versions } = await backend.call(folder, "getHistory", { id, archived: true });
  const deletion = versions.find(({ archived }) => archived);
  return deletion ? { folder, id, version: deletion.version, archived: true } : { folder, id };
}

/** Opens what a task is about, or says that this checkout lacks it. */
export async function openTask(
  backend: Backend,
  folder: string,
  task: Refresh,
  options: vscode.TextDocumentShowOptions = {},
): Promise<void> {
  const ref = { folder, id: task.subject_id };
  if (task.missing) return offer(describeMissing(task));
  if (isSection(ref)) return showSection(backend, { ...ref, file: task.file ?? "", line: task.line ?? 1 }, options);
  await openEntry(backend, ref, options);
}
