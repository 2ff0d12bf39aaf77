import * as vscode from "vscode";
import type { Refresh, Status } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { folderName, leadFolders } from "../backend/folders";
import { activeSubject } from "../sections/cursor";
import {
  isSection,
  openTaskId,
  refTo,
  repairedTaskId,
  type SubjectRef,
  type Summary,
  summariesOf,
  summaryOf,
} from "../sections/subjects";
import { lostRow, offer } from "../ui/commands";
import { entryItem } from "../ui/labels";
import { oneLine } from "../ui/text";
import type { Row } from "../views/rows";
import { addressOf } from "./uris";

const { t } = vscode.l10n;

/** More than this is better found by search than by scrolling. */
export const mostChoices = 2000;

/** What a command can act on: entries and sections, those that were deleted, or entries alone. */
type Among = "live" | "archived" | "stored";

/** A section, by its id, or all of a file. */
export type SectionOrFile = Pick<Row, "id" | "file" | "only" | "children"> & { folder: string };

/** What a tree row, a CodeLens or a tab says that a command is about. */
export function refOf(target: unknown): SubjectRef | undefined {
  // Falling back on the active entry would act on one that the person did not choose.
  if (target === lostRow) throw new Error(t("No row has the focus, or the view was reloading, so nothing was done. Try again."));
  if (target instanceof vscode.Uri) return addressOf(target);
  const ref = target as Partial<SubjectRef> | undefined;
  return typeof ref?.folder === "string" && typeof ref.id === "string" ? (ref as SubjectRef) : undefined;
}

/** A row that is a button gives its folder as the target. */
export async function chooseFolder(backend: Backend, target?: unknown): Promise<string | undefined> {
  if (typeof target === "string") return target;
  const folders = await leadFolders(backend);
  if (folders.length === 0) offer(t("Open a folder first: Freshet keeps knowledge for a repository."));
  if (folders.length <= 1) return folders[0];
  const items = folders.map((folder) => ({ label: oneLine(folderName(folder)), description: oneLine(folder), folder }));
  return (await vscode.window.showQuickPick(items, { placeHolder: t("Choose a folder") }))?.folder;
}

/** The rows of a multiple selection, or else the one that a command was invoked on. */
function rowsOf(target: unknown, selection: unknown): unknown[] {
  const rows = Array.isArray(selection) && selection.length > 0 ? selection : [target];
  return rows.map((row) => row ?? lostRow);
}

/** Works out what a command acts on: what it was invoked on, else the active entry or section, else the person's choice. */
export class Targets {
  constructor(private readonly backend: Backend) {}

  async entry(target: unknown, among: Among = "live"): Promise<SubjectRef | undefined> {
    const given = refOf(target);
    if (given) return given;
    const active = among === "archived" ? undefined : await activeSubject(this.backend);
    const isFit = active !== undefined && !(among === "stored" && isSection(active));
    return isFit ? active : this.pickEntry(among);
  }

  /** The entries of a multiple selection, or else the one entry. A row that is no entry gives none. */
  async entries(target: unknown, selection: unknown, among: Among = "live"): Promise<SubjectRef[]> {
    if (target !== undefined) return rowsOf(target, selection).flatMap((row) => refOf(row) ?? []);
    const ref = await this.entry(undefined, among);
    return ref ? [ref] : [];
  }

  /** The chosen rows that are sections or their files, else the section that the cursor is in, else the person's choice. */
  async sectionsAndFiles(target: unknown, selection: unknown): Promise<SectionOrFile[]> {
    // An editor's menu gives its file's address, and means the section under the cursor.
    if (target !== undefined && !(target instanceof vscode.Uri)) {
      const rows = rowsOf(target, selection).map((row) => refOf(row) ?? row) as SectionOrFile[];
      return rows.filter(({ file }) => file !== undefined);
    }
    const active = await activeSubject(this.backend);
    return active && isSection(active) ? [active] : this.pickSectionOrFile();
  }

  private async pickSectionOrFile(): Promise<SectionOrFile[]> {
    type Choice = Pick<Row, "id" | "file"> & { item: vscode.QuickPickItem };
    const load = async (folder: string): Promise<Choice[]> => {
      const { sections = [] } = await this.backend.call(folder, "listEntries", { limit: mostChoices });
      return [...new Set(sections.map(({ file }) => file))].flatMap((file) => {
        const own = sections.filter((section) => section.file === file);
        const whole = { label: oneLine(file), description: t("all its sections"), iconPath: new vscode.ThemeIcon("book") };
        const choices = own.map((section): Choice => ({ id: section.id, item: entryItem(summaryOf(section)) }));
        return own.length > 1 ? [{ file, item: whole }, ...choices] : choices;
      });
    };
    const empty = t("No instruction file has a section.");
    const picked = await pick(this.backend, load, ({ item }) => item, t("Choose a section, or a whole file"), empty);
    return picked ? [{ ...picked.value, folder: picked.folder }] : [];
  }

  async pickEntry(among: Among): Promise<SubjectRef | undefined> {
    const archived = among === "archived";
    const load = async (folder: string): Promise<Summary[]> => {
      const list = await this.backend.call(folder, "listEntries", { archived, limit: mostChoices });
      return among === "stored" ? list.entries : summariesOf(list);
    };
    const empty = archived ? t("The archive is empty.") : t("There are no entries yet.");
    const picked = await pick(this.backend, load, (entry) => entryItem(entry), t("Choose an entry"), empty);
    if (!picked) return undefined;
    return archived ? { folder: picked.folder, id: picked.value.id } : refTo(picked.folder, picked.value);
  }

  /** An open task. */
  async task(target: unknown): Promise<FolderTask | undefined> {
    const own = await this.taskOf(target, openTaskId);
    return own ?? this.pickTask(["pending", "in_progress"], () => true, t("No refresh task is open."));
  }

  /** A task that was closed by a repair to a file, which may be on another branch. */
  async repairedTask(target: unknown): Promise<FolderTask | undefined> {
    const own = await this.taskOf(target, repairedTaskId);
    return own ?? this.pickTask(["applied"], (task) => task.section !== undefined, t("No section has been repaired yet."));
  }

  private async taskOf(target: unknown, idIn: typeof openTaskId): Promise<FolderTask | undefined> {
    const ref = refOf(target) ?? (await activeSubject(this.backend));
    if (!ref) return undefined;
    const { folder, id } = ref;
    const refresh_id = ref.refresh_id ?? idIn(await this.backend.call(folder, "getEntry", { id }));
    return refresh_id ? { folder, task: await this.backend.call(folder, "getRefresh", { refresh_id }) } : undefined;
  }

  private async pickTask(
    statuses: Status[],
    isFit: (task: Refresh) => boolean,
    whenEmpty: string,
  ): Promise<FolderTask | undefined> {
    const load = async (folder: string): Promise<Refresh[]> =>
      (await this.backend.call(folder, "listRefreshes", { statuses, limit: mostChoices })).refreshes.filter(isFit);
    const describe = (task: Refresh): vscode.QuickPickItem => ({
      label: oneLine(task.subject_title),
      description: oneLine(task.file ?? ""),
      detail: oneLine(task.reason),
    });
    const picked = await pick(this.backend, load, describe, t("Choose a refresh task"), whenEmpty);
    return picked && { folder: picked.folder, task: picked.value };
  }
}

export interface FolderTask {
  folder: string;
  task: Refresh;
}

async function pick<T>(
  backend: Backend,
  load: (folder: string) => Promise<T[]>,
  describe: (value: T) => vscode.QuickPickItem,
  placeHolder: string,
  whenEmpty: string,
): Promise<{ folder: string; value: T } | undefined> {
  const itemOf = (folder: string, value: T): vscode.QuickPickItem & { folder: string; value: T } => {
    const item = describe(value);
    return { ...item, description: [oneLine(folderName(folder)), item.description].filter(Boolean).join(" · "), folder, value };
  };
  const loaded = (await leadFolders(backend)).map(async (folder) => (await load(folder)).map((value) => itemOf(folder, value)));
  const items = (await Promise.all(loaded)).flat();
  if (items.length > 0) return vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true, matchOnDetail: true });
  offer(whenEmpty);
  return undefined;
}
