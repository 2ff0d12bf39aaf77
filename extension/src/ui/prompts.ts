import * as vscode from "vscode";
import type { Backend } from "../backend/backend";
import { inert, messageOf } from "./text";

const { t } = vscode.l10n;
const maxTitleLength = 200;
const maxRemarkLength = 1000;

export function askText(
  options: vscode.InputBoxOptions,
  isRequired = true,
  limit = Number.POSITIVE_INFINITY,
): Thenable<string | undefined> {
  const validateInput = (value: string): string | undefined => {
    if (isRequired && !value.trim()) return t("This cannot be empty.");
    return [...value].length > limit ? t("Use at most {0} characters.", limit) : undefined;
  };
  return vscode.window.showInputBox({ validateInput, ignoreFocusOut: true, ...options });
}

export function askTitle(title: string, value = ""): Thenable<string | undefined> {
  return askText({ title, value, prompt: t("A short title") }, true, maxTitleLength);
}

/** Asks for a task's reason or note. */
export function askRemark(title: string, prompt: string, isRequired: boolean): Thenable<string | undefined> {
  return askText({ title, prompt }, isRequired, maxRemarkLength);
}

export async function askPath(backend: Backend, folder: string, title: string, value: string): Promise<string | undefined> {
  const path = await askText({
    title,
    value,
    prompt: t("Where it applies: a folder or file from the repository's root. / is everywhere."),
    validateInput: (path) =>
      backend.call(folder, "listNodes", { path, depth: 0 }).then(
        () => undefined,
        (error: unknown) => inert(messageOf(error)),
      ),
  });
  return path === "" ? "/" : path;
}
