import * as vscode from "vscode";
import type { SaveParams } from "../../../shared/protocol";
import { openDocument } from "../entries/uris";
import { unixLines } from "../ui/text";

/** Settings with which a save changes lines that the edit did not touch. */
const tidyingSettings = [
  "editor.formatOnSave",
  "files.trimTrailingWhitespace",
  "files.trimFinalNewlines",
  "files.insertFinalNewline",
];

/** The version of each document that the backend's latest edit left. */
const backendVersions = new WeakMap<vscode.TextDocument, number>();

/** Tells a save of Freshet's own edit from one of the person's. */
export function isAsBackendLeftIt(document: vscode.TextDocument): boolean {
  return backendVersions.get(document) === document.version;
}

/** Saves a tab that had no unsaved text until the backend edited it, unless the person has typed in it since. */
export async function saveTab({ uri, text }: SaveParams): Promise<void> {
  const document = openDocument(vscode.Uri.parse(uri));
  if (!document) return;
  const isAsEdited = (): boolean => unixLines(document.getText()) === unixLines(text);
  if (isAsEdited()) backendVersions.set(document, document.version);
  if (!isTidiedOnSave(document)) {
    if (isAsEdited()) await document.save();
    return;
  }
  // Only a command saves without tidying, and it acts on the active tab.
  await vscode.window.showTextDocument(document, { preserveFocus: true });
  if (vscode.window.activeTextEditor?.document === document && isAsEdited()) {
    await vscode.commands.executeCommand("workbench.action.files.saveWithoutFormatting");
  }
}

function isTidiedOnSave(document: vscode.TextDocument): boolean {
  const settings = vscode.workspace.getConfiguration(undefined, document);
  const codeActions = settings.get<object | null>("editor.codeActionsOnSave") ?? {};
  return tidyingSettings.some((name) => settings.get(name)) || Object.keys(codeActions).length > 0;
}
