import * as path from "node:path";
import * as vscode from "vscode";
import { type Backend, openFolders } from "../backend/backend";
import { type Commands, confirm, offer, withProgress } from "../ui/commands";
import { forEditor, oneLine } from "../ui/text";

const { t } = vscode.l10n;

interface Connection {
  steps: { client: string; client_name: string; file: string; changed: boolean }[];
  notes: string[];
}

/** The commands that set up this machine. */
export function setupCommands(backend: Backend, terminals: vscode.EnvironmentVariableCollection): Commands {
  return {
    getStarted: async () => {
      await vscode.commands.executeCommand("workbench.action.openWalkthrough", "freshet.freshet#start");
    },
    connect: () => connect(backend),
    startWorkspace: async (target) => {
      const { folder, elsewhere } = target as { folder: string; elsewhere: string };
      if (!(await confirm(t("Start an empty workspace here?"), forEditor(elsewhere), t("Start")))) return;
      await backend.commandLine("workspace", "init", "-C", folder);
      backend.announceReload();
    },
    addToPath: async () => {
      const { folder, on_path } = await backend.commandLine<{ folder: string; on_path: boolean }>("link");
      if (on_path) return offer(t("freshet is on your PATH, in {0}.", folder));
      terminals.append("PATH", path.delimiter + folder);
      offer(t("freshet now works in this editor's new terminals. For other terminals, add {0} to your PATH.", folder));
    },
  };
}

async function connect(backend: Backend): Promise<void> {
  const run = (...args: string[]): Promise<Connection> =>
    backend.commandLine(
      "connect",
      ...openFolders()
        .slice(0, 1)
        .flatMap((folder) => ["-C", folder]),
      ...args,
    );
  const plan = await withProgress(t("Looking for assistants…"), run("--dry-run"));
  const changes = plan.steps.filter(({ changed }) => changed);
  if (changes.length === 0) return offer(t("Your assistants are connected already."));
  const items = [...new Set(changes.map(({ client }) => client))].map((client) => {
    const steps = changes.filter((step) => step.client === client);
    const files = [...new Set(steps.map(({ file }) => file))].join(", ");
    return { client, label: steps[0]?.client_name ?? client, detail: oneLine(t("Writes {0}", files), 300), picked: true };
  });
  const title = t("Connect these? Their other settings are kept.");
  const chosen = await vscode.window.showQuickPick(items, { title, canPickMany: true, ignoreFocusOut: true });
  if (!chosen?.length) return;
  const clients = chosen.map(({ client }) => client);
  const { notes } = await withProgress(t("Connecting…"), run(...clients));
  offer([t("Connected. Restart your assistants."), ...notes].join(" "), { [t("Undo")]: () => run("--remove", ...clients) });
}
