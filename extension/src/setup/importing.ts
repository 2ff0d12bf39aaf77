import * as vscode from "vscode";
import type { Imported, ImportItem, UndoImportParams } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { chooseFolder } from "../entries/targets";
import { type Commands, offer, offerToTakeBack, withProgress } from "../ui/commands";
import { kindIcon, kindName } from "../ui/labels";
import { inert, oneLine } from "../ui/text";

const { t } = vscode.l10n;

export function importCommands(backend: Backend): Commands {
  const undo = async (folder: string, params: UndoImportParams): Promise<void> => {
    const { undone, kept } = await backend.call(folder, "undoImport", params);
    offer(
      [
        t("Entries taken back: {0}.", undone),
        kept.length > 0 ? t("Kept because they were changed since: {0}.", kept.length) : "",
      ].join(" "),
    );
  };

  return {
    import: async () => {
      const folder = await chooseFolder(backend);
      if (!folder) return;
      const plan = await withProgress(t("Reading instruction files…"), backend.call(folder, "importFiles", { dry_run: true }));
      for (const { file, message } of plan.problems) void vscode.window.showWarningMessage(inert(`${file}: ${message}`));
      if (plan.files.length === 0) return offer(t("Found no instruction files, such as AGENTS.md or CLAUDE.md."));
      const changes = plan.entries.filter(({ outcome }) => outcome === "created" || outcome === "updated");
      if (changes.length === 0) return offer(summary(plan));

      const chosen = await choose(changes);
      if (!chosen?.length) return;
      const skip = changes.filter((item) => !chosen.includes(item)).flatMap(({ origin }) => origin ?? []);
      const result = await withProgress(t("Importing…"), backend.call(folder, "importFiles", { skip }));
      const { import_id } = result;
      offerToTakeBack(summary(result), import_id ? { [t("Undo")]: () => undo(folder, { import_id }) } : {});
    },
    undoImport: async () => {
      const folder = await chooseFolder(backend);
      if (folder) await undo(folder, {});
    },
  };
}

/** The preview: a checkbox for each section, under its file. */
async function choose(changes: ImportItem[]): Promise<ImportItem[] | undefined> {
  const items = changes.flatMap((change, i): (vscode.QuickPickItem & { change?: ImportItem })[] => {
    const file = change.origin?.file ?? "";
    // Typing filters by the description, and drops the separators.
    const description = [kindName(change), change.node_path, file.slice(1), change.outcome === "updated" && t("new version")]
      .filter(Boolean)
      .join(" · ");
    const row = {
      label: oneLine(change.title),
      description: oneLine(description),
      iconPath: kindIcon(change),
      picked: true,
      change,
    };
    return file === changes[i - 1]?.origin?.file
      ? [row]
      : [{ label: oneLine(file.slice(1)), kind: vscode.QuickPickItemKind.Separator }, row];
  });
  const options = {
    title: t("Keep copies of these in Freshet? Assistants get them without this, and your files are not changed."),
    matchOnDescription: true,
    ignoreFocusOut: true,
  };
  return (await vscode.window.showQuickPick(items, { ...options, canPickMany: true }))?.flatMap(({ change }) => change ?? []);
}

function summary(result: Imported): string {
  const counts = t("Imported: {0} new, {1} updated, {2} unchanged.", result.created, result.updated, result.unchanged);
  return result.differs > 0 ? `${counts} ${t("Left as Freshet has them: {0}.", result.differs)}` : counts;
}
