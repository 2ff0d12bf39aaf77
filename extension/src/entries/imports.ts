import * as vscode from "vscode";
import type { ChosenImports } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { isSection } from "../sections/subjects";
import { type Commands, confirm, offer } from "../ui/commands";
import { entryItem, named } from "../ui/labels";
import { chooseFolder, mostChoices, type Targets } from "./targets";

const { t } = vscode.l10n;

/** An imported entry is a second copy. These commands leave its text with one owner: the file, or Freshet. */
export function ownerCommands(backend: Backend, targets: Targets): Commands {
  const onImports =
    (title: string, act: (folder: string, chosen: ChosenImports) => Promise<void>) =>
    async (target: unknown, selection: unknown): Promise<void> => {
      if (target === undefined) {
        const folder = await chooseFolder(backend);
        const chosen = folder && (await pickImports(backend, folder, title));
        if (folder && chosen) await act(folder, chosen);
        return;
      }
      const refs = (await targets.entries(target, selection)).filter((ref) => !isSection(ref));
      for (const folder of new Set(refs.map((ref) => ref.folder))) {
        await act(folder, { ids: refs.filter((ref) => ref.folder === folder).map(({ id }) => id) });
      }
    };

  return {
    followFile: onImports(t("Follow File"), async (folder, chosen) => {
      const { entries, left } = await backend.call(folder, "followImports", chosen);
      const followed =
        entries.length > 0 ? t("The file now speaks for {0}. Freshet's copy is in the archive.", named(entries)) : "";
      const kept = left.length > 0 ? t("Kept {0}, whose text is not in a file of this checkout.", named(left)) : "";
      offer(`${followed} ${kept}`.trim());
    }),
    detach: onImports(t("Detach from File"), async (folder, chosen) => {
      const detail = t("Freshet keeps the text as its own, and stops following the file. That section of the file stays hidden.");
      if (!(await confirm(t("Detach from the file?"), detail, t("Detach")))) return;
      const { entries } = await backend.call(folder, "detachImports", chosen);
      offer(t("Detached {0}.", named(entries)));
    }),
  };
}

async function pickImports(backend: Backend, folder: string, title: string): Promise<ChosenImports | undefined> {
  const { entries } = await backend.call(folder, "listEntries", { limit: mostChoices });
  const imports = entries.filter(({ origin }) => origin && !origin.detached);
  if (imports.length === 0) {
    offer(t("No entry was imported from a file."));
    return undefined;
  }
  const items: (vscode.QuickPickItem & { chosen: ChosenImports })[] = [
    { label: t("All imported entries"), iconPath: new vscode.ThemeIcon("files"), chosen: { all: true } },
    ...imports.map((entry) => ({ ...entryItem(entry, entry.origin?.file.slice(1)), chosen: { ids: [entry.id] } })),
  ];
  return (await vscode.window.showQuickPick(items, { title, matchOnDescription: true }))?.chosen;
}
