import * as vscode from "vscode";
import type { Load, Summary, Tally, Undelivered } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { openPassageCommand } from "../entries/passages";
import { refTo } from "../sections/subjects";
import { kindIcon } from "../ui/labels";
import { byteSize, inert, oneLine } from "../ui/text";
import { CheckingTree, gapRow } from "./checkingTree";
import { entryRow } from "./liveTree";
import type { Row } from "./rows";

const { t } = vscode.l10n;

/** What `freshet status` prints. */
export class StatusView extends CheckingTree {
  constructor(backend: Backend) {
    super(backend, "freshet.status");
  }

  protected async rowsOf(folder: string): Promise<Row[]> {
    const summary = await this.backend.call(folder, "status", {});
    const texts = t("files: {0}, sections: {1}, entries: {2}", summary.files, summary.sections, summary.entries);
    return [
      line(t("Instructions"), texts, "book", { command: focus("freshet.knowledge") }),
      line(t("Findings"), findingsText(summary), "checklist", { command: focus("freshet.findings") }),
      { ...statementsRow(summary.statements), folder },
      line(t("Tasks"), tasksText(summary), "report", { command: focus("freshet.tasks") }),
      alwaysOnRow(folder, summary),
      undeliveredRow(folder, summary),
      ...summary.unchecked.map(gapRow),
    ];
  }
}

function line(label: string, description: string, icon: string, more: vscode.TreeItem): Row {
  return {
    item: {
      label: oneLine(label),
      description,
      tooltip: inert(`${label}: ${description}`),
      iconPath: new vscode.ThemeIcon(icon),
      accessibilityInformation: { label: `${label}, ${description}` },
      ...more,
    },
  };
}

function focus(viewId: string): vscode.Command {
  return { title: t("Open"), command: `${viewId}.focus` };
}

function withChildren(id: string, { item }: Row, children: Row[]): Row {
  const { Collapsed, None } = vscode.TreeItemCollapsibleState;
  return { item: { ...item, id, collapsibleState: children.length > 0 ? Collapsed : None }, children: async () => children };
}

function findingsText({ sure_findings, possible_findings }: Summary): string {
  return sure_findings + possible_findings === 0 ? t("none") : t("{0} sure, {1} possible", sure_findings, possible_findings);
}

function statementsRow({ total, verified, changed, flagged, advice }: Tally): Row {
  // Advice cannot be verified, so it is not part of the whole.
  const counts = [t("{0} of {1} verified", verified, total - advice)];
  if (changed > 0) counts.push(t("{0} changed since", changed));
  if (flagged > 0) counts.push(t("{0} found false", flagged));
  return line(t("Statements"), counts.join(", "), "verified", { command: focus("freshet.findings"), contextValue: "statements" });
}

function tasksText({ open_tasks, claimed_tasks, oldest_task_days }: Summary): string {
  if (open_tasks === 0) return t("none open");
  const days = new Intl.NumberFormat(vscode.env.language, { style: "unit", unit: "day", unitDisplay: "long" });
  const age = oldest_task_days > 0 ? days.format(oldest_task_days) : t("less than a day");
  return t("{0} open, {1} being repaired; the oldest has waited {2}", open_tasks, claimed_tasks, age);
}

function alwaysOnRow(folder: string, { always_on, always_on_bytes }: Summary): Row {
  const size = t("{0} in every conversation", byteSize(always_on_bytes, vscode.env.language));
  const loads = always_on.map((load) => loadRow(folder, load));
  return withChildren(`${folder} always on`, line(t("Always on"), size, "pinned", {}), loads);
}

function loadRow(folder: string, { file, bytes }: Load): Row {
  const size = byteSize(bytes, vscode.env.language);
  if (!file) return line(t("Entries in Freshet"), size, "database", { command: focus("freshet.knowledge") });
  return line(file, size, "file", { command: openPassageCommand(folder, { file, line: 1 }) });
}

function undeliveredRow(folder: string, { undelivered, active_days }: Summary): Row {
  const label = t("Not delivered");
  if (active_days === 0) {
    const tooltip = t("No assistant has used Freshet here in 30 days. Run Connect Assistants.");
    return line(label, t("unknown: no assistant has used Freshet here"), "eye-closed", { tooltip });
  }
  const tooltip = t("What no assistant was given on this machine in the last 30 days. Days of use: {0}.", active_days);
  const row = line(label, t("{0} in the last 30 days", undelivered.length), "eye-closed", { tooltip });
  const texts = undelivered.map((text) => textRow(folder, text));
  return withChildren(`${folder} undelivered`, row, texts);
}

function textRow(folder: string, text: Undelivered): Row {
  const place = text.file ?? text.node_path;
  return entryRow(refTo(folder, text), text.title, {
    description: oneLine(place),
    tooltip: inert(`${text.title} · ${place}`),
    iconPath: kindIcon(text),
  });
}
