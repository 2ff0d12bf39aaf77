import * as vscode from "vscode";
import type { Backend } from "../backend/backend";
import type { EntryFiles } from "./entryFiles";
import { addressOf, entryUri, tabsOf, uriOfTab } from "./uris";

/**
 * A tab works under any title, since its id names the entry. This keeps the title true, by opening a renamed
 * entry's tab afresh. That would lose unsaved text and Undo, so a tab that is being written in waits until it is next shown.
 */
export function keepTabTitles(backend: Backend, files: EntryFiles): vscode.Disposable {
  let lastSaved = "";
  let queue: Promise<unknown> = Promise.resolve();

  const retitle = async ({ document, viewColumn, selection }: vscode.TextEditor, isBeingShown: boolean): Promise<void> => {
    const address = addressOf(document.uri);
    if (!address || address.version !== undefined) return;
    const { title, version_id } = await backend.call(address.folder, "getEntry", { id: address.id });
    const uri = entryUri(address, title);
    const tab = tabsOf(address).find((each) => each.group.viewColumn === viewColumn && each.isActive);
    if (!(tab?.input instanceof vscode.TabInputText) || tab.isDirty || (version_id === lastSaved && !isBeingShown)) return;
    if (uriOfTab(tab)?.path === uri.path) return;
    await vscode.window.showTextDocument(uri, { viewColumn, selection, preserveFocus: true, preview: tab.isPreview });
    const outdated = tabsOf(address).filter((each) => uriOfTab(each)?.path === document.uri.path && !each.isDirty);
    await vscode.window.tabGroups.close(outdated, true);
  };
  // A tab that cannot be retitled, such as a purged entry's, keeps its name.
  const inTurn = (work: () => Promise<void>): void => {
    queue = queue.then(work).catch(() => undefined);
  };

  return vscode.Disposable.from(
    files.onDidSave(({ entry }) => {
      lastSaved = entry.version_id;
    }),
    backend.onDidChange(() => {
      for (const editor of vscode.window.visibleTextEditors) inTurn(() => retitle(editor, false));
    }),
    vscode.window.onDidChangeActiveTextEditor((editor) => editor && inTurn(() => retitle(editor, true))),
  );
}
