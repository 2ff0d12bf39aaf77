import { defineConfig } from "vitest/config";

/** A project is the folder of its name, among the extension's tests or those of the whole program. */
const project = (name: string, timeout: number) => ({
  test: { name, include: [`{extension/test,scripts/e2e}/${name}/*.test.ts`], testTimeout: timeout, hookTimeout: timeout },
});

export default defineConfig({
  test: {
    // Each editor file starts a VS Code and a browser of its own.
    fileParallelism: false,
    silent: "passed-only",
    projects: [
      project("unit", 30_000),
      project("clients", 120_000),
      project("postgres", 180_000),
      project("package", 120_000),
      project("console", 120_000),
      project("editor", 180_000),
      project("pictures", 180_000),
    ],
  },
});
