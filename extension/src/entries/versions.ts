import * as vscode from "vscode";
import type { UpdateParams, Version, WriteResult } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { isSection } from "../sections/subjects";
import { explainConflict } from "../sections/tabs";
import { type Commands, offer } from "../ui/commands";
import { named } from "../ui/labels";
import { oneLine } from "../ui/text";
import { versionDetail, versionName } from "../views/historyView";
import { keepingFocus, openEntry } from "./opening";
import { refOf, type Targets } from "./targets";
import { offerUndoOf, spanOf, undoChanges } from "./undo";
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
      const change = target as Required<EntryAddress> & { isDeletion?: boolean };
      return compare(backend, change, change.version - 1, change.version, {
        ...keepingFocus,
        isDeletion: change.isDeletion === true,
      });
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
      await undoChanges(backend, address.folder, [spanOf(address)]);
    },
  };
}

/** Opens VS Code's diff of two versions. One that is a deletion keeps its text, so it is shown as empty. */
export async function compare(
  backend: Backend,
  { folder, id }: EntryAddress,
  older: number,
  newer: number,
  { isDeletion, ...options }: vscode.TextDocumentShowOptions & { isDeletion?: boolean } = {},
): Promise<void> {
  const { title } = await backend.call(folder, "getEntry", { id });
  const side = (version: number): vscode.Uri =>
    entryUri({ folder, id, version, archived: isDeletion === true && isSection({ id }) }, title);
  const range = older === 0 ? `v${newer}` : `v${older} ↔ v${newer}`;
  await vscode.commands.executeCommand(
    "vscode.diff",
    side(older),
    side(isDeletion ? 0 : newer),
    `${oneLine(title, 60)} (${range})`,
    options,
  );
}

async function pickVersion(
  backend: Backend,
  { folder, id }: EntryAddress,
  placeHolder: string,
  isLeftOut: (version: Version, age: number) => boolean,
): Promise<number | undefined> {
  const { versions } = await backend.call(folder, "getHistory", { id });
  if (versions.length === 1) {
    offer(t("It has only one version."));
    return undefined;
  }
  const items = versions
    .filter((version, age) => !isLeftOut(version, age))
    .map((version) => ({
      label: versionName(version),
      description: versionDetail(version),
      number: version.version,
    }));
  return (await vscode.window.showQuickPick(items, { ignoreFocusOut: true, placeHolder }))?.number;
}

async function revert(backend: Backend, { folder, id }: EntryAddress, version: number): Promise<void> {
  const params = { id, revert_to: version };
  const reverted = isSection({ id })
    ? await revertSection(backend, folder, params)
    : await backend.call(folder, "updateEntry", params);
  if (!reverted.changed) return offer(t("{0} already says what version {1} did.", named([reverted]), version));
  await offerUndoOf(backend, folder, t("Reverted {0} to version {1}.", named([reverted]), version), reverted);
}

/** Naming the text on disk lets a revert replace what was written by hand, and keeps it from replacing what is unsaved. */
async function revertSection(backend: Backend, folder: string, params: UpdateParams): Promise<WriteResult> {
  const { version_id } = await backend.call(folder, "getEntry", { id: params.id });
  return backend.call(folder, "updateEntry", { ...params, expected_version_id: version_id }).catch(explainConflict);
}
