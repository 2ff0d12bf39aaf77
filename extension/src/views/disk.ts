import * as vscode from "vscode";

/** Gathers the file events of a save, a checkout or a build into one. */
const settlingMs = 700;

/** Calls `changed` once files have stopped changing. Any file may be what an instruction names. */
export function watchDisk(changed: () => void): vscode.Disposable {
  const files = vscode.workspace.createFileSystemWatcher("**");
  let settling: NodeJS.Timeout | undefined;
  const noteChange = (uri: vscode.Uri): void => {
    // A check runs git, which must not start the next one. The backend announces commits.
    if (uri.scheme !== "file" || uri.path.split("/").includes(".git")) return;
    clearTimeout(settling);
    settling = setTimeout(changed, settlingMs);
  };
  return vscode.Disposable.from(
    files,
    files.onDidChange(noteChange),
    files.onDidCreate(noteChange),
    files.onDidDelete(noteChange),
    new vscode.Disposable(() => clearTimeout(settling)),
  );
}
