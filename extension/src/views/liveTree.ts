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
}

/** A view that loads rows as they are expanded, and loads those again when the workspace changes. */
export abstract class LiveTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  protected readonly view: vscode.TreeView<Row>;
  protected readonly subscriptions: vscode.Disposable[];
  private readonly limits = new Map<string, number>();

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
    this.changed.fire();
  }

  getTreeItem(row: Row): vscode.TreeItem {
    return row.item;
  }

  async getChildren(row?: Row): Promise<Row[]> {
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
  async select(leadsThere: (row: Row) => boolean): Promise<void> {
    if (!this.view.visible) return;
    let found: Row | undefined;
    for (let next = (await this.getChildren()).find(leadsThere); next; next = (await this.getChildren(next)).find(leadsThere)) {
      found = next;
    }
    // By now the person may have left the view, which revealing would open again, or the row may be gone.
    if (found && this.view.visible)
      await this.view.reveal(found, { select: true, focus: false, expand: true }).then(undefined, () => undefined);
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
