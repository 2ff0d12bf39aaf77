import { step } from "./run";

/** A stage throws this when this machine lacks what it needs. The message says what. */
export class Skipped extends Error {}

export interface Stage {
  name: string;
  work: () => void | Promise<void>;
  /** Why the stage is left out of this run, if it is. */
  leftOut?: string;
}

/** Runs the stages in order, up to the first that fails. However that goes, it ends with a line for each. */
export async function runStages(stages: Stage[]): Promise<void> {
  const started = Date.now();
  const outcomes = new Map<string, string>();
  try {
    for (const stage of stages) {
      if (!stage.leftOut) await runStage(stage, outcomes);
    }
  } finally {
    step("summary");
    for (const { name, leftOut } of stages) {
      const outcome = outcomes.get(name) ?? `not run  ${leftOut ?? "An earlier stage failed."}`;
      console.log(`${name.padEnd(10)} ${outcome}`);
    }
    console.log(`${"in all".padEnd(19)} ${secondsSince(started)}`);
  }
}

async function runStage({ name, work }: Stage, outcomes: Map<string, string>): Promise<void> {
  step(name);
  const started = Date.now();
  try {
    await work();
    outcomes.set(name, `passed   ${secondsSince(started)}`);
  } catch (error) {
    if (error instanceof Skipped) {
      console.warn(error.message);
      outcomes.set(name, `SKIPPED  ${error.message}`);
      return;
    }
    outcomes.set(name, `FAILED   ${secondsSince(started)}`);
    throw error;
  }
}

function secondsSince(time: number): string {
  return `${Math.round((Date.now() - time) / 1000)} s`.padStart(6);
}
