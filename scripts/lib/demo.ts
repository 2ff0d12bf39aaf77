import { mkdirSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { capture } from "./run";

const files: Record<string, string> = {
  "AGENTS.md": `# Tidepool

A small shop that sells tide tables.

## Sessions

Sign-in and session handling live in \`src/auth.ts\`.
A session lasts 30 days and is renewed on each visit.

## Prices

Prices are whole cents, and are formatted only at the edge.

## Conventions

- Never log a customer's email address.
- Always add a test with a bug fix.
`,
  "src/billing/AGENTS.md": `## Invoices

An invoice number is given out when the payment settles.

## Refunds

- Never refund more than was captured.
- Use the order's own currency.
`,
  "src/auth.ts":
    "export const sessionDays = 30;\n\nexport function isExpired(ageInDays: number): boolean {\n  return ageInDays > sessionDays;\n}\n",
  "src/billing/invoice.ts":
    "export function invoiceNumber(sequence: number): string {\n  return 'INV-' + String(sequence).padStart(6, '0');\n}\n",
};

/** Makes a small repository whose AGENTS.md names a file that has since moved. */
export function makeDemoRepository(folder: string, env: NodeJS.ProcessEnv): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  const identity = ["-c", "user.name=Freshet demo", "-c", "user.email=demo@example.com", "-c", "commit.gpgsign=false"];
  const git = (...args: string[]): string => capture("git", [...identity, ...args], { cwd: folder, env });
  git("init", "--initial-branch=main");
  git("add", ".");
  git("commit", "--no-verify", "-m", "Open the shop");
  mkdirSync(path.join(folder, "src", "auth"));
  git("mv", "src/auth.ts", "src/auth/session.ts");
  git("commit", "--no-verify", "-m", "Give auth its own folder");
}

/** Imports the demo's knowledge, and flags the stale entry as an assistant would. */
export function fillDemoWorkspace(binary: string, folder: string, env: NodeJS.ProcessEnv): void {
  const freshet = (...args: string[]): string => capture(binary, ["--json", ...args], { cwd: folder, env });
  const imported: { entries: { id: string; title: string }[] } = JSON.parse(freshet("import"));
  freshet(
    "add",
    "skill",
    "--title",
    "Cut a release",
    "--description",
    "When asked to ship",
    "--content",
    "1. Run the tests.\n2. Tag the commit.\n",
  );
  const stale = imported.entries.find(({ title }) => title === "Sessions");
  freshet("refresh", "request", stale?.id ?? "", "--reason", "src/auth.ts moved to src/auth/session.ts");
}
