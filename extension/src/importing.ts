import * as vscode from "vscode";
import type { Backend } from "./backend";
import { type Commands, offer } from "./commands";
import { chooseFolder } from "./targets";
import { inert } from "./text";

const { t } = vscode.l10n;

export function importCommands(backend: Backend): Commands {
  return {
    import: async () => {
      const folder = await chooseFolder();
      if (!folder) return;
      const progress = { location: vscode.ProgressLocation.Notification, title: t("Importing instruction files…") };
      const result = await vscode.window.withProgress(progress, () => backend.call(folder, "importFiles", {}));
      for (const { file, message } of result.problems) void vscode.window.showWarningMessage(inert(`${file}: ${message}`));
      if (result.files.length === 0) return offer(t("Found no instruction files, such as AGENTS.md or CLAUDE.md."));
      const summary = t("Imported: {0} new, {1} updated, {2} unchanged.", result.created, result.updated, result.unchanged);
      offer(result.differs > 0 ? `${summary} ${t("Left as Freshet has them: {0}.", result.differs)}` : summary);
    },
  };
}
