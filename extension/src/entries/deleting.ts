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
import { inEachFolder, type Targets } from "./targets";
import { restore } from "./undo";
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
      const removals = await inEachFolder(refs, (folder, own) => remove(backend, folder, own));
      const deletion = removals.flatMap(({ folder, entries }) => entries.map((entry) => deletedOf(folder, entry)));
      await deletions.add(deletion);
      const message = t("Deleted {0}.", named(removals.flatMap(({ entries }) => entries)));
      const unsaved = removals.flatMap((removal) => removal.unsaved);
      offerToTakeBack(withUnsavedNote(message, unsaved), { [t("Undo")]: () => deletions.undo(deletion) });
      await closeClean(refs.flatMap(tabsOf));
    },
    undoDelete: () => deletions.undoLast(),
    restoreEntry: async (target, selection) => {
      const refs = await targets.entries(target, selection, "archived");
      await inEachFolder(refs, (folder, own) => restore(backend, folder, own));
      // A section that was being looked at in the archive is in its file again.
      const shown = refs.filter((ref) => isSection(ref) && tabsShowing(ref).length > 0);
      await closeClean(shown.flatMap(tabsShowing));
      if (shown[0]) await openEntry(backend, { folder: shown[0].folder, id: shown[0].id });
    },
    purgeEntry: async (target, selection) => {
      const refs = await targets.entries(target, selection, "archived");
      if (refs.length === 0 || !(await confirmPurge(backend, refs))) return;
      await inEachFolder(refs, (folder, own) => backend.call(folder, "purgeEntries", { ids: idsOf(own), confirmed: true }));
      await closeClean(refs.flatMap(tabsShowing));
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
  const seen = refs.length === 1 && refs.every(isSection) ? refs[0]?.version_id : undefined;
  const { entries } = seen
    ? await backend.call(folder, "deleteEntries", { ids, expected_version_id: seen }).catch(explainConflict)
    : await backend.call(folder, "deleteEntries", { ids });
  return { folder, entries, unsaved: await unsavedAmong(backend, folder, entries.map(fileOf)) };
}

function idsOf(subjects: { id: string }[]): string[] {
  return subjects.map(({ id }) => id);
}
