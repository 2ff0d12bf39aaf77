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

/** What other assistants read. The code contradicts CLAUDE.md, in a way that only a reader would notice. */
export const moreInstructions: Record<string, string> = {
  "CLAUDE.md": `@AGENTS.md
@docs/releasing.md

## Invoice numbers

They start with INV-, so that support can search for them.
An invoice number has five digits.

## Time zones

Tide times are stored in UTC, and shown in the harbour's own zone.
`,
  "docs/releasing.md": `## Releasing

Tag the commit, and the shop deploys itself.
`,
  ".cursor/rules/typescript.mdc": `---
globs: src/**/*.ts
---

# TypeScript

Always give an exported function a return type.
`,
};

/** Returns a function that runs git in a folder, whatever the machine's own identity and signing settings are. */
export function gitIn(folder: string, env: NodeJS.ProcessEnv): (...args: string[]) => string {
  const identity = ["-c", "user.name=Freshet demo", "-c", "user.email=demo@example.com", "-c", "commit.gpgsign=false"];
  return (...args) => capture("git", [...identity, ...args], { cwd: folder, env });
}

/** Makes a small repository whose AGENTS.md names a file that has since moved. */
export function makeDemoRepository(folder: string, env: NodeJS.ProcessEnv, moreFiles: Record<string, string> = {}): void {
  for (const [name, content] of Object.entries({ ...files, ...moreFiles })) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  const git = gitIn(folder, env);
  git("init", "--initial-branch=main");
  git("add", ".");
  git("commit", "--no-verify", "-m", "Open the shop");
  mkdirSync(path.join(folder, "src", "auth"));
  git("mv", "src/auth.ts", "src/auth/session.ts");
  git("commit", "--no-verify", "-m", "Give auth its own folder");
}

/** Flags the line that the code contradicts, as an assistant would. */
export function flagDemoSection(binary: string, folder: string, env: NodeJS.ProcessEnv): void {
  const reason = "src/billing/invoice.ts pads the number to six digits";
  capture(binary, ["refresh", "request", "CLAUDE.md:7", "--kind", "contradicts_code", "--reason", reason], { cwd: folder, env });
}
