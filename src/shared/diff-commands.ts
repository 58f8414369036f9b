import type { CommandSpec } from './command-spec'

export const DIFF_COMMANDS = {} satisfies Record<string, CommandSpec>
