import { setTimeout as pause } from "node:timers/promises";

/** Waits until `check` stops throwing, and returns its value. */
export async function eventually<T>(check: () => T | Promise<T>, timeout = 30_000): Promise<T> {
  for (const deadline = Date.now() + timeout; ; await pause(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
