import * as vscode from "vscode";
import type { Backend } from "../backend/backend";
import { covers, placeOf } from "../backend/places";
import { dragToMove } from "../entries/moving";
import { type Commands, isOn, setContext } from "../ui/commands";
import { Latest } from "../ui/latest";
import { watchDisk } from "./disk";
import { chooseFilter, type Filter } from "./filter";
import { focusedRows, runOnFocused } from "./keys";
import { placeRow, sectionRows, storedRow } from "./knowledgeRows";
import { LiveTree } from "./liveTree";
import { Rechecks } from "./rechecks";
import { type Row, trailTo } from "./rows";
import { offlineNote } from "./teamStatus";

/** Entries and sections by path. */
export class KnowledgeView extends LiveTree {
  private filter: Filter | undefined;
  private readonly follows = new Latest();
  private readonly rechecks = new Rechecks(() => this.reload());

  constructor(backend: Backend) {
    super(backend, "freshet.knowledge", {
      canSelectMany: true,
      showCollapseAll: true,
      dragAndDropController: dragToMove(backend),
    });
    // Whether an entry is stale depends on the files, which change without a write to the store.
    this.subscriptions.push(
      this.rechecks,
      watchDisk(() => this.reload()),
      backend.onDidChange(() => this.describe()),
      vscode.window.onDidChangeWindowState(({ focused }) => focused && this.reload()),
      vscode.window.onDidChangeActiveTextEditor(() => this.followActiveFile()),
      this.view.onDidChangeVisibility(() => this.followActiveFile()),
    );
  }

  commands(): Commands {
    const follow = (value: boolean) => async (): Promise<void> => {
      await vscode.workspace.getConfiguration("freshet").update("followActiveFile", value, true);
      await this.followActiveFile();
    };
    return {
      renameSelected: (target) => runOnFocused("freshet.rename", target, this.view.selection),
      deleteSelected: (target) => this.deleteFocused(target),
      filter: async () => this.narrowTo((await chooseFilter()) ?? this.filter),
      clearFilter: async () => this.narrowTo(undefined),
      followActiveFile: follow(true),
      stopFollowing: follow(false),
    };
  }

  /** As in the Explorer, the focus goes to a neighbour, so that the next key still has a row. */
  private async deleteFocused(target: unknown): Promise<void> {
    const rows = focusedRows(target, this.view.selection);
    const [first] = rows;
    const siblings = first?.item ? await this.siblingsOf(first) : [];
    const isChosen = (row: Row): boolean => rows.some(({ item }) => item?.id === row.item.id);
    const at = siblings.findIndex(isChosen);
    const neighbour = siblings.slice(at).find((row) => !isChosen(row)) ?? siblings[at - 1] ?? first?.parent;
    await runOnFocused("freshet.deleteEntry", target, this.view.selection);
    if (first?.id && neighbour) await this.focus((row) => trailTo(neighbour).includes(row.item.id));
  }

  private narrowTo(filter: Filter | undefined): void {
    this.filter = filter;
    this.describe();
    setContext("isFiltered", filter !== undefined);
    this.reload();
  }

  private describe(): void {
    this.view.description = [this.filter?.label, offlineNote(this.backend)].filter(Boolean).join(", ");
  }

  private async followActiveFile(): Promise<void> {
    const isLatest = this.follows.begin();
    if (!this.view.visible || !isOn("followActiveFile")) return;
    const place = await placeOf(this.backend, vscode.window.activeTextEditor?.document.uri).catch(() => undefined);
    if (!place) return;
    const isOfFile = (row: Row): boolean => row.folder === place.folder && `/${row.file}` === place.path;
    const isAbove = (row: Row): boolean =>
      row.folder === place.folder && !row.id && !row.file && covers(row.path ?? "/", place.path);
    // A click on a section opens its file, and must leave that section selected.
    const isWanted = (): boolean => isLatest() && !this.view.selection.some(isOfFile);
    await this.select((row) => isAbove(row) || (isOfFile(row) && !row.parent?.file), isWanted);
  }

  protected override async topRows(): Promise<Row[]> {
    const rows = await super.topRows();
    // Until now the view was empty only because it was loading, and its welcome would have been untrue.
    setContext("hasLoaded", true);
    return rows;
  }

  protected rowsOf(folder: string): Promise<Row[]> {
    return this.rowsAt(folder, "/");
  }

  private async rowsAt(folder: string, path: string): Promise<Row[]> {
    const only = this.filter?.only;
    const places = this.paged(`places ${folder} ${path}`, async (limit) => {
      const list = await this.backend.call(folder, "listNodes", {
        ...only,
        path,
        depth: 1,
        children: true,
        compact: true,
        limit,
      });
      const rows = list.nodes.map((node) => placeRow(folder, path, node, () => this.rowsAt(folder, node.path)));
      return [rows.map((row) => ({ ...row, only })), list.next_cursor];
    });
    const entries = this.paged(`entries ${folder} ${path}`, async (limit) => {
      const list = await this.backend.call(folder, "listEntries", { ...only, path, exact: true, limit });
      this.rechecks.note(`${folder} ${path}`, list.references_checked);
      const stored = list.entries.map((entry) => storedRow(folder, entry));
      const inFiles = sectionRows(folder, path, list.sections ?? []).map((row) => ({ ...row, only }));
      return [[...stored, ...inFiles], list.next_cursor];
    });
    return (await Promise.all([places, entries])).flat();
  }
}
