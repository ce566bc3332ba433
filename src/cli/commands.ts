import type { CommandDefinition } from "./command.js";
import { init } from "./commands/init.js";

/** In the order that `lbs --help` lists them. */
export const COMMANDS: readonly CommandDefinition[] = [
  // Trying it out
  init,
  // Questions about the files
  // The virtual cluster
];
