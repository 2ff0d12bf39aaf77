import { readFile } from "node:fs/promises";
import * as vscode from "vscode";
import { type Backend, openFolders } from "../backend/backend";
import { isContainer, isErasedByRebuild } from "../backend/host";
import { confirm } from "../ui/commands";
import { inert } from "../ui/text";

const { t } = vscode.l10n;
const acceptedKey = "acceptedErasableHome";

/** In a dev container, asks before the first write to a home that a rebuild will erase. */
export function guardErasableHome(backend: Backend, state: vscode.Memento): void {
  if (!isContainer(vscode.env.remoteName)) return;
  const danger = async (folder: string): Promise<string | undefined> => {
    if (state.get(acceptedKey) || (await backend.call(folder, "teamStatus", {})).url) return undefined;
    const { data_dir } = await backend.call(folder, "describeFolder", {});
    if (!isErasedByRebuild(data_dir, await readFile("/proc/self/mountinfo", "utf8"))) return undefined;
    return t("Rebuilding this container erases {0}, where Freshet keeps its entries. Mount a volume there.", data_dir);
  };
  backend.beforeWriting = async (folder) => {
    const advice = await danger(folder);
    if (!advice) return;
    if (!(await confirm(t("Save where a rebuild will erase it?"), advice, t("Save Anyway"))))
      throw new vscode.CancellationError();
    await state.update(acceptedKey, true);
  };
  // An assistant writes through a process of its own, with nobody to ask, so this is also said at the start.
  const [first] = openFolders();
  if (!first) return;
  danger(first).then(
    (advice) => advice && vscode.window.showWarningMessage(inert(advice)),
    () => undefined, // the backend reports its own failure
  );
}
