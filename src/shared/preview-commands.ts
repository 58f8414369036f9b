import type { CommandSpec } from './command-spec'

export const PREVIEW_COMMANDS = {} satisfies Record<string, CommandSpec>
