import * as vscode from "vscode";
import type { GivenVerdict } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { offer } from "../ui/commands";
import { askAndDo, checkRemark } from "../ui/prompts";
import { closeDiffOf } from "./citedChanges";
import type { StatementRef } from "./rows";

const { t } = vscode.l10n;

/** Renews a statement's citations where they are now. */
export async function confirmStatement(backend: Backend, ref: StatementRef): Promise<void> {
  await give(backend, ref, { verdict: "true" });
  offer(t("Still true: the statement is verified against the code as it is now."));
}

export async function flagStatement(backend: Backend, ref: StatementRef): Promise<void> {
  const prompt = t("Say what looks wrong, in plain words and with no code.");
  await askAndDo({ title: t("Flag for Repair"), prompt, check: checkRemark(true) }, (reason) =>
    give(backend, ref, { verdict: "false", reason }),
  );
}

async function give(backend: Backend, ref: StatementRef, verdict: GivenVerdict): Promise<void> {
  const { results } = await backend.call(ref.folder, "verify", { verdicts: [{ ...verdict, id: ref.statement.id }] });
  const refusal = results[0]?.error;
  if (refusal) throw new Error(refusal.message);
  await closeDiffOf(ref);
  backend.announceReload();
}
