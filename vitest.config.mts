import { defineConfig } from "vitest/config";

/** A project is the folder of its name, among the extension's tests or those of the whole program. */
const project = (name: string, timeout: number, isolate = true) => ({
  test: {
    name,
    include: [`{extension/test,scripts/e2e}/${name}/*.test.ts`],
    testTimeout: timeout,
    hookTimeout: timeout,
    isolate,
  },
});

export default defineConfig({
  test: {
    fileParallelism: false,
    silent: "passed-only",
    projects: [
      project("unit", 30_000),
      project("clients", 120_000),
      project("postgres", 180_000),
      project("package", 120_000),
      project("console", 120_000),
      // Firefox refills a form, and keeps its history, by other rules.
      {
        test: {
          ...project("console", 120_000).test,
          name: "firefox",
          include: ["scripts/e2e/console/{forms,editing}.test.ts"],
          env: { FRESHET_TEST_IN_FIREFOX: "1" },
        },
      },
      // These files run in one process, so that they can share one VS Code.
      project("editor", 180_000, false),
      project("pictures", 180_000),
    ],
  },
});
