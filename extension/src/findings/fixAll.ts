import * as vscode from "vscode";
import type { FixPreview } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { chooseFolder } from "../entries/targets";
import { allTabs } from "../entries/uris";
import { unsavedAmong, withUnsavedNote } from "../sections/tabs";
import { type Commands, offer, offerToTakeBack, withProgress } from "../ui/commands";
import type { Previews } from "../ui/previews";
import type { Proposals } from "../ui/proposals";
import { fileName } from "../ui/text";

const { t } = vscode.l10n;

/** Fix All shows every change, makes them when the person agrees, and offers to take them back. */
export function fixCommands(backend: Backend, previews: Previews, proposals: Proposals): Commands {
  return {
    fixAll: async () => {
      const folder = await chooseFolder(backend);
      if (!folder) return;
      const preview = await withProgress(t("Checking instruction files and entries…"), backend.call(folder, "previewFixes", {}));
      if (preview.findings === 0) return offer(withWaitingNote(t("No finding has a fix to make now."), preview));
      await showChanges(previews, preview);
      const question = t("Make these changes? Findings that they fix: {0}.", preview.findings);
      proposals.add({
        kind: "fixAll",
        question: withWaitingNote(question, preview),
        action: t("Fix All"),
        isShownIn: showsChanges,
        make: () => apply(backend, folder, preview),
      });
    },
  };
}

function withWaitingNote(message: string, { waiting_for_merge }: FixPreview): string {
  if (waiting_for_merge === 0) return message;
  return `${message} ${t("Left in entries until the change is merged: {0}.", waiting_for_merge)}`;
}

async function showChanges(previews: Previews, { texts, token }: FixPreview): Promise<void> {
  const changes = texts.map(({ file, entry_title = "", before, after }, index) => {
    const name = file ?? `${fileName(entry_title)}.md`;
    const left = previews.add(name, `${token}-${index}-before`, before);
    const right = previews.add(name, `${token}-${index}-after`, after);
    return [right, left, right];
  });
  // An earlier preview could not be told from this one.
  await vscode.window.tabGroups.close(allTabs().filter(showsChanges));
  await vscode.commands.executeCommand("vscode.changes", t("Fixes to Make"), changes);
}

/** The API has no type for a tab of several diffs, so it is known by its title. */
function showsChanges(tab: vscode.Tab): boolean {
  return !(tab.input instanceof vscode.TabInputText) && tab.label.startsWith(t("Fixes to Make"));
}

async function apply(backend: Backend, folder: string, preview: FixPreview): Promise<void> {
  const applied = await backend.call(folder, "applyFixes", { reviewed: preview.token });
  const files = applied.files.map(({ file }) => file);
  const unsaved = await unsavedAmong(backend, folder, files);
  offerToTakeBack(withUnsavedNote(t("Findings fixed: {0}.", preview.findings), unsaved), {
    [t("Undo")]: () => backend.call(folder, "undoFixes", applied),
  });
}
