import * as vscode from "vscode";
import type { Backend } from "../backend/backend";
import { warningColour } from "../ui/labels";
import { inert, oneLine } from "../ui/text";
import { LiveTree } from "./liveTree";
import type { Row } from "./rows";

/** Gathers the file events of a save, a checkout or a build into one check. */
const settlingMs = 700;

/** A view whose rows cost a whole check. It loads only while it is visible, and follows what is on disk, not what is typed. */
export abstract class CheckingTree extends LiveTree {
  private watcher: vscode.Disposable | undefined;
  private settling: NodeJS.Timeout | undefined;

  constructor(backend: Backend, viewId: string) {
    super(backend, viewId);
    this.subscriptions.push(
      this.view.onDidChangeVisibility(({ visible }) => (visible ? this.watchFiles() : this.hide())),
      new vscode.Disposable(() => this.stopWatching()),
    );
    if (this.view.visible) this.watchFiles();
  }

  /** Any file may be what an instruction names. */
  private watchFiles(): void {
    this.stopWatching();
    const files = vscode.workspace.createFileSystemWatcher("**");
    const noteChange = (uri: vscode.Uri): void => {
      // A check runs git, which must not start the next one. The backend announces commits.
      if (uri.path.split("/").includes(".git")) return;
      clearTimeout(this.settling);
      this.settling = setTimeout(() => this.reload(), settlingMs);
    };
    this.watcher = vscode.Disposable.from(
      files,
      files.onDidChange(noteChange),
      files.onDidCreate(noteChange),
      files.onDidDelete(noteChange),
    );
  }

  private hide(): void {
    this.stopWatching();
    // For a hidden view this only drops the rows. VS Code asks for new ones when it is shown again.
    this.reload();
  }

  private stopWatching(): void {
    clearTimeout(this.settling);
    this.watcher?.dispose();
  }
}

/** Says what a check could not read, so that a short list is not taken for a clean one. */
export function gapRow(gap: string): Row {
  const label = vscode.l10n.t("Not checked: {0}", gap);
  return { item: { label: oneLine(label), tooltip: inert(label), iconPath: new vscode.ThemeIcon("warning", warningColour) } };
}
