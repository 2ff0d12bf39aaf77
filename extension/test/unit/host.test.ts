import { expect, test } from "vitest";
import manifest from "../../package.json";
import { chatCommand, foldersOnDisk, isContainer, isErasedByRebuild, mcpLaunches, mcpSupport } from "../../src/backend/host";

const some = () => undefined;

test("MCP goes through what the editor really has", () => {
  const lm = { registerMcpServerDefinitionProvider: some };
  expect(mcpSupport({ lm })).toBe("vscode");
  expect(mcpSupport({ lm, cursor: { mcp: { registerServer: some } } })).toBe("cursor");
  expect(mcpSupport({ lm, cursor: {} })).toBe("vscode");
  expect(mcpSupport({ lm: {} })).toBe("none");
  expect(mcpSupport({})).toBe("none");
});

test("the chat is used only if it is there and switched on", () => {
  const open = "workbench.action.chat.open";
  expect([chatCommand([open], false), chatCommand([open], true), chatCommand(["other"], false)]).toEqual([
    open,
    undefined,
    undefined,
  ]);
});

test("each folder's server has its own name", () => {
  expect(mcpLaunches("bin", ["/a/web"], "/data")).toEqual([
    { name: "freshet", command: "bin", args: ["mcp", "-C", "/a/web"], env: { FRESHET_HOME: "/data" } },
  ]);
  const names = mcpLaunches("bin", ["/a/web", "/a/api", "/b/web"], undefined).map(({ name }) => name);
  expect(names).toEqual(["freshet web", "freshet api", "freshet web 2"]);
});

test("in a remote window the extension runs beside the files, and leaves virtual folders out", () => {
  expect(manifest.extensionKind).toEqual(["workspace"]);
  const folders = [{ uri: { scheme: "file", fsPath: "/srv/app" } }, { uri: { scheme: "vscode-vfs", fsPath: "/owner/app" } }];
  expect(foldersOnDisk(folders)).toEqual(["/srv/app"]);
  expect(foldersOnDisk(undefined)).toEqual([]);
});

test("a home in a container is erased unless it is on a volume", () => {
  expect(["dev-container", "codespaces", "ssh-remote", undefined].map(isContainer)).toEqual([true, true, false, false]);
  const mountinfo = [
    "1 0 0:1 / / rw - overlay overlay rw",
    "2 1 8:1 /volumes/a /home/dev/kept rw - ext4 /dev/sda1 rw",
    "3 1 8:1 /volumes/b /home/dev/my\\040data rw master:1 - ext4 /dev/sda1 rw",
    "4 2 0:2 / /home/dev/kept/scratch rw - tmpfs tmpfs rw",
    "",
  ].join("\n");
  const erased = (folder) => isErasedByRebuild(`/home/dev/${folder}`, mountinfo);
  expect(["kept", "kept/freshet", "my data/freshet"].map(erased)).toEqual([false, false, false]);
  expect([".local/share/freshet", "kept-not", "kept/scratch/freshet"].map(erased)).toEqual([true, true, true]);
});
