// Runs the language server, and holds back the answer to one request when a test asks. See lateAnswers.ts.
const { spawn } = require("node:child_process");
const { existsSync, readFileSync, renameSync, rmSync } = require("node:fs");
const { setTimeout: pause } = require("node:timers/promises");
const { StreamMessageReader, StreamMessageWriter } = require("vscode-jsonrpc/node");

const [program, wantedFile, heldFile] = process.argv.slice(2);
const server = spawn(program, ["lsp"], { stdio: ["pipe", "pipe", "inherit"] });
const toServer = new StreamMessageWriter(server.stdin);
const toEditor = new StreamMessageWriter(process.stdout);
/** The requests as JSON, by id. */
const requests = new Map();

const isWanted = (request) => existsSync(wantedFile) && new RegExp(readFileSync(wantedFile, "utf8")).test(request);

new StreamMessageReader(process.stdin).listen((message) => {
  if (message.method) requests.set(message.id, JSON.stringify(message));
  toServer.write(message);
});

new StreamMessageReader(server.stdout).listen(async (message) => {
  if (message.method || !isWanted(requests.get(message.id))) return toEditor.write(message);
  renameSync(wantedFile, heldFile);
  // The test empties the file to let the answer go.
  while (readFileSync(heldFile).length > 0) await pause(20);
  await toEditor.write(message);
  rmSync(heldFile);
});

process.stdin.on("end", () => server.stdin.end());
server.on("exit", (code) => process.exit(code));
