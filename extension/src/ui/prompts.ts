import * as vscode from "vscode";
import type { Backend } from "../backend/backend";
import { inert, messageOf } from "./text";

const { t } = vscode.l10n;
const maxTitleLength = 200;
const maxRemarkLength = 1000;

type Check = (value: string) => string | undefined;

function checkText(isRequired: boolean, limit: number): Check {
  return (value) => {
    if (isRequired && !value.trim()) return t("This cannot be empty.");
    return [...value].length > limit ? t("Use at most {0} characters.", limit) : undefined;
  };
}

export const checkTitle = checkText(true, maxTitleLength);
export const checkNotEmpty = checkText(true, Number.POSITIVE_INFINITY);

/** For a task's reason or note. */
export function checkRemark(isRequired: boolean): Check {
  return checkText(isRequired, maxRemarkLength);
}

export function askText(options: vscode.InputBoxOptions): Thenable<string | undefined> {
  return vscode.window.showInputBox({ validateInput: checkNotEmpty, ignoreFocusOut: true, ...options });
}

export function askTitle(title: string): Thenable<string | undefined> {
  return askText({ title, prompt: t("A short title"), validateInput: checkTitle });
}

export function pathPrompt(): string {
  return t("Where it applies: a folder or file from the repository's root. / is everywhere.");
}

export async function askPath(backend: Backend, folder: string, title: string, value: string): Promise<string | undefined> {
  const path = await askText({
    title,
    value,
    prompt: pathPrompt(),
    validateInput: (path) =>
      backend.call(folder, "listNodes", { path, depth: 0 }).then(
        () => undefined,
        (error: unknown) => inert(messageOf(error)),
      ),
  });
  return path === "" ? "/" : path;
}

interface Question {
  title: string;
  prompt: string;
  value?: string;
  check?: Check;
}

/** Asks for a text and acts on it. If that is refused, the text stays in its box, with the reason. Escape gives `undefined`. */
export function askAndDo<T>(
  { title, prompt, value = "", check }: Question,
  act: (text: string) => Promise<T>,
): Promise<T | undefined> {
  const box = Object.assign(vscode.window.createInputBox(), { title, prompt, value, ignoreFocusOut: true });
  const answered = new Promise<T | undefined>((resolve) => {
    box.onDidChangeValue((text) => {
      box.validationMessage = check?.(text);
    });
    box.onDidHide(() => box.busy || resolve(undefined));
    box.onDidAccept(async () => {
      box.validationMessage = check?.(box.value);
      if (box.busy || box.validationMessage) return;
      box.busy = true;
      try {
        resolve(await act(box.value));
      } catch (error) {
        box.validationMessage = error instanceof vscode.CancellationError ? undefined : inert(messageOf(error));
        box.busy = false;
        box.show();
      }
    });
  });
  box.show();
  return answered.finally(() => box.dispose());
}
