import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  type ErrorHandler,
  LanguageClient,
  ResponseError,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";
import {
  type Changed,
  type Code,
  changedNotification,
  type Dismissed,
  type ErrorBody,
  type FilesChanged,
  filesNotification,
  instructionGlobs,
  type Methods,
  type Options,
  saveRequest,
  writingMethods,
} from "../../../shared/protocol";
import { entryScheme } from "../entries/uris";
import { offer } from "../ui/commands";
import { translateHover, translateLenses } from "../ui/labels";
import { inert } from "../ui/text";
import { type Binary, BinaryError, findBinary, runCommandLine } from "./binary";
import { foldersOnDisk } from "./host";
import { saveTab } from "./saving";

type MethodName = keyof Methods extends `freshet/${infer Name}` ? Name : never;
export type Params<Name extends MethodName> = Methods[`freshet/${Name}`]["params"];
export type Result<Name extends MethodName> = Methods[`freshet/${Name}`]["result"];

/** The code of a refusal by the backend, if that is what the error is. */
export function codeOf(error: unknown): Code | undefined {
  return error instanceof ResponseError ? (error.data as ErrorBody | undefined)?.code : undefined;
}

/** The window's folders, as the backend names them. */
export function openFolders(): string[] {
  return foldersOnDisk(vscode.workspace.workspaceFolders);
}

/** A backend that dies this often within a minute is left dead. */
const mostCrashes = 5;

interface Running {
  client: LanguageClient;
  binary: Binary;
}

/** Owns the backend process. Nothing else starts, stops or talks to it. */
export class Backend {
  private readonly changed = new vscode.EventEmitter<Changed>();
  /** Fires when any process changes a folder's workspace or instruction files, and when what was loaded may be out of date. */
  readonly onDidChange = this.changed.event;
  private readonly restarted = new vscode.EventEmitter<void>();
  readonly onDidRestart = this.restarted.event;
  private readonly dismissed = new vscode.EventEmitter<Dismissed>();
  /** Fires for the quick fix Still True, which runs in the backend. */
  readonly onDidDismiss = this.dismissed.event;
  private readonly listeners: vscode.Disposable[];
  private readonly filesComeAndGo = vscode.workspace.createFileSystemWatcher("**", false, true, false);
  private running: Promise<Running>;
  /** Why each folder's workspace cannot be followed just now, if it cannot. */
  readonly problems = new Map<string, Code | undefined>();
  /** Is awaited before each write, and stops it by throwing. */
  beforeWriting?: (folder: string) => Promise<void>;

  constructor(
    private readonly extensionPath: string,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.running = this.launch(Promise.resolve());
    this.listeners = [
      this.filesComeAndGo,
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.announceReload()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration("freshet.path")) void this.restart();
      }),
    ];
  }

  async call<Name extends MethodName>(folder: string, name: Name, params: Params<Name>): Promise<Result<Name>> {
    const method = `freshet/${name}` as const;
    if (writingMethods.includes(method)) await this.beforeWriting?.(folder);
    const { client } = await this.running;
    return client.sendRequest<Result<Name>>(method, { folder, ...params });
  }

  /** For what only the command line does: changing this machine's settings. */
  async commandLine<Result>(...args: string[]): Promise<Result> {
    return runCommandLine((await this.binary()).path, args);
  }

  async binary(): Promise<Binary> {
    return (await this.running).binary;
  }

  /** Has every view load again what it shows. */
  announceReload(): void {
    const folders = openFolders();
    for (const folder of folders.length > 0 ? folders : [""]) {
      this.changed.fire({ folder, changes: [], incomplete: true });
    }
  }

  async restart(): Promise<void> {
    this.running = this.launch(this.stopClient());
    this.restarted.fire();
    this.announceReload();
    await this.running.catch(() => undefined); // launch has reported it
  }

  async stop(): Promise<void> {
    for (const listener of this.listeners) listener.dispose();
    await this.stopClient();
  }

  private async stopClient(): Promise<void> {
    // One that never started, or has died, has nothing to stop.
    await this.running.then(({ client }) => client.dispose()).catch(() => undefined);
  }

  private launch(previousStopped: Promise<void>): Promise<Running> {
    const running = previousStopped.then(() => this.start());
    running.catch((error: unknown) => this.reportFailure(error));
    return running;
  }

  private async start(): Promise<Running> {
    const binary = await findBinary(this.extensionPath, vscode.workspace.getConfiguration("freshet").get("path", ""));
    this.log.info(`Starting ${binary.path}, version ${binary.version}`);
    const client = new LanguageClient(
      "freshet",
      "Freshet",
      { command: binary.path, args: ["lsp"] },
      {
        documentSelector: [{ scheme: entryScheme }, ...instructionGlobs.map((pattern) => ({ scheme: "file", pattern }))],
        initializationOptions: { watch_files: true } satisfies Options,
        synchronize: { fileEvents: this.filesComeAndGo },
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        errorHandler: this.restartAfterCrashes(),
        middleware: {
          executeCommand: async (command, args, next) => {
            const result: unknown = await next(command, args);
            if (command === "freshet.dismissFinding" && result) this.dismissed.fire(result as Dismissed);
            return result;
          },
          provideCodeLenses: async (document, token, next) => translateLenses((await next(document, token)) ?? []),
          provideHover: async (document, position, token, next) => translateHover(await next(document, position, token)),
        },
      },
    );
    client.onNotification(changedNotification, (change: Changed) => {
      // A problem comes and goes only with an incomplete notice. An edit to a section says nothing of the workspace.
      if (change.incomplete) this.problems.set(change.folder, change.problem);
      this.changed.fire(change);
    });
    client.onNotification(filesNotification, ({ folder }: FilesChanged) => {
      this.changed.fire({ folder, changes: [], incomplete: true });
    });
    client.onRequest(saveRequest, saveTab);
    await client.start();
    // The client restarts a backend that dies, and whatever changed meanwhile went unannounced.
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) this.announceReload();
    });
    return { client, binary };
  }

  private restartAfterCrashes(): ErrorHandler {
    let crashes: number[] = [];
    return {
      error: () => ({ action: ErrorAction.Continue, handled: true }),
      closed: () => {
        crashes = [...crashes.filter((time) => Date.now() - time < 60_000), Date.now()];
        if (crashes.length < mostCrashes) return { action: CloseAction.Restart, handled: true };
        offer(vscode.l10n.t("Freshet keeps stopping, and has not been started again. Unsaved text is still in its tab."), {
          [vscode.l10n.t("Restart")]: () => this.restart(),
          [vscode.l10n.t("Show Log")]: async () => this.log.show(),
        });
        return { action: CloseAction.DoNotRestart, handled: true };
      },
    };
  }

  private async reportFailure(error: unknown): Promise<void> {
    this.log.error(String(error));
    let message = vscode.l10n.t("Freshet could not start: {0}", String(error));
    if (error instanceof BinaryError) {
      message = error.fromSetting
        ? vscode.l10n.t("The setting freshet.path names {0}, which cannot be used: {1}.", error.binaryPath, error.message)
        : vscode.l10n.t(
            "The program bundled with Freshet cannot be used: {0}. Install the extension's build for this platform, or set freshet.path.",
            error.message,
          );
    }
    const openSetting = vscode.l10n.t("Open Setting");
    const choice = await vscode.window.showErrorMessage(inert(message), openSetting, vscode.l10n.t("Show Log"));
    if (choice === openSetting) await vscode.commands.executeCommand("workbench.action.openSettings", "freshet.path");
    else if (choice) this.log.show();
  }
}
