import * as vscode from "vscode";
import type { Entry, EntryRef } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { type Commands, confirm, offer, setContext } from "../ui/commands";
import { named } from "../ui/labels";
import type { Targets } from "./targets";
import { tabsOf } from "./uris";

const { t } = vscode.l10n;

/** Delete asks nothing, because Undo takes it back. Only a purge needs a confirmation. */
export function deleteCommands(backend: Backend, targets: Targets): Commands {
  const undoable: EntryRef[][] = [];
  const showUndoInPalette = (): void => setContext("canUndoDelete", undoable.length > 0);

  const restore = (refs: EntryRef[]): Promise<Entry[]> =>
    inEachFolder(refs, async (folder, ids) => (await backend.call(folder, "restoreEntries", { ids })).entries);

  const undo = async (refs: EntryRef[]): Promise<void> => {
    await restore(refs);
    if (undoable.includes(refs)) undoable.splice(undoable.indexOf(refs), 1);
    showUndoInPalette();
  };

  return {
    deleteEntry: async (target, selection) => {
      const refs = await targets.entries(target, selection);
      if (refs.length === 0) return;
      const deleted = await inEachFolder(
        refs,
        async (folder, ids) => (await backend.call(folder, "deleteEntries", { ids })).entries,
      );
      undoable.push(refs);
      showUndoInPalette();
      offer(t("Deleted {0}.", named(deleted)), { [t("Undo")]: () => undo(refs) });
      await closeCleanTabs(refs);
    },
    undoDelete: async () => {
      // It leaves the list even if it fails, as it would for a purged entry, so that earlier deletes can be reached.
      const refs = undoable.pop();
      showUndoInPalette();
      if (refs) await undo(refs);
    },
    restoreEntry: async (target, selection) => {
      await restore(await targets.entries(target, selection, true));
    },
    purgeEntry: async (target, selection) => {
      const refs = await targets.entries(target, selection, true);
      if (refs.length === 0) return;
      const entries = await Promise.all(refs.map(({ folder, id }) => backend.call(folder, "getEntry", { id })));
      const detail = t("This is permanent. Every version and refresh task is destroyed, and there is no Undo.");
      if (!(await confirm(t("Purge {0}?", named(entries)), detail, t("Purge")))) return;
      await closeCleanTabs(refs);
      await inEachFolder(
        refs,
        async (folder, ids) => (await backend.call(folder, "purgeEntries", { ids, confirmed: true })).purged,
      );
    },
  };
}

async function inEachFolder<T>(refs: EntryRef[], act: (folder: string, ids: string[]) => Promise<T[]>): Promise<T[]> {
  const idsIn = (folder: string): string[] => refs.filter((ref) => ref.folder === folder).map(({ id }) => id);
  const folders = [...new Set(refs.map(({ folder }) => folder))];
  return (await Promise.all(folders.map((folder) => act(folder, idsIn(folder))))).flat();
}

/** A tab with unsaved text stays open, so that the text is not lost. */
async function closeCleanTabs(refs: EntryRef[]): Promise<void> {
  await vscode.window.tabGroups.close(refs.flatMap(tabsOf).filter((tab) => !tab.isDirty));
}
