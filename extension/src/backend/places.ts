import { join, posix } from "node:path";
import * as vscode from "vscode";
import type { Backend } from "./backend";
import { leadOf } from "./folders";

/** A path from the root of the repository that one of the window's folders is in. */
export interface Place {
  folder: string;
  path: string;
}

/** Where a file is in its workspace. Anything that is not a file in one of the window's folders is nowhere. */
export async function placeOf(backend: Backend, uri: vscode.Uri | undefined): Promise<Place | undefined> {
  const folder = uri?.scheme === "file" ? vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath : undefined;
  if (!uri || !folder) return undefined;
  const { path } = await backend.call(folder, "describeFolder", { file: uri.fsPath });
  return { folder: await leadOf(backend, folder), path };
}

/** Where a file of a folder's repository is. The root has its links resolved, and a tab opened by that name would be a second one. */
export async function uriOf(backend: Backend, folder: string, file: string): Promise<vscode.Uri> {
  const { root, path } = await backend.call(folder, "describeFolder", {});
  const fromRoot = posix.join("/", file);
  return vscode.Uri.file(covers(path, fromRoot) ? join(folder, posix.relative(path, fromRoot)) : join(root, fromRoot));
}

export function covers(scope: string, path: string): boolean {
  return scope === "/" || `${path}/`.startsWith(`${scope}/`);
}
