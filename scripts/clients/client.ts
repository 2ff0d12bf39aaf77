import type { Call } from "./apis";
import type { Turn } from "./model";

/** How one run of a client is to be set up. */
export interface Setting {
  home: string;
  repository: string;
  modelUrl: string;
}

export interface Launch {
  args: string[];
  env?: Record<string, string>;
  /** Settings to write in the home folder, before `connect` runs. They hold the model and a person's consent, and nothing of Freshet. */
  files?: Record<string, string>;
}

export interface Plugin {
  /** The arguments of the client's commands that install it, from the unpacked archive. They are those in the manual. */
  install(folder: string): string[][];
  /** What a person types to start one of its commands. */
  command(name: string): string;
  /** Set if its tools are not named as those from `connect`. */
  freshet?: Client["freshet"];
}

/** A real assistant: how to install and start it, and what its tools are called. Files are given as absolute paths. */
export interface Client {
  /** Its name for `freshet connect`. */
  id: string;
  name: string;
  package: string;
  version: string;
  /** Its program, from node_modules. No install script runs, so some are named in their platform's own package. */
  program: string;
  launch(setting: Setting, prompt: string): Launch;
  read(file: string): Call;
  shell(command: string): Call;
  edit(file: string, line: string, replacement: string): Call;
  create(file: string, content: string): Call;
  freshet(tool: string, input: object): Call;
  /** Set if Freshet has a plugin for it. */
  plugin?: Plugin;
  /** Set if it hides tools until the model searches for them. */
  searchTools?(query: string): Call;
  /** The turns that start a subagent and wait for it. */
  delegate(prompt: string): Turn[];
  /** Set if a subagent's first hook comes only after its first tool. */
  startsSubagentsUnseen?: boolean;
  /** The turns with which a subagent ends, if saying so is not enough. */
  handBack?: Turn[];
}
