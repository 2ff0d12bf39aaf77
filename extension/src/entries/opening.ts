import * as vscode from "vscode";
import type { Refresh } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { fileOf, isSection, type SubjectRef } from "../sections/subjects";
import { showSection } from "../sections/tabs";
import { offer } from "../ui/commands";
import { describeMissing } from "../ui/labels";
import { entryUri, tabsOf, uriOfTab } from "./uris";

/** Opens an entry in a tab of its own, and a section in its file. A deleted section is in no file, so it gets a tab too. */
export async function openEntry(backend: Backend, ref: SubjectRef): Promise<void> {
  const { folder, id, refresh_id } = ref;
  if (ref.file) return showSection(backend, ref);
  if (isSection(ref) && refresh_id) return openTask(backend, folder, await backend.call(folder, "getRefresh", { refresh_id }));
  // A tab that was opened under an earlier title is still this entry's tab.
  const open = isSection(ref) ? undefined : uriOfTab(tabsOf(ref)[0]);
  if (open) {
    await vscode.window.showTextDocument(open);
    return;
  }
  const entry = await backend.call(folder, "getEntry", { id });
  const file = fileOf(entry);
  if (file && !entry.archived) return showSection(backend, { folder, id, file, line: entry.line ?? 1 });
  await vscode.window.showTextDocument(entryUri({ folder, id }, entry.title));
}

/** Opens what a task is about, or says that this checkout lacks it. */
export async function openTask(backend: Backend, folder: string, task: Refresh): Promise<void> {
  const ref = { folder, id: task.subject_id };
  if (task.missing) return offer(describeMissing(task));
  if (isSection(ref)) return showSection(backend, { ...ref, file: task.file ?? "", line: task.line ?? 1 });
  await openEntry(backend, ref);
}
