import * as vscode from "vscode";
import { oneLine } from "../ui/text";
import type { EntryFiles, SaveConflict } from "./entryFiles";
import { entryUri, openDocument } from "./uris";

/** Shows a refused save beside the version that it would have replaced, and lets the person choose. */
export class ConflictReview implements vscode.Disposable {
  private readonly subscription: vscode.Disposable;
  /** Auto Save tries again at every keystroke, and one review of a version is enough. */
  private readonly underReview = new Set<string>();

  constructor(private readonly files: EntryFiles) {
    this.subscription = files.onDidConflict(async (conflict) => {
      const key = conflict.current.entry.version_id;
      if (this.underReview.has(key)) return;
      this.underReview.add(key);
      await this.review(conflict).finally(() => this.underReview.delete(key));
    });
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private async review({ uri, address, current: { entry } }: SaveConflict): Promise<void> {
    const title = oneLine(entry.title, 60);
    const theirs = entryUri({ ...address, version: entry.version }, entry.title);
    await vscode.commands.executeCommand(
      "vscode.diff",
      theirs,
      uri,
      vscode.l10n.t("{0}: version {1} ↔ your text", title, entry.version),
    );

    const keepMine = entry.archived ? vscode.l10n.t("Restore and Save Mine") : vscode.l10n.t("Save Mine as a New Version");
    const message = entry.archived
      ? vscode.l10n.t('"{0}" was deleted while you were editing it.', title)
      : vscode.l10n.t(
          '"{0}" was changed while you were editing it. Take what you need from the left into your text, then choose.',
          title,
        );
    const choice = await vscode.window.showWarningMessage(message, keepMine, vscode.l10n.t("Discard Mine"));
    const document = openDocument(uri);
    if (!choice || !document) return;
    if (choice === keepMine) {
      await this.files.saveOver(document, entry);
    } else {
      await vscode.window.showTextDocument(document);
      await vscode.commands.executeCommand("workbench.action.files.revert");
    }
  }
}
