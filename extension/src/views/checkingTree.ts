import * as vscode from "vscode";
import type { Backend } from "../backend/backend";
import { warningColour } from "../ui/labels";
import { inert, oneLine } from "../ui/text";
import { watchDisk } from "./disk";
import { LiveTree } from "./liveTree";
import type { Row } from "./rows";

/** A view whose rows cost a whole check. It loads only while it is visible, and follows what is on disk, not what is typed. */
export abstract class CheckingTree extends LiveTree {
  private watcher: vscode.Disposable | undefined;

  constructor(backend: Backend, viewId: string) {
    super(backend, viewId);
    this.subscriptions.push(
      this.view.onDidChangeVisibility(({ visible }) => (visible ? this.watchFiles() : this.hide())),
      new vscode.Disposable(() => this.watcher?.dispose()),
    );
    if (this.view.visible) this.watchFiles();
  }

  private watchFiles(): void {
    this.watcher?.dispose();
    this.watcher = watchDisk(() => this.reload());
  }

  private hide(): void {
    this.watcher?.dispose();
    // For a hidden view this only drops the rows. VS Code asks for new ones when it is shown again.
    this.reload();
  }
}

/** Says what a check could not read, so that a short list is not taken for a clean one. */
export function gapRow(gap: string): Row {
  const label = vscode.l10n.t("Not checked: {0}", gap);
  return { item: { label: oneLine(label), tooltip: inert(label), iconPath: new vscode.ThemeIcon("warning", warningColour) } };
}
