import * as vscode from "vscode";
import type { Entry, Node } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { covers, placeOf } from "../backend/places";
import { dragToMove } from "../entries/moving";
import { openTaskId } from "../entries/targets";
import { type Commands, isOn, setContext } from "../ui/commands";
import { doubtName, entryIcon, kindName, warningColour } from "../ui/labels";
import { Latest } from "../ui/latest";
import { oneLine } from "../ui/text";
import { chooseFilter, type Filter } from "./filter";
import { entryRow, LiveTree } from "./liveTree";
import type { Row } from "./rows";

/** A place with no more entries than this starts open. */
const smallPlace = 8;

/** Entries by path. */
export class KnowledgeView extends LiveTree {
  private filter: Filter | undefined;
  private readonly follows = new Latest();

  constructor(backend: Backend) {
    super(backend, "freshet.knowledge", {
      canSelectMany: true,
      showCollapseAll: true,
      dragAndDropController: dragToMove(backend),
    });
    // Whether an entry has drifted depends on the files, which change without a write to the store.
    const { onDidSaveTextDocument, onDidRenameFiles, onDidDeleteFiles } = vscode.workspace;
    const fileEvents: vscode.Event<unknown>[] = [onDidSaveTextDocument, onDidRenameFiles, onDidDeleteFiles];
    this.subscriptions.push(
      ...fileEvents.map((event) => event(() => this.reload())),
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
    // A key, unlike a menu, does not tell its command which rows it is for.
    const onSelection = (command: string) => async (): Promise<void> => {
      const { selection } = this.view;
      if (selection[0]) await vscode.commands.executeCommand(command, selection[0], selection);
    };
    return {
      renameSelected: onSelection("freshet.rename"),
      deleteSelected: onSelection("freshet.deleteEntry"),
      filter: async () => this.narrowTo((await chooseFilter()) ?? this.filter),
      clearFilter: async () => this.narrowTo(undefined),
      followActiveFile: follow(true),
      stopFollowing: follow(false),
    };
  }

  private narrowTo(filter: Filter | undefined): void {
    this.filter = filter;
    this.view.description = filter?.label ?? "";
    setContext("isFiltered", filter !== undefined);
    this.reload();
  }

  private async followActiveFile(): Promise<void> {
    const isLatest = this.follows.begin();
    if (!this.view.visible || !isOn("followActiveFile")) return;
    const place = await placeOf(this.backend, vscode.window.activeTextEditor?.document.uri).catch(() => undefined);
    if (!place) return;
    await this.select((row) => row.folder === place.folder && !row.id && covers(row.path ?? "/", place.path), isLatest);
  }

  protected rowsOf(folder: string): Promise<Row[]> {
    return this.rowsAt(folder, "/");
  }

  private async rowsAt(folder: string, path: string): Promise<Row[]> {
    const places = this.paged(`places ${folder} ${path}`, async (limit) => {
      const list = await this.backend.call(folder, "listNodes", {
        ...this.filter?.only,
        path,
        depth: 1,
        children: true,
        compact: true,
        limit,
      });
      return [list.nodes.map((node) => this.placeRow(folder, path, node)), list.next_cursor];
    });
    const entries = this.paged(`entries ${folder} ${path}`, async (limit) => {
      const list = await this.backend.call(folder, "listEntries", { ...this.filter?.only, path, exact: true, limit });
      return [list.entries.map((entry) => knowledgeRow(folder, entry)), list.next_cursor];
    });
    return (await Promise.all([places, entries])).flat();
  }

  private placeRow(folder: string, parent: string, node: Node): Row {
    const label = oneLine(node.path.slice(parent.length).replace(/^\//, ""));
    const description = node.flagged > 0 ? vscode.l10n.t("{0} · {1} flagged", node.total, node.flagged) : String(node.total);
    // The path need not exist, so its name is all there is to go by.
    const icon = /[^/]\.\w+$/.test(node.path) ? "file-code" : "symbol-folder";
    const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
    return {
      folder,
      path: node.path,
      children: () => this.rowsAt(folder, node.path),
      item: {
        id: `${folder} ${node.path}`,
        label,
        description,
        tooltip: node.path,
        iconPath: new vscode.ThemeIcon(icon, node.flagged > 0 ? warningColour : undefined),
        contextValue: "place.inner",
        collapsibleState: node.total <= smallPlace ? Expanded : Collapsed,
        accessibilityInformation: { label: `${label}, ${description}` },
      },
    };
  }
}

function knowledgeRow(folder: string, entry: Entry): Row {
  const warnings = entry.warnings ?? [];
  const isFlagged = openTaskId(entry) !== undefined;
  const doubt = doubtName(entry);
  const item = {
    description: doubt || oneLine(entry.globs.join(", ")),
    tooltip: [
      `${entry.title}\n${kindName(entry)} · ${entry.node_path}`,
      ...warnings.map(({ message }) => `⚠ ${message}`),
      oneLine(entry.content ?? "", 300),
    ].join("\n\n"),
    iconPath: entryIcon(entry),
    contextValue: ["entry", isFlagged && "flagged", entry.origin && "imported"].filter(Boolean).join("."),
  };
  const spoken = [kindName(entry), doubt].filter(Boolean).join(", ");
  return { ...entryRow({ folder, id: entry.id }, entry.title, item, spoken), path: entry.node_path };
}
