import * as vscode from "vscode";
import type { Backend } from "./backend";

/** A path from the root of the repository that one of the window's folders is in. */
export interface Place {
  folder: string;
  path: string;
}

/** Where a file is in its workspace. Anything that is not a file in one of the window's folders is nowhere. */
export async function placeOf(backend: Backend, uri: vscode.Uri | undefined): Promise<Place | undefined> {
  const folder = uri?.scheme === "file" ? vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath : undefined;
  if (!uri || !folder) return undefined;
  return { folder, path: (await backend.call(folder, "describeFolder", { file: uri.fsPath })).path };
}

export function covers(scope: string, path: string): boolean {
  return scope === "/" || `${path}/`.startsWith(`${scope}/`);
}
