import * as vscode from "vscode";
import type { Backend } from "../backend/backend";
import { openPassage } from "../entries/passages";
import { chooseFolder } from "../entries/targets";
import { type Commands, offer, withProgress } from "../ui/commands";
import { inert, oneLine } from "../ui/text";

const { t } = vscode.l10n;

export function checkCommands(backend: Backend): Commands {
  return {
    check: async () => {
      const folder = await chooseFolder(backend);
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
      if (picked) await openPassage(backend, folder, picked.finding);
    },
  };
}
