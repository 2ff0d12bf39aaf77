import * as path from "node:path";
import { tryCodex } from "./clients/codex";
import { tryGemini } from "./clients/gemini";
import { buildBinary } from "./lib/build";
import { Advice, main, run, step } from "./lib/run";
import { Scratch } from "./lib/scratch";
import { codeServer, fromNpm } from "./lib/tools";

const packages = { "@openai/codex": "0.177.3", "@google/gemini-cli": "0.72.0" };

// The clients run in a network namespace that has only loopback, so they can reach nothing but the scripted model.
main(async () => {
  if (process.argv[2] === "isolated") return tryClients();
  if (process.platform !== "linux") throw new Advice("This needs Linux, for `unshare` and `ip`.");
  buildBinary();
  const clients = Object.entries(packages).map(([name, version]) => fromNpm(name, version));
  // They need Node 22, which code-server brings along.
  const PATH = [...clients, path.dirname(codeServer()?.program ?? process.execPath), process.env.PATH].join(path.delimiter);
  const script = [process.execPath, ...process.execArgv, __filename, "isolated"];
  run("unshare", ["--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...script], { env: { PATH } });
});

async function tryClients(): Promise<void> {
  for (const [name, attempt] of Object.entries({ Codex: tryCodex, "Gemini CLI": tryGemini })) {
    step(name);
    const scratch = new Scratch();
    await attempt(scratch).finally(() => scratch.remove());
  }
}
