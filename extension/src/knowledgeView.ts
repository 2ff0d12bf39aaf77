import * as vscode from "vscode";
import type { Entry, Node } from "../../shared/protocol";
import type { Backend } from "./backend";
import { kindIcon, kindName, warningColour } from "./labels";
import { entryRow, LiveTree, type Row } from "./liveTree";
import { openTaskId } from "./targets";
import { oneLine } from "./text";

/** A place with no more entries than this starts open. */
const smallPlace = 8;

/** Entries by path. */
export class KnowledgeView extends LiveTree {
  constructor(backend: Backend) {
    super(backend, "freshet.knowledge", { canSelectMany: true, showCollapseAll: true });
    // Whether an entry has drifted depends on the files, which change without a write to the store.
    const { onDidSaveTextDocument, onDidRenameFiles, onDidDeleteFiles } = vscode.workspace;
    const fileEvents: vscode.Event<unknown>[] = [onDidSaveTextDocument, onDidRenameFiles, onDidDeleteFiles];
    this.subscriptions.push(
      ...fileEvents.map((event) => event(() => this.reload())),
      vscode.window.onDidChangeWindowState(({ focused }) => focused && this.reload()),
    );
  }

  protected rowsOf(folder: string): Promise<Row[]> {
    return this.rowsAt(folder, "/");
  }

  private async rowsAt(folder: string, path: string): Promise<Row[]> {
    const places = this.paged(`places ${folder} ${path}`, async (limit) => {
      const list = await this.backend.call(folder, "listNodes", { path, depth: 1, children: true, compact: true, limit });
      return [list.nodes.map((node) => this.placeRow(folder, path, node)), list.next_cursor];
    });
    const entries = this.paged(`entries ${folder} ${path}`, async (limit) => {
      const list = await this.backend.call(folder, "listEntries", { path, exact: true, limit });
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
        contextValue: "place",
        collapsibleState: node.total <= smallPlace ? Expanded : Collapsed,
        accessibilityInformation: { label: `${label}, ${description}` },
      },
    };
  }
}

function knowledgeRow(folder: string, entry: Entry): Row {
  const warnings = entry.warnings ?? [];
  const isFlagged = openTaskId(entry) !== undefined;
  const doubt = isFlagged ? vscode.l10n.t("needs refresh") : warnings.length > 0 ? vscode.l10n.t("drifted") : "";
  const item = {
    description: doubt || oneLine(entry.globs.join(", ")),
    tooltip: [
      `${entry.title}\n${kindName(entry)} · ${entry.node_path}`,
      ...warnings.map(({ message }) => `⚠ ${message}`),
      oneLine(entry.content ?? "", 300),
    ].join("\n\n"),
    iconPath: doubt ? new vscode.ThemeIcon("warning", warningColour) : kindIcon(entry),
    contextValue: ["entry", isFlagged && "flagged", entry.origin && "imported"].filter(Boolean).join("."),
  };
  return entryRow({ folder, id: entry.id }, entry.title, item, [kindName(entry), doubt].filter(Boolean).join(", "));
}
