import * as path from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, afterEach, beforeAll } from "vitest";
import type { Operations } from "../../../shared/protocol";
import { root } from "../../lib/run";
import { Scratch } from "../../lib/scratch";
import { type Operation, TeamServer } from "../../lib/server";
import { browser, firefoxBrowser } from "../../lib/tools";
import { eventually } from "../../lib/waiting";

export const isFirefox = Boolean(process.env.FRESHET_TEST_IN_FIREFOX);

/** What a person does in one tab. `complaints` gets scripts that ran or failed, and whatever the policy blocked. */
export function tabOf(page: Page, server: TeamServer) {
  const complaints: string[] = [];
  page.on("dialog", (dialog) => complaints.push(dialog.message()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && complaints.push(message.text()));
  page.on("request", (request) => !request.url().startsWith(server.url) && complaints.push(request.url()));
  const button = (name: string) => page.getByRole("button", { name }).first();
  /** Waits for the next page to have run its script, so that the step after this one never races it. */
  const leaving = async (act: () => Promise<unknown>) => {
    await Promise.all([page.waitForEvent("load"), act()]);
  };
  const press = (name: string) => leaving(() => button(name).click());
  return {
    page,
    complaints,
    button,
    leaving,
    press,
    open: (address: string) => page.goto(server.url + address),
    follow: (name: string) => leaving(() => page.getByRole("link", { name }).first().click()),
    back: () => leaving(() => page.goBack()),
    shows: (text: string) => page.getByText(text).first().waitFor(),
    field: (label: string) => page.getByLabel(label).first(),
    screenshot: (name: string, fullPage = false) =>
      page.screenshot({ path: path.join(root, "test-results", `${name}.png`), fullPage }),

    async enterToken(token: string) {
      await page.getByLabel("Personal token").fill(token);
      await leaving(() => page.keyboard.press("Enter"));
    },

    /** Two clicks, of which the first has reached the server and had no answer yet. Left to chance, a browser may send only one. */
    async pressTwice(name: string) {
      let firstAnswer: Promise<unknown> | undefined;
      // Firefox does not tell a route what a request's body is.
      const fields = await button(name).evaluate((it) => new URLSearchParams(new FormData(it.form, it)).toString());
      const postData = fields.replaceAll("%0A", "%0D%0A");
      await page.route("**", (route) => {
        if (firstAnswer || route.request().method() !== "POST") return route.continue();
        firstAnswer = route.fetch({ postData, maxRedirects: 0 });
      });
      await button(name).click({ noWaitAfter: true });
      await eventually(() => firstAnswer ?? Promise.reject(new Error("The first click sent nothing")));
      // The pointer is still on the button. A locator would wait for the answer that never comes.
      await leaving(() => page.mouse.down().then(() => page.mouse.up()));
      await page.unrouteAll();
    },
  };
}

export type Tab = ReturnType<typeof tabOf>;

const newPage = async (chrome: Browser, options: BrowserContextOptions = {}) =>
  (await chrome.newContext({ viewport: { width: 1280, height: 800 }, ...options })).newPage();

async function signInOn(page: Page, server: TeamServer, token: string) {
  const tab = tabOf(page, server);
  await tab.open("/");
  await tab.enterToken(token);
  await tab.button("Sign out").waitFor();
  return tab;
}

/** A browser of somebody's own, signed in to the console. */
export async function signIn(chrome: Browser, server: TeamServer, token: string, options?: BrowserContextOptions) {
  return signInOn(await newPage(chrome, options), server, token);
}

async function launch(scratch: Scratch): Promise<Browser> {
  if (!isFirefox) return chromium.launch({ executablePath: browser(false) });
  // Later releases of Playwright send a command that Firefox's extended support release lacks.
  const { firefox } = await import("playwright-for-firefox");
  // This channel is an ordinary Firefox, and not Playwright's own build.
  return firefox.launch({ channel: "moz-firefox", executablePath: firefoxBrowser(false), env: scratch.env });
}

/** A server and a browser for the tests of one file. Each test makes a team of its own. */
export function useConsole() {
  const scratch = new Scratch();
  const server = new TeamServer(scratch);
  let chrome: Browser;
  // Starting a browser's process takes as long as a test, so all tests share one tab unless they ask for options.
  let shared: Page;
  beforeAll(async () => {
    await server.start();
    chrome = await launch(scratch);
    shared = await newPage(chrome);
  });
  afterEach(async () => {
    for (const event of ["dialog", "pageerror", "console", "request"]) shared.removeAllListeners(event);
    await shared.context().clearCookies();
    for (const page of chrome.contexts().flatMap((context) => context.pages())) if (page !== shared) await page.close();
  });
  afterAll(async () => {
    await chrome?.close();
    await server.stop();
    scratch.remove();
  });
  return async function newTeam(name = "Shop") {
    const owner = server.createTeam(name);
    const member = await server.invite(owner, "member", "member");
    const call: Call = (operation, params) => server.call(owner, operation, params);
    return {
      server,
      owner,
      member,
      /** Calls the API as the owner. */
      call,
      add: (title: string, content: string) =>
        call("createEntry", { kind: "memory", title, content, node_path: "/", globs: [], related_paths: [], activation: "auto" }),
      signIn: (token: string, options?: BrowserContextOptions) =>
        options ? signIn(chrome, server, token, options) : signInOn(shared, server, token),
      sessions: async () => (await call("listTokens", {})).tokens.filter(({ kind }) => kind === "session"),
      async endSessions() {
        for (const { id } of await this.sessions()) await call("revokeToken", { id });
      },
    };
  };
}

type Call = <Name extends Operation>(name: Name, params: Operations[Name]["params"]) => Promise<Operations[Name]["result"]>;

export type Team = Awaited<ReturnType<ReturnType<typeof useConsole>>>;
