import * as vscode from "vscode";
import type { Finding } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { uriOf } from "../backend/places";
import { openEntry } from "../entries/opening";
import { chooseFolder } from "../entries/targets";
import { type Commands, offer, withProgress } from "../ui/commands";
import { inert, oneLine } from "../ui/text";

const { t } = vscode.l10n;

export function checkCommands(backend: Backend): Commands {
  return {
    check: async () => {
      const folder = await chooseFolder();
      if (!folder) return;
      const checked = await withProgress(t("Checking instruction files and entries…"), backend.call(folder, "check", {}));
      for (const gap of checked.unchecked) void vscode.window.showWarningMessage(inert(gap));
      if (checked.findings.length === 0) {
        return offer(
          t("Found nothing stale. Files checked: {0}. Entries checked: {1}.", checked.files_checked, checked.entries_checked),
        );
      }
      const items = checked.findings.map((finding) => ({
        label: oneLine(finding.file ? `${finding.file}:${finding.line}` : (finding.entry_title ?? "")),
        description: finding.file ? "" : t("entry"),
        detail: oneLine(finding.message, 200),
        finding,
      }));
      const picked = await vscode.window.showQuickPick(items, { title: t("Stale: {0}", items.length), matchOnDetail: true });
      if (picked) await reveal(backend, folder, picked.finding);
    },
  };
}

/** Opens what a finding is in. Its diagnostic there has the quick fixes. */
async function reveal(backend: Backend, folder: string, { file, entry_id, line, column }: Finding): Promise<void> {
  if (!file) return openEntry(backend, { folder, id: entry_id ?? "" });
  const at = new vscode.Position(line - 1, column - 1);
  await vscode.window.showTextDocument(await uriOf(backend, folder, file), { selection: new vscode.Range(at, at) });
}
