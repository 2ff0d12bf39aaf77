import * as path from "node:path";
import * as vscode from "vscode";
import { type Backend, openFolders } from "./backend";

/** Maps each of the window's folders to the first that is in the same checkout. They have the same knowledge, and that one shows it. */
async function leads(backend: Backend): Promise<Map<string, string>> {
  const folders = openFolders();
  const rootOf = async (folder: string): Promise<string> => {
    const described = await backend.call(folder, "describeFolder", {}).catch(() => undefined); // the views say what is wrong
    return described?.root ?? folder;
  };
  const roots = folders.length > 1 ? await Promise.all(folders.map(rootOf)) : folders;
  const leadAt = (index: number): string | undefined => folders.find((_, other) => roots[other] === roots[index]);
  return new Map(folders.map((folder, index) => [folder, leadAt(index) ?? folder]));
}

/** One of the window's folders for each checkout. */
export async function leadFolders(backend: Backend): Promise<string[]> {
  return [...new Set((await leads(backend)).values())];
}

export async function leadOf(backend: Backend, folder: string): Promise<string> {
  return (await leads(backend)).get(folder) ?? folder;
}

/** What tells a folder from the window's others. It is empty if there are none. */
export function folderName(folder: string): string {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length <= 1) return "";
  const name = folders.find(({ uri }) => uri.fsPath === folder)?.name ?? path.basename(folder);
  return folders.filter((each) => each.name === name).length > 1 ? folder : name;
}
