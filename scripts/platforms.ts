import { deepEqual, doesNotMatch, equal, match, ok } from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { createMessageConnection } from "vscode-jsonrpc/node";
import type { Brief, Checked, Entry, EntryList, Flagged, Invited, SearchResult } from "../shared/protocol";
import { buildBinary, dist } from "./lib/build";
import { makeDemoRepository } from "./lib/demo";
import { type Emulator, emulators } from "./lib/emulators";
import { Advice, main, onPath, step, version } from "./lib/run";
import { Scratch } from "./lib/scratch";
import { Visitor } from "./lib/visitor";
import { eventually } from "./lib/waiting";

const files = {
  "AGENTS.md": "## Sessions\r\n\r\nThey live in `src/auth.ts`.\r\n\r\n## Freeze\r\n\r\nDo not deploy until 2020-01-31.\r\n",
  ".freshet/config.json": JSON.stringify({ guards: [{ globs: ["src/gen/**"], message: "Generated." }] }),
};

const titles = ({ entries }: EntryList | SearchResult) => entries.map(({ title }) => title);
const addRule = (v: Visitor, title: string, content: string) =>
  v.freshet<Entry>(["add", "rule", "--title", title, "--path", "src/billing", "--content", content]);
const onFile = (v: Visitor, tool_name: string, file: string) => ({
  tool_name,
  tool_input: { file_path: v.machine.native(path.join(v.folder, file)), content: "" },
});

/** They run in order, in one folder. */
const steps: Record<string, (v: Visitor) => void | Promise<void>> = {
  entries(v) {
    ok(v.output(["--version"]).includes(version));
    v.freshet(["workspace", "init"]);
    const { id } = addRule(v, "Çay", "Round down.");
    v.freshet(["edit", id, "--content", "Round to the nearest kuruş."]);
    deepEqual(titles(v.freshet(["search", "kurus"])), ["Çay"]);
    v.freshet(["delete", id]);
    deepEqual(titles(v.freshet(["list"])), []);
    v.freshet(["restore", id]);
    deepEqual(titles(v.freshet(["list"])), ["Çay"]);
  },

  "export and import"(v) {
    const backup = v.machine.native(path.join(v.machine.home, "my backup.jsonl"));
    v.freshet(["export", "--out", backup]);
    v.freshet(["workspace", "init", "--new"]);
    deepEqual(titles(v.freshet(["list"])), []);
    v.freshet(["import", backup]);
    deepEqual(titles(v.freshet(["list"])), ["Çay"]);
  },

  check(v) {
    const refs = v.freshet<Checked>(["check", "--all"]).findings.map(({ ref }) => ref);
    deepEqual(refs.sort(), v.machine.hasGit ? ["2020-01-31", "src/auth.ts"] : ["2020-01-31"]);
  },

  lsp: (v) =>
    v.during(["lsp"], async (child) => {
      const editor = createMessageConnection(child.stdout, child.stdin);
      const published = new Map<string, unknown>();
      editor.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) => void published.set(uri, diagnostics));
      editor.listen();
      await editor.sendRequest("initialize", {
        capabilities: {},
        workspaceFolders: [{ uri: v.machine.uri(v.folder), name: "shop" }],
      });
      await editor.sendNotification("initialized", {});
      const uri = v.machine.uri(path.join(v.folder, "AGENTS.md"));
      const textDocument = { uri, languageId: "markdown", version: 1, text: files["AGENTS.md"] };
      await editor.sendNotification("textDocument/didOpen", { textDocument });
      await eventually(() => match(JSON.stringify(published.get(uri) ?? []), /2020-01-31/));
    }),

  "a section with CRLF, through MCP": (v) =>
    v.withAssistant(async (assistant) => {
      const file = path.join(v.folder, "AGENTS.md");
      const call = <Result>(tool: string, input: object) =>
        assistant.call<Result>(`pathrule_${tool}`, { cwd: v.machine.native(v.folder), ...input });
      ok(v.freshet<EntryList>(["list"]).sections?.some(({ title }) => title === "Sessions"));
      const flag = { file: v.machine.native(file), heading: "Sessions", reason: "That file has moved" };
      const { refresh_id } = await call<Flagged>("request_refresh", flag);
      const { claim_token, subject } = await call<Brief>("get_refresh_brief", { refresh_id });
      const content_edit = { op: "str_replace", find: "auth.ts`.", replace: "auth/session.ts`.\nSee there." };
      await call("update_memory", { id: subject.id, content_edit, refresh_id, claim_token });
      equal(readFileSync(file, "utf8"), files["AGENTS.md"].replace("auth.ts`.", "auth/session.ts`.\r\nSee there."));
      equal(v.freshet<Flagged>(["refresh", "show", refresh_id]).status, "applied");
    }),

  async "hooks and guards"(v) {
    // A hook gives up after a second, which an emulator on a busy machine can miss.
    await eventually(() => match(v.hook("one", "PostToolUse", onFile(v, "Read", "src/billing/invoice.ts")), /nearest kuruş/));
    await eventually(() => match(v.hook("one", "PreToolUse", onFile(v, "Write", "src/gen/api.ts")), /"deny".*Generated/));
    doesNotMatch(v.hook("one", "PreToolUse", onFile(v, "Write", "src/api.ts")), /"deny"/);
    for (const [session, file_path] of v.machine.spellings(path.join(v.folder, "src/billing/invoice.ts")).entries()) {
      const read = { tool_name: "Read", tool_input: { file_path } };
      await eventually(() => match(v.hook(`spelling ${session}`, "PostToolUse", read), /nearest kuruş/, file_path));
    }
  },

  "connect and doctor"(v) {
    const settings = path.join(v.machine.home, ".claude", "settings.json");
    mkdirSync(path.dirname(settings));
    writeFileSync(settings, '{\r\n  "theme": "dark"\r\n}\r\n');
    v.freshet(["connect", "claude"]);
    match(readFileSync(settings, "utf8"), /freshet.* hook/);
    const diagnosis = v.output(["doctor"]);
    match(diagnosis, /is sound/);
    if (v.machine.startsPrograms) match(diagnosis, /starts, with \d+ tools/);
    v.freshet(["connect", "claude", "--remove"]);
    deepEqual(JSON.parse(readFileSync(settings, "utf8")), { theme: "dark" });
  },

  async "a team, and its copy with the server stopped"(v) {
    const { token } = v.freshet<Invited>(["team", "create", "shop", "--owner", "owner@example.com"]);
    let id = "";
    await v.during(["serve", "--listen", "127.0.0.1:0"], async (server) => {
      const { value: url } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
      v.freshet(["team", "join", url], token);
      id = addRule(v, "Retries", "Retry three times.").id;
    });
    const found = v.freshet<SearchResult & { offline?: boolean }>(["search", "retry"]);
    deepEqual([titles(found), found.offline], [["Retries"], true]);
    ok(v.freshet<Flagged>(["refresh", "request", id, "--reason", "It is five now"]).queued);
    await eventually(() => match(v.hook("two", "PostToolUse", onFile(v, "Read", "src/billing/invoice.ts")), /three times/));
  },
};

function requirePrograms(chosen: Emulator[]): void {
  const isMissing = ([need]: [string, string]) => !(path.isAbsolute(need) ? existsSync(need) : onPath(need));
  const packages = chosen.flatMap(({ needs }) => Object.entries(needs).filter(isMissing)).map(([, name]) => name);
  const advice = [
    ...(onPath("zig") ? [] : ["Put zig 0.15 on your PATH."]),
    ...(packages.length > 0
      ? [`Install what is missing. On Debian: apt install --no-install-recommends ${packages.join(" ")}`]
      : []),
  ];
  if (advice.length > 0) throw new Advice(advice.join("\n"));
}

async function visit(emulator: Emulator, binary: string, scratch: Scratch): Promise<void> {
  const machine = emulator.start(scratch);
  try {
    const folder = path.join(machine.home, "My Projects", "tide pool");
    makeDemoRepository(folder, scratch.env, files);
    if (!machine.hasGit) rmSync(path.join(folder, ".git"), { recursive: true });
    for (const [name, play] of Object.entries(steps)) {
      console.log(name);
      await play(new Visitor(machine, binary, folder));
    }
  } finally {
    machine.stop();
  }
}

main(async () => {
  const asked = process.argv.slice(2);
  const names = emulators.map(({ platform }) => platform.name);
  if (asked.some((name) => !names.includes(name))) throw new Advice(`Usage: npm run platforms [-- ${names.join(" | ")}]`);
  if (process.platform !== "linux") throw new Advice("This needs Linux, for qemu-user and Wine.");
  const chosen = emulators.filter(({ platform }) => asked.length === 0 || asked.includes(platform.name));
  requirePrograms(chosen);
  for (const emulator of chosen) {
    const { platform } = emulator;
    step(platform.name);
    const binary = path.join(dist, platform.name, `freshet${platform.exe}`);
    buildBinary(platform, binary);
    const scratch = new Scratch();
    await visit(emulator, binary, scratch).finally(() => scratch.remove());
  }
  console.log("\nEvery step passed, under emulation.");
});
