import * as vscode from "vscode";
import type { Backend } from "../backend/backend";
import { BinaryError } from "../backend/binary";
import { folderName, leadFolders } from "../backend/folders";
import type { SubjectRef } from "../sections/subjects";
import { inert, messageOf, oneLine } from "../ui/text";
import { LoadedRows, type Row } from "./rows";

const pageSize = 200;
/** Rows say how long ago things happened, and leases run out without any write. */
const clockTickMs = 60_000;

/** A view that loads rows as they are expanded, and loads those again when the workspace changes. */
export abstract class LiveTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  protected readonly view: vscode.TreeView<Row>;
  protected readonly subscriptions: vscode.Disposable[];
  private readonly limits = new Map<string, number>();
  /** `select` and VS Code share these. A reveal that began while VS Code was still loading the same rows would hide them. */
  private rows = this.newRows();
  /** The rows whose children VS Code holds, by id, and `undefined` for the top. */
  private readonly shownParents = new Map<string | undefined, Row | undefined>();
  private isStale = false;
  private isFirstDraw = true;
  private isRedrawDue = false;
  private reloading: Promise<void> | undefined;

  constructor(
    protected readonly backend: Backend,
    viewId: string,
    options: Omit<vscode.TreeViewOptions<Row>, "treeDataProvider"> & { showsTimes?: boolean } = {},
  ) {
    this.view = vscode.window.createTreeView(viewId, { treeDataProvider: this, ...options });
    this.subscriptions = [this.view, backend.onDidChange(() => this.reload())];
    if (options.showsTimes) {
      const clock = setInterval(() => this.reload(), clockTickMs);
      this.subscriptions.push(new vscode.Disposable(() => clearInterval(clock)));
    }
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  protected abstract rowsOf(folder: string): Promise<Row[]>;

  /** One reload runs at a time, so that a slow one cannot replace a later one. */
  reload(): void {
    this.isStale = true;
    this.reloading ??= this.reloadUntilFresh();
  }

  private async reloadUntilFresh(): Promise<void> {
    while (this.isStale) {
      this.isStale = false;
      await this.replaceRows();
    }
    this.reloading = undefined;
  }

  /**
   * From when VS Code is told of a change until it has the new rows, it still shows the old ones, but their buttons, menus
   * and keys have lost their row. So the rows are loaded first, and it is told only if they differ.
   */
  private async replaceRows(): Promise<void> {
    const fresh = this.newRows();
    let isSame = false;
    if (this.view.visible) {
      await Promise.all([...this.shownParents.values()].map((parent) => fresh.childrenOf(parent)));
      isSame = await fresh.matches(this.rows, this.shownParents.values());
    }
    this.rows = fresh;
    // A view that has never asked for rows has none to replace.
    if (!isSame && this.shownParents.size > 0) this.redraw();
  }

  private redraw(): void {
    this.isFirstDraw = false;
    // The redraw that is due will get the latest rows. Another would take them away again, just as they come to be used.
    if (this.isRedrawDue) return;
    this.isRedrawDue = true;
    this.changed.fire();
  }

  private newRows(): LoadedRows {
    return new LoadedRows(() => this.topRows(), problemRow);
  }

  getTreeItem(row: Row): vscode.TreeItem {
    // Revealing opens the view, and VS Code first waits for any reload, during which the person may leave.
    // The last thing that it asks for is the row's item, so this is the last chance to call it off.
    if (row.shouldReveal && !row.shouldReveal()) throw new vscode.CancellationError();
    return row.item;
  }

  getChildren(parent?: Row): Promise<Row[]> {
    // VS Code asks for the top only when it has forgotten every row.
    if (!parent) {
      this.shownParents.clear();
      this.isRedrawDue = false;
    }
    this.shownParents.set(parent?.item.id, parent);
    // VS Code draws a view twice when it is first shown, the second time from its own cache. If an open row has another inside
    // it, that draw loses the children of the open rows after it. One more draw brings them back.
    if (this.isFirstDraw && startsOpen(parent) && startsOpen(parent?.parent)) this.redraw();
    return this.rows.childrenOf(parent);
  }

  getParent(row: Row): Row | undefined {
    return row.parent;
  }

  /** Selects the deepest row on a trail of rows that `leadsThere`. A hidden view stays hidden, and the focus stays where it is. */
  async select(leadsThere: (row: Row) => boolean, isWanted = (): boolean => true): Promise<void> {
    if (!this.view.visible) return;
    await this.reloading;
    const found = await this.rows.deepest(leadsThere);
    if (!found) return;
    const shouldReveal = (): boolean => this.view.visible && isWanted() && !this.isSelected(found);
    try {
      await this.view.reveal({ ...found, shouldReveal }, { select: true, focus: false, expand: true });
    } catch {
      // It was called off, or the row has gone.
    }
  }

  /** Gives the focus to a row, once the view has the latest. */
  protected async focus(leadsThere: (row: Row) => boolean): Promise<void> {
    this.reload();
    await this.reloading;
    const found = await this.rows.deepest(leadsThere);
    if (found) await this.view.reveal(found, { select: false, focus: true }).then(undefined, () => undefined); // it has gone too
  }

  protected siblingsOf(row: Row): Promise<Row[]> {
    return this.rows.childrenOf(row.parent);
  }

  private isSelected({ item }: Row): boolean {
    const { selection } = this.view;
    return selection.length === 1 && selection[0]?.item.id === item.id;
  }

  protected async topRows(): Promise<Row[]> {
    const folders = await leadFolders(this.backend);
    if (folders.length <= 1) return folders[0] ? this.rowsOf(folders[0]) : [];
    return folders.map((folder) => ({
      folder,
      item: {
        id: folder,
        label: oneLine(folderName(folder)),
        iconPath: new vscode.ThemeIcon("root-folder"),
        tooltip: folder,
        contextValue: "place",
        accessibilityInformation: { label: folderName(folder) },
        collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
      },
      children: () => this.rowsOf(folder),
    }));
  }

  /** Loads the start of a list, and ends it with a row that loads more if there is more. */
  protected async paged(
    key: string,
    load: (limit: number) => Promise<[rows: Row[], nextCursor?: string | undefined]>,
  ): Promise<Row[]> {
    const limit = this.limits.get(key) ?? pageSize;
    const [rows, nextCursor] = await load(limit);
    if (!nextCursor) return rows;
    const loadMore = (): void => {
      this.limits.set(key, limit * 2);
      this.reload();
    };
    const label = vscode.l10n.t("Show more…");
    const command = { title: label, command: "freshet.showMore", arguments: [loadMore] };
    return [...rows, { item: { label, command, iconPath: new vscode.ThemeIcon("ellipsis") } }];
  }
}

function startsOpen(row: Row | undefined): boolean {
  return row?.item.collapsibleState === vscode.TreeItemCollapsibleState.Expanded;
}

export async function showMore(loadMore: unknown): Promise<void> {
  if (typeof loadMore === "function") loadMore();
}

export function problemRows(error: unknown): Row[] {
  return [problemRow(error)];
}

function problemRow(error: unknown): Row {
  const message =
    error instanceof BinaryError
      ? vscode.l10n.t("Freshet could not start: {0}", `${error.binaryPath}: ${error.message}`)
      : messageOf(error);
  return {
    item: {
      label: oneLine(message),
      tooltip: inert(message),
      iconPath: new vscode.ThemeIcon("error", new vscode.ThemeColor("list.errorForeground")),
    },
  };
}

/** A row that opens an entry or a section when it is clicked. `spoken` is what a screen reader says after the title. */
export function entryRow(
  ref: SubjectRef,
  title: string,
  item: vscode.TreeItem & { description: string },
  spoken = item.description,
): Row {
  const label = oneLine(title);
  return {
    ...ref,
    item: {
      id: `${ref.folder} ${ref.refresh_id ?? ref.id}`,
      label,
      command: { title: vscode.l10n.t("Open Entry"), command: "freshet.openRow", arguments: [ref] },
      accessibilityInformation: { label: `${label}, ${spoken}` },
      ...item,
    },
  };
}
