import * as vscode from "vscode";
import type { Span } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { offer } from "../ui/commands";

/** Says what was just done, with an Undo that takes all of it back. */
export function offerUndo(backend: Backend, folder: string, message: string, spans: Span[]): void {
  offer(message, { [vscode.l10n.t("Undo")]: () => backend.call(folder, "undoChanges", { spans }) });
}

/** The change that made one version. */
export function spanOf({ id, version }: { id: string; version: number }): Span {
  return { id, before: version - 1, after: version };
}
