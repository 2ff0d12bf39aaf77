import * as vscode from "vscode";
import type { Load, Summary, Tally, Undelivered } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { openEntry } from "../entries/opening";
import { openPassage } from "../entries/passages";
import { chooseFolder } from "../entries/targets";
import { refTo } from "../sections/subjects";
import { type Commands, withProgress } from "../ui/commands";
import { kindIcon, verifiedText } from "../ui/labels";
import { byteSize, oneLine } from "../ui/text";

const { t } = vscode.l10n;

interface Line extends vscode.QuickPickItem {
  open?: () => PromiseLike<unknown>;
}

/** Shows what `freshet status` prints. A line opens the view, file or text that it names. */
export function statusCommands(backend: Backend): Commands {
  return {
    showStatus: async (target) => {
      const folder = await chooseFolder(backend, target);
      if (!folder) return;
      const summary = await withProgress(t("Checking instruction files and entries…"), backend.call(folder, "status", {}));
      const lines = [
        ...totals(summary),
        heading(t("{0} in every conversation", byteSize(summary.always_on_bytes, vscode.env.language))),
        ...summary.always_on.map((load) => loadLine(backend, folder, load)),
        heading(t("not delivered in 30 days")),
        ...(summary.active_days === 0 ? [noUse()] : summary.undelivered.map((text) => textLine(backend, folder, text))),
      ];
      await (await vscode.window.showQuickPick(lines, { title: t("Status"), matchOnDescription: true }))?.open?.();
    },
  };
}

function totals(summary: Summary): Line[] {
  const texts = t("files: {0}, sections: {1}, entries: {2}", summary.files, summary.sections, summary.entries);
  return [
    line(t("Instructions"), texts, "book", "freshet.knowledge.focus"),
    line(t("Findings"), t("{0} sure", summary.sure_findings), "checklist", "freshet.attention.focus"),
    line(t("Statements"), statementsText(summary.statements), "verified", "freshet.attention.focus"),
    line(t("Refresh Tasks"), tasksText(summary), "report", "freshet.attention.focus"),
    ...summary.unchecked.map((gap) => line(t("Not checked: {0}", gap), "", "warning", "freshet.attention.focus")),
  ];
}

function line(label: string, description: string, icon: string, command: string): Line {
  const open = (): Thenable<unknown> => vscode.commands.executeCommand(command);
  return { label: oneLine(label), description, iconPath: new vscode.ThemeIcon(icon), open };
}

function heading(label: string): Line {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}

function noUse(): Line {
  return line(t("unknown: no assistant has used Freshet here"), t("Connect Assistants"), "eye-closed", "freshet.connect");
}

function statementsText(tally: Tally): string {
  const counts = [verifiedText(tally)];
  if (tally.changed > 0) counts.push(t("{0} changed since", tally.changed));
  if (tally.flagged > 0) counts.push(t("{0} found false", tally.flagged));
  return counts.join(", ");
}

function tasksText({ open_tasks, claimed_tasks, oldest_task_days }: Summary): string {
  if (open_tasks === 0) return t("none open");
  const days = new Intl.NumberFormat(vscode.env.language, { style: "unit", unit: "day", unitDisplay: "long" });
  const age = oldest_task_days > 0 ? days.format(oldest_task_days) : t("less than a day");
  return t("{0} open, {1} being repaired; the oldest has waited {2}", open_tasks, claimed_tasks, age);
}

function loadLine(backend: Backend, folder: string, { file, bytes }: Load): Line {
  const size = byteSize(bytes, vscode.env.language);
  if (!file) return line(t("Entries in Freshet"), size, "database", "freshet.knowledge.focus");
  const open = (): Promise<void> => openPassage(backend, folder, { file, line: 1 });
  return { label: oneLine(file), description: size, iconPath: new vscode.ThemeIcon("file"), open };
}

function textLine(backend: Backend, folder: string, text: Undelivered): Line {
  const open = (): Promise<void> => openEntry(backend, refTo(folder, text));
  return { label: oneLine(text.title), description: oneLine(text.file ?? text.node_path), iconPath: kindIcon(text), open };
}
