import * as vscode from "vscode";
import type { Entry, EntryRef } from "../../shared/protocol";
import type { Backend } from "./backend";
import { type Commands, confirm, offer } from "./commands";
import { refOf, type Targets } from "./targets";
import { oneLine } from "./text";
import { tabsOf } from "./uris";

const { t } = vscode.l10n;

/** Delete asks nothing, because Undo takes it back. Only a purge needs a confirmation. */
export function deleteCommands(backend: Backend, targets: Targets): Commands {
  const undoable: EntryRef[][] = [];
  const showUndoInPalette = (): Thenable<unknown> =>
    vscode.commands.executeCommand("setContext", "freshet.canUndoDelete", undoable.length > 0);

  const restore = (refs: EntryRef[]): Promise<Entry[]> =>
    inEachFolder(refs, async (folder, ids) => (await backend.call(folder, "restoreEntries", { ids })).entries);

  const undo = async (refs: EntryRef[]): Promise<void> => {
    if (undoable.includes(refs)) undoable.splice(undoable.indexOf(refs), 1);
    await showUndoInPalette();
    await restore(refs);
  };

  return {
    deleteEntry: async (target, selection) => {
      const refs = await chosen(target, selection, () => targets.entry(target));
      if (refs.length === 0) return;
      const deleted = await inEachFolder(
        refs,
        async (folder, ids) => (await backend.call(folder, "deleteEntries", { ids })).entries,
      );
      undoable.push(refs);
      await showUndoInPalette();
      offer(t("Deleted {0}.", named(deleted)), { [t("Undo")]: () => undo(refs) });
      await closeCleanTabs(refs);
    },
    undoDelete: async () => {
      const refs = undoable.at(-1);
      if (refs) await undo(refs);
    },
    restoreEntry: async (target, selection) => {
      await restore(await chosen(target, selection, () => targets.pickEntry(true)));
    },
    purgeEntry: async (target, selection) => {
      const refs = await chosen(target, selection, () => targets.pickEntry(true));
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

async function chosen(target: unknown, selection: unknown, ask: () => Promise<EntryRef | undefined>): Promise<EntryRef[]> {
  const refs = Array.isArray(selection) && selection.length > 0 ? selection.map(refOf) : [refOf(target) ?? (await ask())];
  return refs.filter((ref) => ref !== undefined);
}

async function inEachFolder<T>(refs: EntryRef[], act: (folder: string, ids: string[]) => Promise<T[]>): Promise<T[]> {
  const idsIn = (folder: string): string[] => refs.filter((ref) => ref.folder === folder).map(({ id }) => id);
  const folders = [...new Set(refs.map(({ folder }) => folder))];
  return (await Promise.all(folders.map((folder) => act(folder, idsIn(folder))))).flat();
}

function named(entries: Entry[]): string {
  return entries.length === 1 && entries[0] ? `"${oneLine(entries[0].title, 60)}"` : t("{0} entries", entries.length);
}

/** A tab with unsaved text stays open, so that the text is not lost. */
async function closeCleanTabs(refs: EntryRef[]): Promise<void> {
  await vscode.window.tabGroups.close(refs.flatMap(tabsOf).filter((tab) => !tab.isDirty));
}
