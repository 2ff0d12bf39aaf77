import { main, run } from "./lib/run";

// Each generated file has a test that fails when it is stale, and rewrites it under this variable.
main(async () => {
  run("go", ["test", "-count=1", "-run", "AreCurrent|IsCurrent", "./server/..."], {
    env: { ...process.env, FRESHET_GENERATE: "1" },
  });
});
