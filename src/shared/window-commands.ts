import type { CommandSpec } from './command-spec'

export const WINDOW_COMMANDS = {} satisfies Record<string, CommandSpec>
