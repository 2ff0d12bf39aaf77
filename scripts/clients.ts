import * as path from "node:path";
import { claude } from "./clients/claude";
import type { Client } from "./clients/client";
import { codex } from "./clients/codex";
import { copilot } from "./clients/copilot";
import { gemini } from "./clients/gemini";
import { opencode } from "./clients/opencode";
import { audit, auditWith } from "./clients/scenarios/audit";
import { formats } from "./clients/scenarios/formats";
import { guards } from "./clients/scenarios/guards";
import { loop } from "./clients/scenarios/loop";
import { pluginScenarios } from "./clients/scenarios/plugin";
import { claudesHooks, project } from "./clients/scenarios/project";
import { repair } from "./clients/scenarios/repair";
import { rules } from "./clients/scenarios/rules";
import { turn } from "./clients/scenarios/turn";
import { install, type Scenario, Trial } from "./clients/trial";
import { buildBinary } from "./lib/build";
import { thisPlatform } from "./lib/platforms";
import { Advice, capture, main, run, step } from "./lib/run";
import { codeServer, withPowerShell } from "./lib/tools";

const clients = [claude, codex, gemini, copilot, opencode];
const scenarios = [loop, repair, rules, guards, turn, audit, auditWith, formats, project, claudesHooks, ...pluginScenarios];

const isolated = "--isolated";
const named = process.argv.slice(2).filter((arg) => arg !== isolated);

/** Those that the command line names, or all if it names none of their kind. */
function chosen<Item extends { id: string }>(items: Item[]): Item[] {
  const picked = items.filter(({ id }) => named.includes(id));
  return picked.length > 0 ? picked : items;
}

main(async () => {
  if (process.argv.includes(isolated)) return tryClients();
  const ids = [...clients, ...scenarios].map(({ id }) => id);
  if (named.some((name) => !ids.includes(name))) throw new Advice(`Usage: npm run clients [-- ${ids.join(" | ")} ...]`);
  if (process.platform !== "linux") throw new Advice("This needs Linux, for `unshare` and `ip`.");
  buildBinary();
  if (chosen(scenarios).some(({ source }) => source)) capture("tsx", ["scripts/package.ts", thisPlatform.name]);
  chosen(clients).forEach(install);
  if (named.length === 0) tryShells();
  // Some need Node 22, which code-server brings along.
  const PATH = [path.dirname(codeServer()?.program ?? process.execPath), process.env.PATH].join(path.delimiter);
  const script = [process.execPath, ...process.execArgv, __filename, isolated, ...named];
  // In a network namespace that has only loopback, the clients can reach nothing but the scripted model.
  const env = { PATH, HOME: process.env.HOME, XDG_CACHE_HOME: process.env.XDG_CACHE_HOME };
  run("unshare", ["--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...script], { env });
});

function tryShells(): void {
  step("Hook commands in sh, bash and PowerShell");
  const env = withPowerShell();
  if (!env) throw new Advice("This needs pwsh on PATH, or micromamba to install it.");
  run("go", ["test", "-count=1", "-v", "-run", "TestEveryHookCommand", "./server/internal/assistant/connect"], { env });
}

async function tryClients(): Promise<void> {
  const failed: string[] = [];
  for (const client of chosen(clients)) {
    step(`${client.name} ${client.version}`);
    for (const scenario of chosen(scenarios).filter(({ only }) => only?.includes(client.id) ?? true)) {
      if (!(await holds(scenario, client))) failed.push(`${client.id} ${scenario.id}`);
    }
  }
  if (failed.length > 0) throw new Advice(`Failed: ${failed.join(", ")}.`);
  console.log("\nThe model was scripted. That proves the wiring, and not that a real model behaves well.");
}

async function holds(scenario: Scenario, client: Client): Promise<boolean> {
  const trial = new Trial(client, scenario.source);
  try {
    await trial.start(scenario.files);
    console.log(`ok    ${scenario.id}: ${await scenario.play(trial)}`);
    return true;
  } catch (error) {
    console.log(`FAIL  ${scenario.id}: ${error}`);
    return false;
  } finally {
    trial.end();
  }
}
