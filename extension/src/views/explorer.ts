import * as path from "node:path";
import * as vscode from "vscode";
import type { Node } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { placeOf } from "../backend/places";
import { isOn } from "../ui/commands";
import { countsText, total, warningColour } from "../ui/labels";

/** Marks the files and folders that have entries of their own, and those on the way to a flagged one. */
export class ExplorerBadges implements vscode.FileDecorationProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeFileDecorations = this.changed.event;
  /** The Explorer asks about each row, and one call answers for a whole folder. */
  private readonly folders = new Map<string, Promise<Map<string, Node>>>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly backend: Backend) {
    const refresh = (): void => {
      this.folders.clear();
      this.changed.fire(undefined);
    };
    this.subscriptions = vscode.Disposable.from(
      vscode.window.registerFileDecorationProvider(this),
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("freshet.explorerBadges") && refresh()),
      backend.onDidChange(refresh),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  async provideFileDecoration(uri: vscode.Uri): Promise<vscode.FileDecoration | undefined> {
    if (uri.scheme !== "file" || !isOn("explorerBadges")) return undefined;
    const node = (await this.nodesIn(path.dirname(uri.fsPath))).get(path.basename(uri.fsPath));
    const own = node ? total(node.counts) : 0;
    if (!node || own + node.flagged === 0) return undefined;
    const count = own > 9 ? "9+" : String(own);
    const tooltip = `Freshet: ${countsText(node.counts, node.flagged)}`;
    return new vscode.FileDecoration(own > 0 ? count : "!", tooltip, node.flagged > 0 ? warningColour : undefined);
  }

  private nodesIn(directory: string): Promise<Map<string, Node>> {
    const load = async (): Promise<Map<string, Node>> => {
      const place = await placeOf(this.backend, vscode.Uri.file(directory));
      const list = place && (await this.backend.call(place.folder, "listNodes", { path: place.path, depth: 1, children: true }));
      return new Map(list?.nodes.map((node) => [path.posix.basename(node.path), node]));
    };
    const nodes = this.folders.get(directory) ?? load().catch(() => new Map<string, Node>()); // the views say what is wrong
    this.folders.set(directory, nodes);
    return nodes;
  }
}
