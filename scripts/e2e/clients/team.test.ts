import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, test } from "vitest";
import { binaryPath } from "../../lib/build";
import { capture } from "../../lib/run";
import { TeamServer } from "../../lib/server";
import { eventually } from "../../lib/waiting";
import { person, started } from "../support/teams";

async function newTeam() {
  const owner = person();
  const server = await started(new TeamServer(owner.scratch));
  const token = server.createTeam("Shop");
  owner.scratch.storeSections(owner.folder);
  expect(owner.join(server.url, token, "--push").pushed.created).toBe(6);
  return { owner, server, token };
}

function hook({ scratch, folder }) {
  const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: String(Math.random()), cwd: folder });
  return spawnSync(binaryPath, ["hook"], { input, env: scratch.env, encoding: "utf8" });
}

test("two people, in separate homes and clones, run the whole loop through one server", async () => {
  const [{ owner, server }, member] = [await newTeam(), person()];
  const backup = path.join(owner.scratch.dir, "backup.jsonl");
  owner.freshet("export", "--out", backup);
  member.freshet("import", backup);
  const { token } = owner.freshet("team", "invite", "member@example.com", "--role", "member");
  expect(member.join(server.url, token, "--push")).toMatchObject({ role: "member", pushed: { created: 0, unchanged: 6 } });

  const [finder, fixer] = await Promise.all([owner, member].map(({ scratch, folder }) => scratch.assistant(folder, "Helper")));
  const reason = "src/auth.ts moved to src/auth/session.ts";
  const subject_id = owner.scratch.entry(owner.folder, "Sessions").id;
  const { refresh_id } = await finder.call("pathrule_request_refresh", { subject_id, reason });
  await eventually(() => expect(hook(member).stdout).toContain("Refresh tasks waiting: 1"));
  const { subject } = await fixer.call("pathrule_get_refresh_brief", { refresh_id });
  expect(() => owner.freshet("refresh", "claim", refresh_id)).toThrow("claimed by Helper for member@example.com");
  const content = subject.body.replace("auth.ts", "auth/session.ts");
  expect(await fixer.call("pathrule_update_memory", { memory_id: subject.id, content, refresh_id })).toMatchObject({
    refresh_resolved: true,
  });
  await Promise.all([finder.close(), fixer.close()]);
  expect(owner.freshet("history", subject.id).versions[0]).toMatchObject({
    person: "member@example.com",
    assistant: "Helper",
    branch: "main",
  });
  owner.freshet("revert", subject.id, "--to", "1");
  expect(member.freshet("refresh", "list").refreshes).toMatchObject([{ refresh_id, status: "pending" }]);

  member.freshet("delete", subject.id);
  member.freshet("restore", subject.id);
  owner.freshet("delete", subject.id);
  expect((await member.attempt("restore", subject.id)).error.code).toBe("permission_denied");
  owner.freshet("team", "revoke", "member@example.com");
  expect((await member.attempt("list")).error.code).toBe("auth_required");
  member.freshet("team", "leave");
  expect(member.freshet("list").entries).toHaveLength(6);
});

test("the official client repairs an entry over streamable HTTP, with a bearer token", async () => {
  const { owner, server } = await newTeam();
  const { token } = owner.freshet("team", "token", "create", "Cloud agent", "--assistant");
  const connect = async (headers) => {
    const client = new Client({ name: "cloud", version: "1" });
    await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", server.url), { requestInit: { headers } }));
    return client;
  };
  await expect(connect({})).rejects.toThrow("auth_required");
  const client = await connect({ authorization: `Bearer ${token}` });
  const call = async (name, input) =>
    JSON.parse((await client.callTool({ name: `pathrule_${name}`, arguments: input })).content[0].text);
  const subject_id = owner.scratch.entry(owner.folder, "Prices").id;
  const { refresh_id } = await call("request_refresh", { subject_id, reason: "Euros now" });
  const { claim_token } = await call("get_refresh_brief", { refresh_id });
  await call("update_memory", { memory_id: subject_id, content: "Euros.", refresh_id, claim_token });
  await client.close();
  expect(owner.freshet("refresh", "show", refresh_id)).toMatchObject({
    status: "applied",
    closed_by: "Cloud agent for owner@example.com",
  });
});

test("a server stops gracefully; then commands say offline, hooks let the assistant go on, and a backup serves again", async () => {
  const { owner, server, token } = await newTeam();
  const backup = path.join(owner.scratch.dir, "backup.db");
  owner.freshet("team", "backup", backup, "--database", server.database);
  expect(await server.stop("SIGTERM")).toBe(0);
  for (const args of [["list"], ["add", "memory", "--title", "T", "--content", "C"]]) {
    expect((await owner.attempt(...args)).error).toMatchObject({
      code: "offline",
      message: expect.stringContaining("Nothing was changed"),
    });
  }
  expect(hook(owner)).toMatchObject({ status: 0, stderr: "" });

  const restored = await started(new TeamServer(owner.scratch, backup));
  owner.join(restored.url, token);
  expect(owner.freshet("list").entries).toHaveLength(6);
  const recovered = owner.freshet("team", "recover", "Shop", "--owner", "heir@example.com", "--database", backup);
  expect(owner.join(restored.url, recovered.token)).toMatchObject({ email: "heir@example.com", role: "owner" });
});

test("a fresh clone offers the repository's server, and does not join it unasked", async () => {
  const newcomer = person();
  const server = await started(new TeamServer(newcomer.scratch));
  mkdirSync(path.join(newcomer.folder, ".freshet"));
  writeFileSync(path.join(newcomer.folder, ".freshet", "config.json"), JSON.stringify({ team: server.url }));
  const { stderr } = spawnSync(binaryPath, ["list"], { cwd: newcomer.folder, env: newcomer.scratch.env, encoding: "utf8" });
  expect(stderr).toContain(`${server.url}. To use its entries, run: freshet team join`);
  expect((await newcomer.attempt("team", "join")).error.message).toContain("Nothing was contacted");
});

test.runIf(process.platform === "linux")("a server speaks TLS, to a client that trusts its certificate", async () => {
  const owner = person();
  const [cert, key] = ["cert.pem", "key.pem"].map((name) => path.join(owner.scratch.dir, name));
  const subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"];
  capture("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", cert, ...subject]);
  const server = await started(new TeamServer(owner.scratch, undefined, ["--tls-cert", cert, "--tls-key", key]));
  const token = server.createTeam("Shop");
  expect(() => owner.join(server.url, token)).toThrow("is not trusted");
  owner.scratch.env.SSL_CERT_FILE = cert;
  expect(owner.join(server.url, token).url).toMatch(/^https:/);
});
