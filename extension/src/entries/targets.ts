import * as vscode from "vscode";
import type { Entry, EntryRef, Refresh } from "../../../shared/protocol";
import { type Backend, openFolders } from "../backend/backend";
import { lostRow, offer } from "../ui/commands";
import { entryItem } from "../ui/labels";
import { oneLine } from "../ui/text";
import { activeEntry, addressOf } from "./uris";

/** More than this is better found by search than by scrolling. */
const mostChoices = 2000;

/** What a tree row, a CodeLens or a tab says that a command is about. */
export function refOf(target: unknown): EntryRef | undefined {
  // Falling back on the active entry would act on one that the person did not choose.
  if (target === lostRow) throw new Error(vscode.l10n.t("The view was reloading, so nothing was done. Try again."));
  if (target instanceof vscode.Uri) return addressOf(target);
  const ref = target as Partial<EntryRef> | undefined;
  return typeof ref?.folder === "string" && typeof ref.id === "string" ? (ref as EntryRef) : undefined;
}

export async function chooseFolder(): Promise<string | undefined> {
  const folders = openFolders();
  if (folders.length === 0) offer(vscode.l10n.t("Open a folder first: Freshet keeps knowledge for a repository."));
  return folders.length > 1 ? (await vscode.window.showWorkspaceFolderPick())?.uri.fsPath : folders[0];
}

/** Works out what a command acts on: what it was invoked on, else the active entry, else the person's choice. */
export class Targets {
  constructor(private readonly backend: Backend) {}

  async entry(target: unknown): Promise<EntryRef | undefined> {
    return refOf(target) ?? activeEntry() ?? this.pickEntry(false);
  }

  /** The entries of a multiple selection, or else the one entry. A row that is no entry gives none. */
  async entries(target: unknown, selection: unknown, archived = false): Promise<EntryRef[]> {
    const rows = Array.isArray(selection) && selection.length > 0 ? selection : [target];
    if (target !== undefined) return rows.flatMap((row) => refOf(row ?? lostRow) ?? []);
    const ref = archived ? await this.pickEntry(true) : await this.entry(undefined);
    return ref ? [ref] : [];
  }

  async pickEntry(archived: boolean): Promise<EntryRef | undefined> {
    const load = async (folder: string): Promise<Entry[]> =>
      (await this.backend.call(folder, "listEntries", { archived, limit: mostChoices })).entries;
    const empty = archived ? vscode.l10n.t("The archive is empty.") : vscode.l10n.t("There are no entries yet.");
    const picked = await pick(load, (entry) => entryItem(entry), vscode.l10n.t("Choose an entry"), empty);
    return picked && { folder: picked.folder, id: picked.value.id };
  }

  async task(target: unknown): Promise<{ folder: string; task: Refresh } | undefined> {
    const ref: EntryRef | undefined = refOf(target) ?? activeEntry();
    if (ref) {
      const refreshId = ref.refresh_id ?? openTaskId(await this.backend.call(ref.folder, "getEntry", { id: ref.id }));
      if (refreshId) {
        return { folder: ref.folder, task: await this.backend.call(ref.folder, "getRefresh", { refresh_id: refreshId }) };
      }
    }
    const picked = await pick(
      async (folder) => (await this.backend.call(folder, "listRefreshes", { limit: mostChoices })).refreshes,
      (task) => ({ label: oneLine(task.subject_title), detail: oneLine(task.reason) }),
      vscode.l10n.t("Choose a refresh task"),
      vscode.l10n.t("No refresh task is open."),
    );
    return picked && { folder: picked.folder, task: picked.value };
  }
}

export function openTaskId(entry: Pick<Entry, "warnings">): string | undefined {
  return entry.warnings?.find((warning) => warning.refresh_id)?.refresh_id;
}

async function pick<T>(
  load: (folder: string) => Promise<T[]>,
  describe: (value: T) => vscode.QuickPickItem,
  placeHolder: string,
  whenEmpty: string,
): Promise<{ folder: string; value: T } | undefined> {
  const loaded = openFolders().map(async (folder) =>
    (await load(folder)).map((value) => ({ ...describe(value), folder, value })),
  );
  const items = (await Promise.all(loaded)).flat();
  if (items.length > 0) return vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true, matchOnDetail: true });
  offer(whenEmpty);
  return undefined;
}
