import { binaryPath, buildBinary, buildVsix } from "./lib/build";
import { main } from "./lib/run";

main(async () => {
  buildBinary();
  await buildVsix();
  console.log(`The command line is ${binaryPath}`);
});
