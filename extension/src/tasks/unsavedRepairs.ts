import { setTimeout as pause } from "node:timers/promises";
import * as vscode from "vscode";
import type { Refresh } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { uriOf } from "../backend/places";
import { autoSaveOf } from "../entries/autoSave";
import { addressOf, openDocument } from "../entries/uris";
import { confirm } from "../ui/commands";
import { named } from "../ui/labels";

const { t } = vscode.l10n;
const autoSaveWaitMs = 1500;

/** Saves the tabs that may hold a task's repair, since assistants read only what is saved. It throws if they stay unsaved. */
export async function saveRepair(backend: Backend, folder: string, task: Refresh): Promise<void> {
  const documents = (await documentsOf(backend, folder, task)).filter((document) => document.isDirty);
  const question = t("{0} has unsaved text. Save it first?", named([{ title: task.subject_title }]));
  const detail = t("Until it is saved, assistants still read the old text.");
  const isSavedByHand = documents.some((document) => autoSaveOf(document) === "off");
  if (isSavedByHand && !(await confirm(question, detail, t("Save and Mark Applied")))) {
    throw new vscode.CancellationError();
  }
  for (const document of documents) {
    if (!(await save(document))) throw new Error(t("The repair could not be saved, so the task is still open."));
  }
}

/** VS Code drops a save that comes while Auto Save's own is starting, so that one is given time to end. */
async function save(document: vscode.TextDocument): Promise<boolean> {
  await document.save();
  const deadline = Date.now() + autoSaveWaitMs;
  while (document.isDirty && autoSaveOf(document) !== "off" && Date.now() < deadline) await pause(50);
  return !document.isDirty;
}

/** A section is repaired in its file, and an entry in a tab of its own. */
async function documentsOf(backend: Backend, folder: string, { file, subject_id }: Refresh): Promise<vscode.TextDocument[]> {
  const ofFile = file ? openDocument(await uriOf(backend, folder, file)) : undefined;
  return vscode.workspace.textDocuments.filter((document) => document === ofFile || addressOf(document.uri)?.id === subject_id);
}
