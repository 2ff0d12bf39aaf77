import * as vscode from "vscode";
import type { OutlinedSection } from "../../../shared/protocol";
import { type Backend, codeOf } from "../backend/backend";
import { uriOf } from "../backend/places";
import { openDocument } from "../entries/uris";
import type { SubjectRef } from "./subjects";

const { t } = vscode.l10n;

/** The sections of a document, at the lines that it has them now. Any but an instruction file has none. */
export async function outlineOf(backend: Backend, folder: string, { uri }: vscode.TextDocument): Promise<OutlinedSection[]> {
  return uri.scheme === "file" ? (await backend.call(folder, "outlineTab", { file: uri.fsPath })).sections : [];
}

/** Opens a section's own file at its heading. `line` is where that is on disk. */
export async function showSection(
  backend: Backend,
  { folder, id, file = "", line = 1 }: SubjectRef,
  options: vscode.TextDocumentShowOptions,
): Promise<void> {
  const document = await vscode.workspace.openTextDocument(await uriOf(backend, folder, file));
  const outline = document.isDirty ? await outlineOf(backend, folder, document) : [];
  const heading = new vscode.Position((outline.find((section) => section.id === id)?.line ?? line) - 1, 0);
  await vscode.window.showTextDocument(document, { ...options, selection: new vscode.Range(heading, heading) });
}

/** Those of some files whose tabs have unsaved text. */
export async function unsavedAmong(backend: Backend, folder: string, files: (string | undefined)[]): Promise<string[]> {
  const unsaved: string[] = [];
  for (const file of new Set(files)) {
    if (file && openDocument(await uriOf(backend, folder, file))?.isDirty) unsaved.push(file);
  }
  return unsaved;
}

/** Adds to the report of an edit that it is not on disk yet, if so. The views show what is on disk. */
export function withUnsavedNote(message: string, unsaved: string[]): string {
  if (unsaved.length === 0) return message;
  return `${message} ${t("{0} has unsaved text, so the change is in its tab until you save.", unsaved.join(", "))}`;
}

/** The backend's advice for a write from an outdated version is for a program, which can read again and name another. */
export function explainConflict(error: unknown): never {
  if (codeOf(error) !== "conflict") throw error;
  throw new Error(t("That section has unsaved text, or has just changed, so it was left alone. Save its file, and try again."));
}
