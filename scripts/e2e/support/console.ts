import * as path from "node:path";
import { root } from "../../lib/run";

/** A browser of somebody's own, signed in to the console. `complaints` gets scripts that ran, and whatever the policy blocked. */
export async function signIn(browser, server, token, options = {}) {
  const page = await (await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options })).newPage();
  const complaints = [];
  page.on("dialog", (dialog) => complaints.push(dialog.message()));
  page.on("console", (message) => message.text().includes("Content Security Policy") && complaints.push(message.text()));
  page.on("request", (request) => !request.url().startsWith(server.url) && complaints.push(request.url()));
  await page.goto(server.url);
  await page.getByLabel("Personal token").fill(token);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Sign out" }).waitFor();
  return {
    page,
    complaints,
    follow: (name) => page.getByRole("link", { name }).first().click(),
    press: (name) => page.getByRole("button", { name }).first().click(),
    shows: (text) => page.getByText(text).first().waitFor(),
    screenshot: (name) => page.screenshot({ path: path.join(root, "test-results", `${name}.png`) }),
  };
}
