import * as vscode from "vscode";
import type { Entry } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { fileOf, isSection, type SubjectRef } from "../sections/subjects";
import { explainConflict, unsavedAmong, withUnsavedNote } from "../sections/tabs";
import { type Commands, confirm, offer, setContext } from "../ui/commands";
import { named } from "../ui/labels";
import { openEntry } from "./opening";
import type { Targets } from "./targets";
import { spanOf } from "./undo";
import { tabsOf } from "./uris";

const { t } = vscode.l10n;

/** What one delete took from one folder. */
interface Deletion {
  folder: string;
  entries: Entry[];
  /** The files that lost a section only in their tabs. */
  unsaved: string[];
}

/** Delete asks nothing, because Undo takes it back. Only a purge needs a confirmation. */
export function deleteCommands(backend: Backend, targets: Targets): Commands {
  const undoable: Deletion[][] = [];
  const showUndoInPalette = (): void => setContext("canUndoDelete", undoable.length > 0);

  const undo = async (deletions: Deletion[]): Promise<void> => {
    await Promise.all(deletions.map((deletion) => takeBack(backend, deletion)));
    if (undoable.includes(deletions)) undoable.splice(undoable.indexOf(deletions), 1);
    showUndoInPalette();
  };

  return {
    deleteEntry: async (target, selection) => {
      const refs = await targets.entries(target, selection);
      if (refs.length === 0) return;
      const deletions = await inEachFolder(refs, (folder, own) => remove(backend, folder, own));
      undoable.push(deletions);
      showUndoInPalette();
      const message = t("Deleted {0}.", named(deletions.flatMap(({ entries }) => entries)));
      const unsaved = deletions.flatMap((deletion) => deletion.unsaved);
      offer(withUnsavedNote(message, unsaved), { [t("Undo")]: () => undo(deletions) });
      await closeCleanTabs(refs);
    },
    undoDelete: async () => {
      // It leaves the list even if it fails, as it would for a purged entry, so that earlier deletes can be reached.
      const deletions = undoable.pop();
      showUndoInPalette();
      if (deletions) await undo(deletions);
    },
    restoreEntry: async (target, selection) => {
      const refs = await targets.entries(target, selection, "archived");
      await inEachFolder(refs, (folder, own) => backend.call(folder, "restoreEntries", { ids: idsOf(own) }));
      // A section that was being looked at in the archive is in its file again.
      const shown = refs.filter((ref) => isSection(ref) && tabsOf(ref).length > 0);
      await closeCleanTabs(shown);
      if (shown[0]) await openEntry(backend, { folder: shown[0].folder, id: shown[0].id });
    },
    purgeEntry: async (target, selection) => {
      const refs = await targets.entries(target, selection, "archived");
      if (refs.length === 0) return;
      const entries = await Promise.all(refs.map(({ folder, id }) => backend.call(folder, "getEntry", { id })));
      const detail = refs.every(isSection)
        ? t("This is permanent. Freshet's copy of the text is destroyed, and there is no Undo. Git keeps what was committed.")
        : t("This is permanent. Every version and refresh task is destroyed, and there is no Undo.");
      if (!(await confirm(t("Purge {0}?", named(entries)), detail, t("Purge")))) return;
      await closeCleanTabs(refs);
      await inEachFolder(refs, (folder, own) => backend.call(folder, "purgeEntries", { ids: idsOf(own), confirmed: true }));
    },
  };
}

async function remove(backend: Backend, folder: string, refs: SubjectRef[]): Promise<Deletion> {
  const ids = idsOf(refs);
  // Of several sections with one heading, only the version says which one the person saw.
  const seen = refs.length === 1 && refs.every(isSection) ? refs[0]?.version_id : undefined;
  const { entries } = seen
    ? await backend.call(folder, "deleteEntries", { ids, expected_version_id: seen }).catch(explainConflict)
    : await backend.call(folder, "deleteEntries", { ids });
  return { folder, entries, unsaved: await unsavedAmong(backend, folder, entries.map(fileOf)) };
}

async function takeBack(backend: Backend, { folder, entries, unsaved }: Deletion): Promise<void> {
  // A section that is still on disk is not in the archive, so its edit is undone instead.
  if (unsaved.length > 0) await backend.call(folder, "undoChanges", { spans: entries.map(spanOf) });
  else await backend.call(folder, "restoreEntries", { ids: idsOf(entries) });
}

function idsOf(subjects: { id: string }[]): string[] {
  return subjects.map(({ id }) => id);
}

function inEachFolder<T>(refs: SubjectRef[], act: (folder: string, own: SubjectRef[]) => Promise<T>): Promise<T[]> {
  const refsIn = (folder: string): SubjectRef[] => refs.filter((ref) => ref.folder === folder);
  const folders = [...new Set(refs.map(({ folder }) => folder))];
  return Promise.all(folders.map((folder) => act(folder, refsIn(folder))));
}

/** A tab with unsaved text stays open, so that the text is not lost. */
async function closeCleanTabs(refs: SubjectRef[]): Promise<void> {
  await vscode.window.tabGroups.close(refs.flatMap(tabsOf).filter((tab) => !tab.isDirty));
}
