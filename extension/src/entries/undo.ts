import * as vscode from "vscode";
import type { Audience, Entry, Span } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { fileOf, isSection } from "../sections/subjects";
import { unsavedAmong, withUnsavedNote } from "../sections/tabs";
import { offer, offerToTakeBack } from "../ui/commands";
import { audienceText } from "../ui/labels";
import { forEditor, inert } from "../ui/text";

const { t } = vscode.l10n;
/** A toast cuts a long message short. */
const mostNotesInToast = 3;

/** A change of this window that is no delete. Those are kept apart, since they outlast a reload. */
interface Change {
  at: number;
  report: string;
  undo: () => Promise<unknown>;
}

let changes: Change[] = [];

/** Keeps a change for Ctrl+Z, and returns its Undo. */
function remember(report: string, undo: () => Promise<unknown>): () => Promise<unknown> {
  const change: Change = {
    at: Date.now(),
    report,
    undo: () => {
      changes = changes.filter((each) => each !== change);
      return undo();
    },
  };
  changes.push(change);
  return change.undo;
}

/** Takes back the latest change, if that was made after a time, and tells whether it was. */
export async function undoChangeAfter(time: number): Promise<boolean> {
  const latest = changes.at(-1);
  if (!latest || latest.at <= time) return false;
  await latest.undo();
  offer(t("Undone: {0}", latest.report));
  return true;
}

export async function undoChanges(backend: Backend, folder: string, spans: Span[]): Promise<void> {
  tell((await backend.call(folder, "undoChanges", { spans })).notes);
}

function tell(notes: string[] = []): void {
  if (notes.length > 0) offer(forEditor(notes.join(" ")));
}

/** Says what was just done, with an Undo that takes all of it back. */
export function offerUndo(backend: Backend, folder: string, message: string, spans: Span[]): void {
  offerToTakeBack(message, { [t("Undo")]: remember(message, () => undoChanges(backend, folder, spans)) });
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
  const takeBack = { [t("Undo")]: remember(report, undo) };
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
export async function restore(backend: Backend, folder: string, texts: { id: string }[]): Promise<Entry[]> {
  const { entries, notes } = await backend.call(folder, "restoreEntries", { ids: texts.map(({ id }) => id) });
  tell(notes);
  return entries;
}

/** The change that made one version. */
export function spanOf({ id, version, isDeletion }: { id: string; version: number; isDeletion?: boolean }): Span {
  return { id, before: version - 1, after: version, ...(isDeletion && isSection({ id }) && { is_deletion: true }) };
}
