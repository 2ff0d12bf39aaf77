import * as vscode from "vscode";
import type { Entry, Span } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { fileOf } from "../sections/subjects";
import { unsavedAmong, withUnsavedNote } from "../sections/tabs";
import { offerToTakeBack } from "../ui/commands";

/** Says what was just done, with an Undo that takes all of it back. */
export function offerUndo(backend: Backend, folder: string, message: string, spans: Span[]): void {
  offerToTakeBack(message, { [vscode.l10n.t("Undo")]: () => backend.call(folder, "undoChanges", { spans }) });
}

/** `offerUndo` for the write that left an entry or a section as it is. */
export async function offerUndoOf(backend: Backend, folder: string, message: string, written: Entry): Promise<void> {
  const unsaved = await unsavedAmong(backend, folder, [fileOf(written)]);
  offerUndo(backend, folder, withUnsavedNote(message, unsaved), [spanOf(written)]);
}

/** The change that made one version. */
export function spanOf({ id, version }: { id: string; version: number }): Span {
  return { id, before: version - 1, after: version };
}
