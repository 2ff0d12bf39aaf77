import * as vscode from "vscode";
import type { Entry } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { folderName } from "../backend/folders";
import { fileOf, isSection, type SubjectRef } from "../sections/subjects";
import { explainConflict, unsavedAmong, withUnsavedNote } from "../sections/tabs";
import { type Commands, confirm, offer, offerToTakeBack } from "../ui/commands";
import { named } from "../ui/labels";
import { type Deletions, deletedOf } from "./deletions";
import { openEntry } from "./opening";
import { inEachFolder, skippedNote } from "./parts";
import type { Targets } from "./targets";
import { restore, spanOf, undoChangeAfter, undoChanges } from "./undo";
import { closeClean, type EntryAddress, tabsOf, tabsShowing } from "./uris";

const { t } = vscode.l10n;

/** What one delete took from one folder. */
interface Removal {
  folder: string;
  entries: Entry[];
  /** The files that lost a section only in their tabs. */
  unsaved: string[];
}

/** Delete asks nothing, because Undo takes it back. Only a purge needs a confirmation. */
export function deleteCommands(backend: Backend, targets: Targets, deletions: Deletions): Commands {
  return {
    deleteEntry: async (target, selection) => {
      const refs = await targets.entries(target, selection);
      if (refs.length === 0 && target) return offer(t("Nothing was deleted. Choose the entries or sections themselves."));
      if (refs.length === 0) return;
      const { done: removals, failures } = await inEachFolder(refs, (folder, own) => remove(backend, folder, own));
      const deletion = removals.flatMap(({ folder, entries }) => entries.map((entry) => deletedOf(folder, entry)));
      await deletions.add(deletion);
      const message = t("Deleted {0}.", named(removals.flatMap(({ entries }) => entries)));
      const unsaved = removals.flatMap((removal) => removal.unsaved);
      const report = [withUnsavedNote(message, unsaved), ...skippedNote(selection, refs.length), ...failures];
      offerToTakeBack(report.join(" "), { [t("Undo")]: () => deletions.undo(deletion) });
      await closeClean(deletion.flatMap(({ folder, id }) => tabsOf({ folder, id })));
    },
    undoLast: async () => {
      if (!(await undoChangeAfter(deletions.lastAt()))) await deletions.undoLast();
    },
    undoDelete: () => deletions.undoLast(),
    restoreEntry: async (target, selection) => {
      const refs = await targets.entries(target, selection, "archived");
      const { done, failures } = await inEachFolder(refs, async (folder, own) => ({
        folder,
        entries: await restore(backend, folder, own),
      }));
      if (failures.length > 0) {
        const report = [t("Restored {0}.", named(done.flatMap(({ entries }) => entries))), ...failures];
        const undo = (): Promise<unknown> =>
          Promise.all(done.map(({ folder, entries }) => undoChanges(backend, folder, entries.map(spanOf))));
        offerToTakeBack(report.join(" "), { [t("Undo")]: undo });
      }
      // A section that was being looked at in the archive is in its file again.
      const shown = refs.filter(
        (ref) => isSection(ref) && done.some(({ folder }) => folder === ref.folder) && tabsShowing(ref).length > 0,
      );
      await closeClean(shown.flatMap(tabsShowing));
      if (shown[0]) await openEntry(backend, { folder: shown[0].folder, id: shown[0].id });
    },
    purgeEntry: async (target, selection) => {
      const refs = await targets.entries(target, selection, "archived");
      if (refs.length === 0 || !(await confirmPurge(backend, refs))) return;
      const { done, failures } = await inEachFolder(refs, async (folder, own) => {
        await backend.call(folder, "purgeEntries", { ids: idsOf(own), confirmed: true });
        return own;
      });
      if (failures.length > 0) offer([t("Purged for good: {0}.", done.flat().length), ...failures].join(" "));
      await closeClean(done.flat().flatMap(tabsShowing));
    },
  };
}

/** A purged text must not stay on show, whoever purged it. */
export function closePurgedTabs(backend: Backend): vscode.Disposable {
  return backend.onDidChange(({ folder, changes }) => {
    const purged = changes.filter(({ action }) => action === "purge").map(({ id }): EntryAddress => ({ folder, id }));
    return closeClean(purged.flatMap(tabsShowing));
  });
}

async function confirmPurge(backend: Backend, refs: SubjectRef[]): Promise<boolean> {
  const entries = await Promise.all(refs.map(({ folder, id }) => backend.call(folder, "getEntry", { id })));
  const folders = [...new Set(refs.map(({ folder }) => folderName(folder)))].join(", ");
  const what = folders ? t("{0} in {1}", named(entries), folders) : named(entries);
  const detail = refs.every(isSection)
    ? t("This is permanent. Freshet's copy of the text is destroyed, and there is no Undo. Git keeps what was committed.")
    : t("This is permanent. Every version and refresh task is destroyed, and there is no Undo.");
  return confirm(t("Purge {0}?", what), detail, t("Purge"));
}

async function remove(backend: Backend, folder: string, refs: SubjectRef[]): Promise<Removal> {
  const ids = idsOf(refs);
  // Of several sections with one heading, only the version says which one the person saw.
  const shown = refs.filter(isSection).flatMap(({ version_id }) => version_id || []);
  const params = shown[0] && ids.length === 1 ? { ids, expected_version_id: shown[0] } : { ids, shown };
  const deleting = backend.call(folder, "deleteEntries", params);
  const { entries } = await (shown.length > 0 ? deleting.catch(explainConflict) : deleting);
  return { folder, entries, unsaved: await unsavedAmong(backend, folder, entries.map(fileOf)) };
}

function idsOf(subjects: { id: string }[]): string[] {
  return subjects.map(({ id }) => id);
}
