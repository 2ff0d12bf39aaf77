import * as path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, expect, test } from "vitest";
import { binaryPath } from "../../lib/build";
import { Scratch } from "../../lib/scratch";

const scratch = new Scratch();
const clients = [];

async function connect(folder, name) {
  const client = new Client({ name, version: "1" });
  clients.push(client);
  await client.connect(new StdioClientTransport({ command: binaryPath, args: ["mcp"], cwd: folder, env: scratch.env }));
  const call = async (tool, args = {}) => {
    const result = await client.callTool({ name: `pathrule_${tool}`, arguments: args });
    expect(result.content).toHaveLength(1);
    expect(result.structuredContent).toBeUndefined();
    const body = JSON.parse(result.content[0].text);
    expect(result.isError ?? false).toBe(!body.ok);
    return body;
  };
  return { client, call };
}

afterAll(async () => {
  await Promise.all(clients.map((client) => client.close()));
  scratch.remove();
});

test("the official client runs the refresh loop against the built binary", async () => {
  const folder = scratch.demo();
  scratch.storeSections(folder);
  const [finder, fixer] = [await connect(folder, "finder"), await connect(folder, "fixer")];
  expect(finder.client.getServerVersion().name).toBe("freshet");
  expect(finder.client.getInstructions()).toContain("pathrule_request_refresh");
  expect((await finder.client.listTools()).tools).toHaveLength(23);

  const reason = "src/auth.ts moved to src/auth/session.ts";
  const flagged = await finder.call("request_refresh", { subject_id: scratch.entry(folder, "Sessions").id, reason });
  expect(flagged).toMatchObject({ ok: true, already_pending: false });
  const context = await fixer.call("get_context", { paths: [path.join(folder, "src", "auth", "session.ts")] });
  expect(context.paths).toEqual(["/src/auth/session.ts"]);
  expect(context.entries.find(({ title }) => title === "Sessions").warnings[0].refresh_id).toBe(flagged.refresh_id);

  const prompt = await fixer.client.getPrompt({ name: "repair_refreshes" });
  expect(prompt.messages[0].content.text).toContain("pathrule_list_pending_refreshes");
  const [{ refresh_id }] = (await fixer.call("list_pending_refreshes")).refreshes;
  const { subject, reports } = await fixer.call("get_refresh_brief", { refresh_id });
  expect(reports).toMatchObject([{ reason, assistant: "finder", branch: "main" }]);
  expect((await finder.call("get_refresh_brief", { refresh_id })).error.code).toBe("claimed");

  const repair = { memory_id: subject.id, content: subject.body.replace("auth.ts", "auth/session.ts"), refresh_id };
  expect((await finder.call("update_memory", repair)).error.code).toBe("claimed");
  expect(await fixer.call("update_memory", repair)).toMatchObject({ refresh_resolved: true, version: 2 });
  expect(await finder.call("list_pending_refreshes", { include_in_progress: true })).toMatchObject({ refreshes: [], total: 0 });
  expect((await finder.call("get_history", { id: subject.id })).versions[0]).toMatchObject({
    refresh_id,
    assistant: "fixer",
    person: "You",
  });

  await finder.call("delete_memory", { memory_id: subject.id });
  expect((await finder.call("search", { query: "renewed" })).entries).toEqual([]);
  await finder.call("update_memory", { memory_id: subject.id, restore: true });
  expect((await finder.call("search", { query: "renewed" })).entries).toMatchObject([{ id: subject.id }]);
});

test("a message too large for the transport is refused, and the session goes on", async () => {
  const { call } = await connect(scratch.demo("large"), "writer");
  const write = (size) => call("write_memory", { node_path: "/", title: "Large", content: "x".repeat(size) });
  expect((await write(20_000_000)).error.code).toBe("too_large");
  expect((await write(256 * 1024 + 1)).error.code).toBe("too_large");
  expect((await write(256 * 1024)).ok).toBe(true);
});
