import * as vscode from "vscode";
import type { Backend } from "../backend/backend";
import { leadFolders } from "../backend/folders";
import { mostChoices } from "../entries/targets";
import { Latest } from "../ui/latest";

/** A team server's clock may be behind this one, and must not be asked again at once. */
const shortestWaitMs = 1000;

/** A claim ends by the clock, with no write to announce it. This has the views load again when one does. */
export function reloadWhenClaimsEnd(backend: Backend): vscode.Disposable {
  const looks = new Latest();
  let timer: NodeJS.Timeout | undefined;

  const endsIn = async (folder: string): Promise<number[]> => {
    const { refreshes } = await backend.call(folder, "listRefreshes", { statuses: ["in_progress"], limit: mostChoices });
    return refreshes.flatMap(({ lease_ends_at }) => (lease_ends_at ? Date.parse(lease_ends_at) : []));
  };
  const look = async (): Promise<void> => {
    const isLatest = looks.begin();
    const folders = await leadFolders(backend);
    const ends = (await Promise.all(folders.map((folder) => endsIn(folder).catch(() => [])))).flat(); // the views say what is wrong
    if (!isLatest()) return;
    clearTimeout(timer);
    if (ends.length === 0) return;
    timer = setTimeout(() => backend.announceReload(), Math.max(Math.min(...ends) - Date.now(), shortestWaitMs));
  };

  void look();
  return vscode.Disposable.from(backend.onDidChange(look), new vscode.Disposable(() => clearTimeout(timer)));
}
