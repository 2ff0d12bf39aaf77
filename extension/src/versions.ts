import * as vscode from "vscode";
import type { Backend } from "./backend";
import { type Commands, offer } from "./commands";
import { openEntry } from "./entries";
import { versionName } from "./historyView";
import { authorName, when } from "./labels";
import type { Targets } from "./targets";
import { oneLine } from "./text";
import { type EntryAddress, entryUri } from "./uris";

const { t } = vscode.l10n;

export function versionCommands(backend: Backend, targets: Targets): Commands {
  return {
    showHistory: async (target) => {
      const ref = await targets.entry(target);
      if (!ref) return;
      await openEntry(backend, ref);
      await vscode.commands.executeCommand("freshet.history.focus");
    },
    showChange: (target) => showChange(backend, target as Required<EntryAddress>),
    revert: async (target) => {
      const address: EntryAddress | undefined = await targets.entry(target);
      const version = address && (address.version ?? (await pickPastVersion(backend, address)));
      if (address && version) await revert(backend, address, version);
    },
  };
}

/** Opens VS Code's diff of a version against the one before it. */
async function showChange(backend: Backend, { folder, id, version }: Required<EntryAddress>): Promise<void> {
  const { title } = await backend.call(folder, "getEntry", { id });
  const side = (number: number): vscode.Uri => entryUri({ folder, id, version: number }, title);
  const range = version === 1 ? "v1" : `v${version - 1} ↔ v${version}`;
  await vscode.commands.executeCommand("vscode.diff", side(version - 1), side(version), `${oneLine(title, 60)} (${range})`);
}

async function pickPastVersion(backend: Backend, { folder, id }: EntryAddress): Promise<number | undefined> {
  const past = (await backend.call(folder, "getHistory", { id })).versions.slice(1);
  if (past.length === 0) {
    offer(t("This entry has only one version."));
    return undefined;
  }
  const items = past.map((version) => ({
    label: versionName(version),
    description: oneLine(`${authorName(version)}, ${when(version.created_at)}`),
    number: version.version,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: t("Choose the version to bring back") }))?.number;
}

async function revert(backend: Backend, { folder, id }: EntryAddress, version: number): Promise<void> {
  const reverted = await backend.call(folder, "updateEntry", { id, revert_to: version });
  const title = oneLine(reverted.title, 60);
  if (!reverted.changed) return offer(t('"{0}" already says what version {1} did.', title, version));
  const undo = { id, revert_to: reverted.version - 1, expected_version: reverted.version };
  offer(t('Reverted "{0}" to version {1}.', title, version), { [t("Undo")]: () => backend.call(folder, "updateEntry", undo) });
}
