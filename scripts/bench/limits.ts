import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync, rmSync, writeSync } from "node:fs";
import { request } from "node:http";
import * as path from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { binaryPath } from "../lib/build";
import { Advice, capture } from "../lib/run";
import type { Scratch } from "../lib/scratch";
import { TeamServer } from "../lib/server";
import { duration, megabytes, printHeader, printRow } from "./measure";
import { targets, type Verdicts } from "./targets";

const MiB = 2 ** 20;

/** The writable memory that a process may map beyond what it has, threads' stacks included. Past it the process dies. */
const capBytes = 256 * MiB;

/** A text that repeats a part to reach a size. */
interface Filled {
  start: string;
  part: string;
  bytes: number;
  end: string;
}

const filled = (start: string, part: string, bytes: number, end: string): Filled => ({ start, part, bytes, end });

function* chunksOf({ start, part, bytes, end }: Filled): Generator<Buffer> {
  const chunk = Buffer.from(part.repeat(Math.ceil((64 << 10) / part.length)));
  yield Buffer.from(start);
  for (let sent = 0; sent < bytes; sent += chunk.length) yield chunk;
  yield Buffer.from(end);
}

const record = '{"kind":"rule","title":"T","content":"C"}';
const longRecord = `{"kind":"rule","title":"T","content":"${"word ".repeat(200)}"}`;
const records = (part: string, bytes: number) => filled('{"params":{"records":[', `${part},`, bytes, `${part}]}}`);
const inRecord = (start: string, part: string, bytes: number, end: string) =>
  filled(`{"params":{"records":[{${start}`, part, bytes, `${end}}]}}`);

/** None says how long it is, so the server must find that out by reading. */
const requests: [name: string, role: "viewer" | "member", route: string, body: Filled][] = [
  ["A viewer's plan of 1 MiB of empty records", "viewer", "planRecords", records("{}", MiB)],
  ["A member's", "member", "planRecords", records("{}", MiB)],
  ["250 MiB of empty records", "member", "planRecords", records("{}", 250 * MiB)],
  ["Over 600,000 valid records", "member", "importRecords", records(record, 30 * MiB)],
  ["1 GiB of valid records", "member", "importRecords", records(longRecord, 1024 * MiB)],
  ["A record with 250 MiB of content", "member", "importRecords", inRecord('"content":"', "x", 250 * MiB, '"')],
  ["A record with 250 MiB of empty versions", "member", "importRecords", inRecord('"versions":[', "{},", 250 * MiB, "{}]")],
  ["A record with 980,000 globs", "member", "importRecords", inRecord('"globs":[', '"a",', 3.75 * MiB, '"a"]')],
  ["A record with 4 million globs", "member", "importRecords", inRecord('"globs":[', '"a",', 16 * MiB, '"a"]')],
  ["A flag with 50,000 findings", "viewer", "requestRefresh", filled('{"params":{"findings":[', '"a",', 200_000, '"a"]}}')],
  ["A million ids", "member", "deleteEntries", filled('{"params":{"ids":[', '"",', 3 * MiB, '""]}}')],
  ["An entry of 1 GiB", "member", "createEntry", filled('{"params":{"content":"', "x", 1024 * MiB, '"}}')],
  ["3 MiB of MCP calls in a batch", "viewer", "/mcp", filled("[", '{"jsonrpc":"2.0","id":1,"method":"ping"},', 3 * MiB, "{}]")],
];

const lines: [name: string, isPiped: boolean, line: Filled][] = [
  ["A line of 1 GiB in a file", false, filled('{"content":"', "x", 1024 * MiB, '"}')],
  ["The same through a pipe", true, filled('{"content":"', "x", 1024 * MiB, '"}')],
  ["A line of 1 GiB of short texts, through a pipe", true, filled('{"globs":[', `"${"x".repeat(1000)}",`, 1024 * MiB, '""]}')],
  ["A line with 400 MiB of content", false, filled('{"content":"', "x", 400 * MiB, '"}')],
  ["A line with 400 MiB of empty versions", false, filled('{"versions":[', "{},", 400 * MiB, "{}]}")],
];

interface Refusal {
  code: string;
  milliseconds: number;
  /** The refusing process's own share of that time, which other work on the machine changes little. */
  processorMilliseconds: number;
  /** The growth of the peak resident size. */
  kibibytes: number;
}

/** Gives a server and `freshet import` inputs that are too large, each under a cap on its memory. */
export async function benchLimits(scratch: Scratch, verdicts: Verdicts): Promise<void> {
  printHeader("Input", "Answer", "Time", "Processor time", "More memory", "Target");
  const report = (name: string, { code, milliseconds, processorMilliseconds, kibibytes }: Refusal): void => {
    const { refusalMilliseconds, refusalMegabytes } = targets;
    const isMet = milliseconds < refusalMilliseconds && kibibytes * 1024 < refusalMegabytes * 1e6;
    const target = verdicts.cell(name, `${duration(refusalMilliseconds)}, ${refusalMegabytes} MB`, isMet);
    printRow(name, code, duration(milliseconds), duration(processorMilliseconds), megabytes(kibibytes), target);
  };
  const server = await new TeamServer(scratch).start();
  try {
    const owner = server.createTeam("Bench");
    const tokens = {
      viewer: await server.invite(owner, "viewer", "viewer"),
      member: await server.invite(owner, "member", "member"),
    };
    for (const [name, role, route, body] of requests) {
      await server.stop();
      await server.start();
      report(name, await sendToServer(server, tokens[role], route, body));
    }
  } finally {
    await server.stop();
  }
  const folder = scratch.demo();
  const usual = importLine(scratch, folder, false, filled("{", "x", 0, "")).kibibytes;
  for (const [name, isPiped, line] of lines) {
    const refusal = importLine(scratch, folder, isPiped, line);
    report(name, { ...refusal, kibibytes: refusal.kibibytes - usual });
  }
}

function codeIn(answer: string): string {
  const code = /"code":"(\w+)"/.exec(answer)?.[1];
  if (!code) throw new Advice(`An oversize input got no refusal: ${answer.slice(0, 500)}`);
  return code;
}

/** In milliseconds. Linux counts hundredths of a second, in the process and in the kernel. */
function processorTimeOf(pid: number | undefined): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15);
  return 10 * (Number(user) + Number(system));
}

async function sendToServer(server: TeamServer, token: string, route: string, body: Filled): Promise<Refusal> {
  const memory = (field: string): number =>
    Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))?.[1]);
  await server.call(token, "describeTeam", {});
  capture("prlimit", [`--pid=${server.pid}`, `--data=${memory("VmData") * 1024 + capBytes}`]);
  const before = memory("VmHWM");
  const processorBefore = processorTimeOf(server.pid);
  const started = performance.now();
  const address = server.url + (route.startsWith("/") ? route : `/api/v1/${route}`);
  const sending = request(address, { method: "POST", headers: { authorization: `Bearer ${token}` }, agent: false });
  const answer = await new Promise<string>((resolve, reject) => {
    sending.on("response", (response) => resolve(text(response))).on("error", reject);
    sending.setHeader("connection", "keep-alive");
    Readable.from(chunksOf(body)).pipe(sending);
  });
  const milliseconds = performance.now() - started;
  sending.destroy();
  const processorMilliseconds = processorTimeOf(server.pid) - processorBefore;
  return { code: codeIn(answer), milliseconds, processorMilliseconds, kibibytes: memory("VmHWM") - before };
}

function importLine(scratch: Scratch, folder: string, isPiped: boolean, line: Filled): Refusal {
  const file = path.join(scratch.dir, "line.jsonl");
  const descriptor = openSync(file, "w");
  for (const chunk of chunksOf(line)) writeSync(descriptor, chunk);
  closeSync(descriptor);
  const capped = `prlimit --data=${capBytes} time --quiet --format='%M %U %S' "$0" --json import`;
  const script = isPiped ? `cat "$1" | ${capped} -` : `${capped} "$1"`;
  const started = performance.now();
  const run = spawnSync("sh", ["-c", script, binaryPath, file], { cwd: folder, env: scratch.env, encoding: "utf8" });
  const milliseconds = performance.now() - started;
  rmSync(file);
  const [kibibytes = 0, user = 0, system = 0] = run.stderr.split(" ").map(Number);
  return { code: codeIn(run.stdout + run.stderr), milliseconds, processorMilliseconds: 1000 * (user + system), kibibytes };
}
