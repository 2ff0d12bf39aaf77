import * as vscode from "vscode";
import { fileName } from "../ui/text";

export const entryScheme = "freshet";

/** An entry in one of the window's folders, or with `version` a read-only view of its past. Version 0 is empty. */
export interface EntryAddress {
  folder: string;
  id: string;
  version?: number;
  /** With a version, asks for the deleted section whose id a namesake has taken over. */
  archived?: boolean;
}

/** Only the id and the query identify the entry. The title is there to name the tab. */
export function entryUri({ folder, id, version, archived }: EntryAddress, title: string): vscode.Uri {
  const query = new URLSearchParams({ folder, ...(version === undefined ? {} : { version: String(version) }) });
  if (archived) query.set("archived", "");
  return vscode.Uri.from({ scheme: entryScheme, path: `/${id}/${fileName(title)}.md`, query: query.toString() });
}

export function addressOf(uri: vscode.Uri | undefined): EntryAddress | undefined {
  const [, id, name] = uri?.path.split("/") ?? [];
  const query = new URLSearchParams(uri?.query);
  const folder = query.get("folder");
  if (uri?.scheme !== entryScheme || !id || !name || !folder) return undefined;
  if (!query.has("version")) return { folder, id };
  return { folder, id, version: Number(query.get("version")), ...(query.has("archived") && { archived: true }) };
}

export function openDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
}

export function uriOfTab(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  if (tab?.input instanceof vscode.TabInputTextDiff) return tab.input.modified;
  return tab?.input instanceof vscode.TabInputText ? tab.input.uri : undefined;
}

/** The entry in the active tab, whether it is being edited or compared. */
export function activeEntry(): EntryAddress | undefined {
  const address = addressOf(uriOfTab(vscode.window.tabGroups.activeTabGroup.activeTab));
  return address && { folder: address.folder, id: address.id };
}

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

/** The tabs that show an entry, in any of its versions. */
export function tabsShowing({ folder, id }: EntryAddress): vscode.Tab[] {
  return allTabs().filter((tab) => {
    const address = addressOf(uriOfTab(tab));
    return address?.folder === folder && address.id === id;
  });
}

/** The tabs in which an entry is being edited. */
export function tabsOf(address: EntryAddress): vscode.Tab[] {
  return tabsShowing(address).filter((tab) => addressOf(uriOfTab(tab))?.version === undefined);
}

/** A tab with unsaved text stays open, so that the text is not lost. The focus stays too, or the next Delete would edit a file. */
export async function closeClean(tabs: vscode.Tab[]): Promise<void> {
  const clean = tabs.filter((tab) => !tab.isDirty);
  if (clean.length > 0) await vscode.window.tabGroups.close(clean, true);
}
