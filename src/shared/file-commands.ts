import type { CommandSpec } from './command-spec'

export const FILE_COMMANDS = {} satisfies Record<string, CommandSpec>
