import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { cpus } from "node:os";
import { Advice } from "../lib/run";

/** The time of each of some runs, in milliseconds. */
export async function times(runs: number, work: (run: number) => unknown): Promise<number[]> {
  const samples: number[] = [];
  for (let run = 0; run < runs; run++) {
    const started = performance.now();
    await work(run);
    samples.push(performance.now() - started);
  }
  return samples;
}

/** The sample at a rank from 0 to 1. */
export function percentile(samples: number[], rank: number): number {
  return [...samples].sort((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * rank))] ?? Number.NaN;
}

export async function median(runs: number, work: (run: number) => unknown): Promise<number> {
  return percentile(await times(runs, work), 0.5);
}

export function duration(milliseconds: number): string {
  return milliseconds >= 1000 ? `${(milliseconds / 1000).toFixed(1)} s` : `${milliseconds.toFixed(milliseconds < 20 ? 1 : 0)} ms`;
}

export function printRow(...cells: (string | number)[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

export function printHeader(...titles: string[]): void {
  printRow(...titles);
  console.log(`|${"---|".repeat(titles.length)}`);
}

/** Runs a program, and returns the most memory that it held, in KiB. */
export function peakMemory(program: string, args: string[], options: SpawnSyncOptions): number {
  const { status, stderr } = spawnSync("time", ["--format=%M", program, ...args], options);
  if (status !== 0) throw new Advice(`Memory is measured with GNU time, which is missing or failed: ${stderr}`);
  return Number(String(stderr));
}

export function megabytes(kibibytes: number): string {
  return `${((kibibytes * 1024) / 1e6).toFixed(0)} MB`;
}

/** The median time of each of several kinds of work. They take turns, so that a noisy moment falls on all alike. */
export async function sideBySide(runs: number, works: ((run: number) => unknown)[]): Promise<number[]> {
  const samples = works.map((): number[] => []);
  for (let run = 0; run < runs; run++) {
    for (const [i, work] of works.entries()) samples[i]?.push(...(await times(1, () => work(run))));
  }
  return samples.map((each) => percentile(each, 0.5));
}

/** Returns a function that tells what share of the time since then the machine's cores were not idle. */
export function watchCores(): () => number {
  const idle = (): number => cpus().reduce((sum, core) => sum + core.times.idle, 0) / cpus().length;
  const [idleBefore, started] = [idle(), performance.now()];
  return () => 1 - (idle() - idleBefore) / (performance.now() - started);
}
