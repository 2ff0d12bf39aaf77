import * as path from "node:path";
import * as vscode from "vscode";
import type { EntryRef } from "../../../shared/protocol";
import { type Backend, openFolders } from "../backend/backend";
import { BinaryError } from "../backend/binary";
import { inert, messageOf, oneLine } from "../ui/text";

const pageSize = 200;
/** Rows say how long ago things happened, and leases run out without any write. */
const clockTickMs = 60_000;

/** A row of a tree, and what commands that are invoked on it act on. Tooltips are plain strings, so no markup in them takes effect. */
export interface Row {
  item: vscode.TreeItem;
  children?: () => Promise<Row[]>;
  parent?: Row | undefined;
  folder?: string;
  id?: string;
  refresh_id?: string;
  version?: number;
  path?: string;
  /** Is set on a row that is about to be revealed, and tells whether it still should be. */
  shouldReveal?: () => boolean;
}

/** A view that loads rows as they are expanded, and loads those again when the workspace changes. */
export abstract class LiveTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  protected readonly view: vscode.TreeView<Row>;
  protected readonly subscriptions: vscode.Disposable[];
  private readonly limits = new Map<string, number>();
  /**
   * The children of each row, and under `undefined` the top rows, since the last reload. `select` and VS Code share them.
   * Otherwise a reveal could start while VS Code is still loading the same children, and it would then show none.
   */
  private readonly loaded = new Map<Row | undefined, Promise<Row[]>>();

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

  reload(): void {
    this.loaded.clear();
    this.changed.fire();
  }

  getTreeItem(row: Row): vscode.TreeItem {
    // Revealing opens the view, and VS Code first waits for any reload, during which the person may leave.
    // The last thing that it asks for is the row's item, so this is the last chance to call it off.
    if (row.shouldReveal && !row.shouldReveal()) throw new vscode.CancellationError();
    return row.item;
  }

  getChildren(row?: Row): Promise<Row[]> {
    const children = this.loaded.get(row) ?? this.loadChildren(row);
    this.loaded.set(row, children);
    return children;
  }

  private async loadChildren(row?: Row): Promise<Row[]> {
    try {
      const rows = await (row ? (row.children?.() ?? []) : this.topRows());
      return rows.map((child) => ({ ...child, parent: row }));
    } catch (error) {
      return [problemRow(error)];
    }
  }

  getParent(row: Row): Row | undefined {
    return row.parent;
  }

  /** Selects the deepest row on a trail of rows that `leadsThere`. A hidden view stays hidden, and the focus stays where it is. */
  async select(leadsThere: (row: Row) => boolean, isWanted = (): boolean => true): Promise<void> {
    if (!this.view.visible) return;
    const found = await this.deepest(leadsThere);
    if (!found) return;
    const shouldReveal = (): boolean => this.view.visible && isWanted() && !this.isSelected(found);
    try {
      await this.view.reveal({ ...found, shouldReveal }, { select: true, focus: false, expand: true });
    } catch {
      // It was called off, or the row has gone.
    }
  }

  private async deepest(leadsThere: (row: Row) => boolean, from?: Row): Promise<Row | undefined> {
    const next = (await this.getChildren(from)).find(leadsThere);
    return next ? this.deepest(leadsThere, next) : from;
  }

  private isSelected({ item }: Row): boolean {
    const { selection } = this.view;
    return selection.length === 1 && selection[0]?.item.id === item.id;
  }

  protected async topRows(): Promise<Row[]> {
    const folders = openFolders();
    if (folders.length <= 1) return folders[0] ? this.rowsOf(folders[0]) : [];
    return folders.map((folder) => ({
      folder,
      item: {
        id: folder,
        label: oneLine(path.basename(folder)),
        iconPath: new vscode.ThemeIcon("root-folder"),
        tooltip: folder,
        contextValue: "place",
        accessibilityInformation: { label: path.basename(folder) },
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

export async function showMore(loadMore: unknown): Promise<void> {
  if (typeof loadMore === "function") loadMore();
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

/** A row that opens an entry when it is clicked. `spoken` is what a screen reader says after the title. */
export function entryRow(
  ref: EntryRef,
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
      command: { title: vscode.l10n.t("Open Entry"), command: "freshet.openEntry", arguments: [ref] },
      accessibilityInformation: { label: `${label}, ${spoken}` },
      ...item,
    },
  };
}
