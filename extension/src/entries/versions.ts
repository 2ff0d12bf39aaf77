import * as vscode from "vscode";
import type { Version } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { type Commands, offer } from "../ui/commands";
import { authorName, named, when } from "../ui/labels";
import { oneLine } from "../ui/text";
import { versionName } from "../views/historyView";
import { openEntry } from "./entries";
import { refOf, type Targets } from "./targets";
import { offerUndo, spanOf } from "./undo";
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
    showChange: (target) => {
      const address = target as Required<EntryAddress>;
      return compare(backend, address, address.version - 1, address.version);
    },
    compareVersions: async (target, selection) => {
      const address: EntryAddress | undefined = await targets.entry(target);
      if (!address) return;
      const selected: EntryAddress[] = Array.isArray(selection) && selection.length === 2 ? selection : [address];
      const one = selected[0]?.version ?? (await pickVersion(backend, address, t("Choose a version to compare"), () => false));
      if (!one) return;
      const other =
        selected[1]?.version ??
        (await pickVersion(backend, address, t("Compare version {0} with", one), ({ version }) => version === one));
      if (other) await compare(backend, address, Math.min(one, other), Math.max(one, other));
    },
    revert: async (target) => {
      const address: EntryAddress | undefined = await targets.entry(target);
      if (!address) return;
      const version =
        address.version ?? (await pickVersion(backend, address, t("Choose the version to bring back"), (_, age) => age === 0));
      if (version) await revert(backend, address, version);
    },
    undoChange: async (target) => {
      const address = refOf(target) as Required<EntryAddress>;
      await backend.call(address.folder, "undoChanges", { spans: [spanOf(address)] });
    },
  };
}

/** Opens VS Code's diff of two versions. */
export async function compare(backend: Backend, { folder, id }: EntryAddress, older: number, newer: number): Promise<void> {
  const { title } = await backend.call(folder, "getEntry", { id });
  const side = (version: number): vscode.Uri => entryUri({ folder, id, version }, title);
  const range = older === 0 ? `v${newer}` : `v${older} ↔ v${newer}`;
  await vscode.commands.executeCommand("vscode.diff", side(older), side(newer), `${oneLine(title, 60)} (${range})`);
}

async function pickVersion(
  backend: Backend,
  { folder, id }: EntryAddress,
  placeHolder: string,
  isLeftOut: (version: Version, age: number) => boolean,
): Promise<number | undefined> {
  const { versions } = await backend.call(folder, "getHistory", { id });
  if (versions.length === 1) {
    offer(t("This entry has only one version."));
    return undefined;
  }
  const items = versions
    .filter((version, age) => !isLeftOut(version, age))
    .map((version) => ({
      label: versionName(version),
      description: oneLine(`${authorName(version)}, ${when(version.created_at)}`),
      number: version.version,
    }));
  return (await vscode.window.showQuickPick(items, { ignoreFocusOut: true, placeHolder }))?.number;
}

async function revert(backend: Backend, { folder, id }: EntryAddress, version: number): Promise<void> {
  const reverted = await backend.call(folder, "updateEntry", { id, revert_to: version });
  if (!reverted.changed) return offer(t("{0} already says what version {1} did.", named([reverted]), version));
  offerUndo(backend, folder, t("Reverted {0} to version {1}.", named([reverted]), version), [spanOf(reverted)]);
}
