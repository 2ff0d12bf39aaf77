import * as path from "node:path";
import * as vscode from "vscode";
import type { CreateParams, Kind } from "../../shared/protocol";
import { type Backend, codeOf } from "./backend";
import { type Commands, confirm } from "./commands";
import type { Row } from "./liveTree";
import { chooseFolder, refOf, type Targets } from "./targets";
import { messageOf } from "./text";
import { type EntryAddress, entryUri, tabsOf, uriOfTab } from "./uris";

const { t } = vscode.l10n;
const maxTitleLength = 200;

export function entryCommands(backend: Backend, targets: Targets): Commands {
  return {
    newMemory: (target) => newEntry(backend, "memory", target),
    newRule: (target) => newEntry(backend, "rule", target),
    newSkill: (target) => newEntry(backend, "skill", target),
    openEntry: async (target) => {
      const ref = refOf(target) ?? (await targets.pickEntry(false));
      if (ref) await openEntry(backend, ref);
    },
  };
}

export async function openEntry(backend: Backend, { folder, id }: EntryAddress): Promise<void> {
  // A tab that was opened under an earlier title is still this entry's tab.
  const uri =
    uriOfTab(tabsOf({ folder, id })[0]) ?? entryUri({ folder, id }, (await backend.call(folder, "getEntry", { id })).title);
  await vscode.window.showTextDocument(uri);
}

async function newEntry(backend: Backend, kind: Kind, target: unknown): Promise<void> {
  const row = target as Partial<Row> | undefined;
  const folder = row?.folder ?? (await chooseFolder());
  if (!folder) return;
  const heading = { memory: t("New Memory"), rule: t("New Rule"), skill: t("New Skill") }[kind];
  const ask = (step: number, options: vscode.InputBoxOptions): Thenable<string | undefined> =>
    vscode.window.showInputBox({ title: `${heading} (${step}/3)`, ignoreFocusOut: true, ...options });
  const required = (value: string): string | undefined => (value.trim() ? undefined : t("This cannot be empty."));

  const title = await ask(1, {
    prompt: t("A short title"),
    validateInput: (value) =>
      [...value].length > maxTitleLength ? t("A title has at most {0} characters.", maxTitleLength) : required(value),
  });
  if (title === undefined) return;
  const nodePath = await ask(2, {
    prompt: t("Where it applies: a folder or file from the repository's root. / is everywhere."),
    value: row?.path ?? (await folderOfActiveFile(backend, folder)),
    validateInput: (value) => backend.call(folder, "listNodes", { path: value, depth: 0 }).then(() => undefined, messageOf),
  });
  if (nodePath === undefined) return;
  const content = await ask(3, {
    prompt: t("What should an assistant know? You can write more in the tab that opens."),
    validateInput: required,
  });
  if (content === undefined) return;

  const id = await create(backend, folder, {
    kind,
    title,
    content,
    node_path: nodePath,
    globs: [],
    related_paths: [],
    activation: "auto",
  });
  if (id) await openEntry(backend, { folder, id });
}

async function create(backend: Backend, folder: string, params: CreateParams): Promise<string | undefined> {
  try {
    return (await backend.call(folder, "createEntry", params)).id;
  } catch (error) {
    if (codeOf(error) !== "duplicate") throw error;
    const wanted = await confirm(t("That title is already used at this path."), messageOf(error), t("Create Anyway"));
    return wanted ? create(backend, folder, { ...params, allow_duplicate: true }) : undefined;
  }
}

async function folderOfActiveFile(backend: Backend, folder: string): Promise<string> {
  const uri = vscode.window.activeTextEditor?.document.uri;
  const isHere = uri && vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath === folder;
  return (await backend.call(folder, "describeFolder", isHere ? { file: path.dirname(uri.fsPath) } : {})).path;
}
