import * as vscode from "vscode";
import type { EntryChange } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { leadOf } from "../backend/folders";
import { isSection } from "../sections/subjects";
import { unsavedAmong } from "../sections/tabs";
import { isOn, offerToTakeBack } from "../ui/commands";
import { named } from "../ui/labels";
import { oneLine } from "../ui/text";
import { Burst, type Outcome, outcomesOf } from "./bursts";
import { spanOf, undoChanges } from "./undo";
import { entryUri } from "./uris";
import { compare } from "./versions";

const { t } = vscode.l10n;
const quietMs = 2000;
const longestBurstMs = 20_000;

interface Noted extends EntryChange {
  folder: string;
  /** Is set if its file's tab had unsaved text. An assistant writes to the disk, and such a tab does not follow. */
  missesTab: boolean;
}

/** Whatever an assistant does to an entry or a section is shown, one click from undone. */
export function announceAssistantChanges(backend: Backend): vscode.Disposable {
  const burst = new Burst<Noted>(quietMs, longestBurstMs, (changes) => {
    for (const folder of new Set(changes.map((change) => change.folder))) {
      announce(
        backend,
        folder,
        changes.filter((change) => change.folder === folder),
      );
    }
  });
  const subscription = backend.onDidChange(async ({ folder, changes }) => {
    const byAssistants = changes.filter((change) => change.assistant && change.version);
    if (!isOn("announceAssistantChanges") || byAssistants.length === 0) return;
    // Each folder of one checkout announces the same changes.
    if ((await leadOf(backend, folder)) !== folder) return;
    // In a team, an assistant's own person gets the toast. The others have History.
    const me = (await backend.call(folder, "teamStatus", {}).catch(() => undefined))?.email;
    // A section's changes are all from this worktree, so they are the person's own.
    const own = byAssistants.filter((change) => !me || change.person === me || isSection(change));
    const files = own.map(({ file }) => file);
    const unsaved = await unsavedAmong(backend, folder, files).catch((): string[] => []);
    for (const change of own) burst.add({ ...change, folder, missesTab: unsaved.includes(change.file ?? "") });
  });
  return vscode.Disposable.from(burst, subscription);
}

function announce(backend: Backend, folder: string, changes: Noted[]): void {
  const outcomes = outcomesOf(changes);
  const actions = new Set(outcomes.map(({ action }) => action));
  if (!outcomes[0]) return;
  const who = oneLine([...new Set(changes.map(({ assistant }) => assistant))].join(", "), 60);
  const [file, ...otherFiles] = new Set(changes.map((change) => change.file));
  const what = file && otherFiles.length === 0 ? t("{0} in {1}", named(outcomes), oneLine(file, 60)) : named(outcomes);
  const spans = outcomes.map(({ id, before, after, action }) => ({
    ...spanOf({ id, version: after, isDeletion: action === "deleted" }),
    before,
  }));
  const undo = (): Promise<unknown> => undoChanges(backend, folder, spans);
  const action = actions.size === 1 ? outcomes[0].action : "mixed";
  const report = {
    added: t("{0} added {1}.", who, what),
    edited: t("{0} edited {1}.", who, what),
    deleted: t("{0} deleted {1}.", who, what),
    mixed: t("{0} changed {1}.", who, what),
  }[action];
  const missed = changes.find((change) => change.missesTab)?.file;
  const message = missed
    ? `${report} ${t("The tab of {0} has unsaved text, and lacks this change.", oneLine(missed, 60))}`
    : report;
  const isInFiles = outcomes.every(isSection);
  const takeBack = { [action === "edited" || isInFiles ? t("Revert") : t("Undo")]: undo };
  if (action === "deleted" && outcomes.length === 1 && !isInFiles) {
    offerToTakeBack(message, takeBack);
    return;
  }
  offerToTakeBack(message, {
    [t("Review")]: async () => {
      await review(backend, folder, outcomes);
      // A click closes the toast, and the choice is still to be made.
      offerToTakeBack(message, takeBack);
    },
    ...takeBack,
  });
}

async function review(backend: Backend, folder: string, outcomes: Outcome[]): Promise<void> {
  const [only] = outcomes;
  if (only && outcomes.length === 1)
    return compare(backend, { folder, id: only.id }, only.before, only.after, { isDeletion: only.action === "deleted" });
  const pairs = outcomes.map(({ id, title, before, after, action }) => {
    const archived = action === "deleted" && isSection({ id });
    const side = (version: number): vscode.Uri => entryUri({ folder, id, version, archived }, title);
    return [side(after), side(before), side(action === "deleted" ? 0 : after)];
  });
  await vscode.commands.executeCommand("vscode.changes", t("Changes by assistants"), pairs);
}
