import * as vscode from "vscode";
import type { Finding, Survey } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { leadFolders } from "../backend/folders";
import { canFix, findingRow, waitsForMerge } from "../findings/findingRows";
import type { PossibleFindings } from "../findings/possible";
import { changedRow } from "../statements/rows";
import { TaskWalk } from "../tasks/walk";
import { type Commands, setContext } from "../ui/commands";
import { Latest } from "../ui/latest";
import { LiveTree, problemRows } from "../views/liveTree";
import type { Row } from "../views/rows";
import { actionRow, elsewhereRows, gapRow, noteRow, tallyRows } from "./notes";
import { Surveys } from "./surveys";
import { taskRow } from "./taskRows";

const { t } = vscode.l10n;
const recentlyClosed = 20;

/** The sidebar's first view: open tasks, sure findings and changed statements. Whatever can wait is folded away below them. */
export class AttentionView extends LiveTree {
  private readonly surveys: Surveys;
  private readonly walk: TaskWalk;
  private readonly badgeUpdates = new Latest();

  constructor(
    backend: Backend,
    private readonly possible: PossibleFindings,
  ) {
    super(backend, "freshet.attention", { showsTimes: true });
    this.walk = new TaskWalk(backend);
    this.surveys = new Surveys(backend);
    this.surveys.setShown(this.view.visible);
    this.subscriptions.push(
      this.surveys,
      this.surveys.onDidChange(() => {
        possible.forget();
        this.reload();
      }),
      this.view.onDidChangeVisibility(({ visible }) => this.surveys.setShown(visible)),
    );
    void this.updateBadge();
  }

  commands(): Commands {
    return {
      nextTask: async () => {
        const next = await this.walk.openNext();
        if (!next) return;
        const trail = [next.folder, `${next.folder} tasks`, `${next.folder} ${next.task.refresh_id}`];
        await this.select((row) => trail.includes(row.item.id ?? ""));
      },
    };
  }

  override reload(): void {
    super.reload();
    void this.updateBadge();
  }

  protected async rowsOf(folder: string): Promise<Row[]> {
    const [tasks, closed] = await Promise.all([this.openTasks(folder).catch(problemRows), this.closedTasks(folder)]);
    const outcome = this.surveys.of(folder);
    if (!outcome) return [...tasks, noteRow(t("Checking…"), "loading~spin")];
    if (outcome.status === "rejected") return [...tasks, ...problemRows(outcome.reason)];
    const survey = outcome.value;
    const changed = survey.changed.map((statement) => changedRow(folder, statement));
    const urgent = [
      ...tasks,
      ...this.findings(folder, survey),
      ...this.group(folder, "changed", t("Changed Statements"), changed),
    ];
    const waiting = survey.findings.filter(waitsForMerge).map((finding) => findingRow(folder, finding, {}));
    return [
      ...urgent,
      ...tallyRows(folder, survey, urgent.length === 0),
      ...survey.unchecked.map(gapRow),
      ...elsewhereRows(folder, survey),
      ...this.group(folder, "waiting", t("Waiting for the Merge"), waiting, { isFolded: true }),
      ...(survey.statements.total > 0 ? [this.possibleGroup(folder)] : []),
      ...closed,
    ];
  }

  private async openTasks(folder: string): Promise<Row[]> {
    let count = 0;
    const rows = await this.paged(`${folder} open`, async (limit) => {
      const { refreshes, total, next_cursor } = await this.backend.call(folder, "listRefreshes", { limit });
      count = total;
      return [refreshes.map((task) => taskRow(folder, task)), next_cursor];
    });
    const canRepair = rows.some(({ item }) => item.contextValue === "task");
    const last = canRepair ? [actionRow(t("Repair All with Assistant"), "sparkle", "freshet.repairAll", folder)] : [];
    return count > 0 ? [groupRow(folder, "tasks", t("Refresh Tasks"), count, async () => [...rows, ...last])] : [];
  }

  private async closedTasks(folder: string): Promise<Row[]> {
    const list = await this.backend
      .call(folder, "listRefreshes", { statuses: ["applied", "rejected", "superseded"], limit: recentlyClosed })
      .catch(() => undefined); // the open ones say what is wrong
    const rows = list?.refreshes.map((task) => taskRow(folder, task)) ?? [];
    return this.group(folder, "closed", t("Recently Closed"), rows, { isFolded: true });
  }

  private findings(folder: string, survey: Survey): Row[] {
    const due = dueFindings(survey);
    const rows = [
      ...survey.broken_guards.map((finding) => findingRow(folder, finding, { since: "HEAD" })),
      ...due.map((finding) => findingRow(folder, finding, {})),
    ];
    const fixable = due.filter(canFix).length;
    const label = fixable === rows.length ? t("Fix All Findings…") : t("Fix {0} of {1}…", fixable, rows.length);
    const fixAll = actionRow(label, "wand", "freshet.fixAll", folder);
    return this.group(folder, "findings", t("Findings"), rows, { last: fixable > 0 ? [fixAll] : [] });
  }

  /** They cost a longer check, which is run only if the group is opened. So it has no count. */
  private possibleGroup(folder: string): Row {
    const children = async (): Promise<Row[]> => this.inPages(`${folder} possible`, await this.possible.rowsOf(folder));
    return groupRow(folder, "possible", t("Possible Findings"), undefined, children, true);
  }

  private group(folder: string, name: string, label: string, rows: Row[], { isFolded = false, last = [] as Row[] } = {}): Row[] {
    const children = async (): Promise<Row[]> => [...(await this.inPages(`${folder} ${name}`, rows)), ...last];
    return rows.length > 0 ? [groupRow(folder, name, label, rows.length, children, isFolded)] : [];
  }

  private inPages(key: string, rows: Row[]): Promise<Row[]> {
    return this.paged(key, async (limit) => [rows.slice(0, limit), rows.length > limit ? String(limit) : undefined]);
  }

  /** The badge shows while the view is hidden, when no rows are loaded. */
  private async updateBadge(): Promise<void> {
    const isLatest = this.badgeUpdates.begin();
    const folders = await leadFolders(this.backend);
    const lists = await Promise.allSettled(folders.map((folder) => this.backend.call(folder, "listRefreshes", { limit: 1 })));
    if (!isLatest()) return;
    const tasks = lists.reduce((sum, list) => sum + (list.status === "fulfilled" ? list.value.total : 0), 0);
    const value = folders.reduce((sum, folder) => sum + countOf(this.surveys.of(folder)), tasks);
    this.view.badge = value > 0 ? { value, tooltip: t("Needs attention: {0}", value) } : undefined;
    setContext("hasOpenTasks", tasks > 0);
  }
}

function dueFindings({ findings }: Survey): Finding[] {
  return findings.filter((finding) => !waitsForMerge(finding));
}

function countOf(outcome: PromiseSettledResult<Survey> | undefined): number {
  if (outcome?.status !== "fulfilled") return 0;
  return dueFindings(outcome.value).length + outcome.value.broken_guards.length + outcome.value.changed.length;
}

function groupRow(
  folder: string,
  name: string,
  label: string,
  count: number | undefined,
  children: () => Promise<Row[]>,
  isFolded = false,
): Row {
  const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const item = {
    id: `${folder} ${name}`,
    label,
    description: String(count ?? ""),
    collapsibleState: isFolded ? Collapsed : Expanded,
    accessibilityInformation: { label: count === undefined ? label : `${label}, ${count}` },
  };
  return { folder, item, children };
}
