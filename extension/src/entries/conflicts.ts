import * as vscode from "vscode";
import type { Entry } from "../../../shared/protocol";
import { type Commands, offer, setContext, showFailure } from "../ui/commands";
import { oneLine } from "../ui/text";
import { autoSaveOf } from "./autoSave";
import type { EntryFiles, SaveConflict } from "./entryFiles";
import { allTabs, entryUri, openDocument, uriOfTab } from "./uris";

const { t } = vscode.l10n;

/** Shows a refused save beside the version that it would have replaced. The choice is on that diff, and in the palette. */
export class ConflictReview implements vscode.Disposable {
  private readonly subscriptions: vscode.Disposable;
  /** The version that the person was shown, for each tab whose conflict is not settled. */
  private readonly shown = new Map<string, Entry>();

  constructor(private readonly files: EntryFiles) {
    const forgetIfClean = (document: vscode.TextDocument): void => {
      if (!document.isDirty && this.shown.delete(document.uri.toString())) this.tellMenus();
    };
    this.subscriptions = vscode.Disposable.from(
      files.onDidConflict((conflict) => this.review(conflict).catch(showFailure)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => forgetIfClean(document)),
      vscode.workspace.onDidCloseTextDocument(forgetIfClean),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  commands(): Commands {
    const onTab = (act: (document: vscode.TextDocument, seen: Entry) => Promise<void>) => async (target: unknown) => {
      const uri = target instanceof vscode.Uri ? target : uriOfTab(vscode.window.tabGroups.activeTabGroup.activeTab);
      if (uri) await this.settle(uri, this.shown.get(uri.toString()), act);
    };
    return { saveMine: onTab((document, seen) => this.files.saveOver(document, seen)), discardMine: onTab(discard) };
  }

  private async review({ uri, address, current: { entry } }: SaveConflict): Promise<void> {
    this.shown.set(uri.toString(), entry);
    this.tellMenus();

    const title = oneLine(entry.title, 60);
    const theirs = entryUri({ ...address, version: entry.version }, entry.title);
    const name = t("{0}: version {1} ↔ your text", title, entry.version);
    await vscode.commands.executeCommand("vscode.diff", theirs, uri, name, placeForDiff(uri));

    const keepMine = entry.archived ? t("Restore and Save Mine") : t("Save Mine as a New Version");
    const message = entry.archived
      ? t('"{0}" was deleted while you were editing it.', title)
      : t('"{0}" was changed while you were editing it. Take what you need from the left into your text, then choose.', title);
    const choice = await vscode.window.showWarningMessage(message, keepMine, t("Discard Mine"));
    if (choice) await this.settle(uri, entry, choice === keepMine ? (document) => this.files.saveOver(document, entry) : discard);
  }

  private async settle(
    uri: vscode.Uri,
    seen: Entry | undefined,
    act: (document: vscode.TextDocument, seen: Entry) => Promise<void>,
  ): Promise<void> {
    const document = openDocument(uri);
    // A toast outlasts its conflict, and must not act on what was typed since.
    if (!document || !seen || this.shown.get(uri.toString())?.version !== seen.version) {
      return offer(t("That conflict is over, so nothing was done."));
    }
    await act(document, seen);
    if (document.isDirty) return;
    await show(document);
    await vscode.window.tabGroups.close(tabsOn(uri, vscode.TabInputTextDiff));
  }

  private tellMenus(): void {
    setContext("conflicts", [...this.shown.keys()]);
  }
}

function tabsOn(uri: vscode.Uri, kind: typeof vscode.TabInputText | typeof vscode.TabInputTextDiff): vscode.Tab[] {
  return allTabs().filter((tab) => tab.input instanceof kind && uriOfTab(tab)?.toString() === uri.toString());
}

/** With Auto Save the person may be in the middle of a word, or somewhere else, so the diff must not take their keys. */
function placeForDiff(uri: vscode.Uri): vscode.TextDocumentShowOptions {
  const document = openDocument(uri);
  if (document && autoSaveOf(document) !== "off") {
    const earlier = tabsOn(uri, vscode.TabInputTextDiff)[0];
    return { viewColumn: earlier?.group.viewColumn ?? vscode.ViewColumn.Beside, preserveFocus: true };
  }
  const editor = vscode.window.visibleTextEditors.find((each) => each.document === document);
  return editor ? { selection: editor.selection } : {};
}

async function show(document: vscode.TextDocument): Promise<void> {
  await vscode.window.showTextDocument(document, tabsOn(document.uri, vscode.TabInputText)[0]?.group.viewColumn);
}

async function discard(document: vscode.TextDocument): Promise<void> {
  await show(document);
  await vscode.commands.executeCommand("workbench.action.files.revert");
}
