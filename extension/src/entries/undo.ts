import * as vscode from "vscode";
import type { Audience, Entry, Span } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { fileOf } from "../sections/subjects";
import { unsavedAmong, withUnsavedNote } from "../sections/tabs";
import { offer, offerToTakeBack } from "../ui/commands";
import { audienceText } from "../ui/labels";
import { forEditor, inert } from "../ui/text";

const { t } = vscode.l10n;
/** A toast cuts a long message short. */
const mostNotesInToast = 3;

/** Says what was just done, with an Undo that takes all of it back. */
export function offerUndo(backend: Backend, folder: string, message: string, spans: Span[]): void {
  offerToTakeBack(message, { [t("Undo")]: () => backend.call(folder, "undoChanges", { spans }) });
}

/** `offerUndo` for the write that left an entry or a section as it is. */
export async function offerUndoOf(backend: Backend, folder: string, message: string, written: Entry): Promise<void> {
  const unsaved = await unsavedAmong(backend, folder, [fileOf(written)]);
  offerUndo(backend, folder, withUnsavedNote(message, unsaved), [spanOf(written)]);
}

/** What a write that gave some texts a place says of it. */
interface Placing {
  texts: Entry[];
  visible_to: Audience;
  notes?: string[];
}

/** Says where texts have been put, who gets them there, and what that place could not express. */
export async function offerUndoOfPlacing(
  backend: Backend,
  folder: string,
  report: string,
  { texts, visible_to, notes = [] }: Placing,
  undo: () => Promise<unknown>,
): Promise<void> {
  const unsaved = await unsavedAmong(backend, folder, texts.map(fileOf));
  const message = withUnsavedNote(`${report} ${audienceText(visible_to)}`, unsaved);
  const takeBack = { [t("Undo")]: undo };
  if (notes.length <= mostNotesInToast) return offerToTakeBack([message, ...notes].join(" "), takeBack);
  const loss = t("Things that the new place cannot express: {0}.", notes.length);
  offerToTakeBack(`${message} ${loss}`, {
    [t("Show Them")]: async () => {
      await vscode.window.showInformationMessage(loss, { modal: true, detail: inert(notes.join("\n")) });
      // A click closes the toast, and the choice is still to be made.
      offerToTakeBack(message, takeBack);
    },
    ...takeBack,
  });
}

/** Brings texts back from the archive. One that left by a move also leaves its new place, or a note says why not. */
export async function restore(backend: Backend, folder: string, texts: { id: string }[]): Promise<void> {
  const { notes = [] } = await backend.call(folder, "restoreEntries", { ids: texts.map(({ id }) => id) });
  if (notes.length > 0) offer(forEditor(notes.join(" ")));
}

/** The change that made one version. */
export function spanOf({ id, version }: { id: string; version: number }): Span {
  return { id, before: version - 1, after: version };
}
