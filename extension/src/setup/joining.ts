import * as vscode from "vscode";
import type { Joined } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { leadFolders } from "../backend/folders";
import { chooseFolder } from "../entries/targets";
import { type Commands, confirm, offer, withProgress } from "../ui/commands";
import { askText } from "../ui/prompts";
import { inert, oneLine } from "../ui/text";

const { t } = vscode.l10n;

export function teamCommands(backend: Backend): Commands {
  const inFolder =
    (run: (folder: string) => Promise<void>) =>
    async (target: unknown): Promise<void> => {
      const folder = await chooseFolder(backend, target);
      if (folder) await run(folder);
    };
  return {
    joinTeam: inFolder((folder) => join(backend, folder)),
    leaveTeam: inFolder(async (folder) => {
      const detail = t("This folder returns to its local workspace. To join again you will need a token.");
      if (!(await confirm(t("Leave the team?"), detail, t("Leave")))) return;
      await backend.call(folder, "leaveTeam", {});
      backend.announceReload();
    }),
    openConsole: inFolder(async (folder) => {
      const { url } = await backend.call(folder, "consoleLink", {});
      await vscode.env.openExternal(vscode.Uri.parse(url));
    }),
  };
}

/** A repository may name its team's server. Nothing is contacted until the person has agreed and given a token. */
export async function offerToJoin(backend: Backend, state: vscode.Memento): Promise<void> {
  for (const folder of await leadFolders(backend)) {
    const { offered } = await backend.call(folder, "teamStatus", {});
    const declined = `declined:${offered}`;
    if (!offered || state.get(declined)) continue;
    offer(t("This repository's team keeps its knowledge at {0}.", offered), {
      [t("Join")]: () => join(backend, folder),
      [t("Don't Ask Again")]: () => state.update(declined, true),
    });
  }
}

async function join(backend: Backend, folder: string): Promise<void> {
  const title = t("Join a Team");
  const status = await backend.call(folder, "teamStatus", {}).catch(() => undefined); // joining mends a damaged pointer
  const url = await askText({
    title,
    value: status?.url ?? status?.offered ?? "",
    prompt: t("The address of the team's server"),
  });
  const token = url && (await askText({ title, password: true, prompt: inert(t("Your token. It is sent only to {0}.", url)) }));
  if (!url || !token) return;
  const plan = await withProgress(t("Connecting…"), backend.call(folder, "joinTeam", { url, token, dry_run: true }));
  const doubt = t("The team's entries were written at commits that this clone does not have.");
  if (plan.unrelated && !(await confirm(t("Is {0} the team of this repository?", oneLine(plan.name)), doubt, t("Join")))) return;
  const preview = { url, token, dry_run: true, push: true };
  const canPush = plan.local_entries > 0 && plan.role !== "viewer";
  const push = canPush && (await choosePush(await withProgress(t("Connecting…"), backend.call(folder, "joinTeam", preview))));
  if (push === undefined) return;
  const joined = await withProgress(t("Joining…"), backend.call(folder, "joinTeam", { url, token, push }));
  backend.announceReload();
  offer(t("Joined {0} as {1}.", oneLine(joined.name), joined.email));
}

async function choosePush({ name, pushed }: Joined): Promise<boolean | undefined> {
  const { created = 0, unchanged = 0, differs = 0 } = pushed ?? {};
  const detail = t("{0} new, {1} there already, {2} that differ and stay as the team has them.", created, unchanged, differs);
  const choices = [
    { label: t("Join and upload my entries"), detail, push: true },
    { label: t("Join without uploading"), detail: t("Your local workspace is kept either way."), push: false },
  ];
  return (await vscode.window.showQuickPick(choices, { title: oneLine(name), ignoreFocusOut: true }))?.push;
}
