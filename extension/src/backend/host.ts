import * as path from "node:path";

// What this editor and machine offer. Nothing here imports vscode, so the cases that cannot be run can still be tested.

export interface McpLaunch {
  name: string;
  command: string;
  args: string[];
  env: Record<string, string>;
}

export interface CursorMcp {
  registerServer(config: { name: string; server: Omit<McpLaunch, "name"> }): void;
  unregisterServer(name: string): void;
}

export interface EditorApi {
  lm?: { registerMcpServerDefinitionProvider?: unknown };
  cursor?: { mcp?: Partial<CursorMcp> };
}

/** Forks claim a version of VS Code without having all its API. One with an API of its own may keep the other as a stub. */
export function mcpSupport(api: EditorApi): "cursor" | "vscode" | "none" {
  if (typeof api.cursor?.mcp?.registerServer === "function") return "cursor";
  return typeof api.lm?.registerMcpServerDefinitionProvider === "function" ? "vscode" : "none";
}

/** A server for each folder, each with a name of its own. */
export function mcpLaunches(program: string, folders: string[], dataDir: string | undefined): McpLaunch[] {
  // The editor may start servers with another environment than the extension's.
  const env: Record<string, string> = dataDir ? { FRESHET_HOME: dataDir } : {};
  const names = folders.map((folder) => path.basename(folder));
  return folders.map((folder, i) => {
    const namesakesBefore = names.slice(0, i).filter((name) => name === names[i]).length;
    const name = folders.length === 1 ? "freshet" : `freshet ${names[i]}${namesakesBefore ? ` ${namesakesBefore + 1}` : ""}`;
    return { name, command: program, args: ["mcp", "-C", folder], env };
  });
}

/** The command that opens the editor's chat with a prompt, if it has one. */
export function chatCommand(commands: string[], chatIsOff: boolean): string | undefined {
  return chatIsOff ? undefined : commands.find((command) => command === "workbench.action.chat.open");
}

/** The extension runs where the files are, so in a remote window too they are on its own disk. Any others are virtual. */
export function foldersOnDisk(folders: readonly { uri: { scheme: string; fsPath: string } }[] = []): string[] {
  return folders.filter(({ uri }) => uri.scheme === "file").map(({ uri }) => uri.fsPath);
}

export function isContainer(remoteName: string | undefined): boolean {
  return ["dev-container", "attached-container", "codespaces"].includes(remoteName ?? "");
}

/** Whether a folder is on the container's own file system, or in memory, and not on a volume. `mountinfo` is the kernel's list. */
export function isErasedByRebuild(folder: string, mountinfo: string): boolean {
  const mounts = mountinfo.split("\n").map((line) => ({
    point: (line.split(" ")[4] ?? "").replace(/\\([0-7]{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8))),
    type: line.split(" - ")[1]?.split(" ")[0],
  }));
  const holder = mounts
    .filter(({ point }) => point.length > 1 && `${folder}/`.startsWith(`${point}/`))
    .sort((a, b) => a.point.length - b.point.length)
    .at(-1);
  return holder === undefined || holder.type === "tmpfs";
}
