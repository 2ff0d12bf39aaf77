import * as vscode from "vscode";
import type { Survey } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { leadFolders } from "../backend/folders";
import { watchDisk } from "../views/disk";

/** While only the badge shows, checks rest ten times as long as they work. The first waits too, for the window's own start. */
const restPerWork = 10;
const shortestRestMs = 2000;
const longestRestMs = 120_000;

/** Keeps each folder checked in the background, one run at a time, so that no row or badge waits for a check. */
export class Surveys implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly subscriptions: vscode.Disposable;
  private results = new Map<string, PromiseSettledResult<Survey> | undefined>();
  private isShown = false;
  private isDue = true;
  private isRunning = false;
  private restsUntil = Date.now() + shortestRestMs;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly backend: Backend) {
    this.subscriptions = vscode.Disposable.from(
      backend.onDidChange(() => this.request()),
      watchDisk(() => this.request()),
    );
    this.schedule();
  }

  dispose(): void {
    this.isDue = false;
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  /** The latest outcome. There is none until the first check has ended. */
  of(folder: string): PromiseSettledResult<Survey> | undefined {
    return this.results.get(folder);
  }

  setShown(isShown: boolean): void {
    this.isShown = isShown;
    if (isShown) this.request();
  }

  private request(): void {
    this.isDue = true;
    this.schedule();
  }

  private schedule(): void {
    if (this.isRunning || !this.isDue) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.run(), this.isShown ? 0 : Math.max(this.restsUntil - Date.now(), 0));
  }

  private async run(): Promise<void> {
    this.isDue = false;
    this.isRunning = true;
    await this.backend.binary().catch(() => undefined); // its start is no work of the check's, and each call says if it failed
    const folders = await leadFolders(this.backend);
    const started = Date.now();
    const surveys = folders.map((folder) => this.backend.call(folder, "survey", { is_shown: this.isShown }));
    const outcomes = await Promise.allSettled(surveys);
    // A folder that was passed over must not look clean when it comes to be shown.
    const isSkipped = (outcome?: PromiseSettledResult<Survey>): boolean =>
      outcome?.status === "fulfilled" && !outcome.value.checked;
    this.results = new Map(folders.map((folder, at) => [folder, isSkipped(outcomes[at]) ? this.of(folder) : outcomes[at]]));
    const rest = restPerWork * (Date.now() - started);
    this.restsUntil = Date.now() + Math.min(Math.max(rest, shortestRestMs), longestRestMs);
    this.isRunning = false;
    this.changed.fire();
    this.schedule();
  }
}
