import { pruned } from '@/ui/pruned'
import { SHELL_COMMANDS } from './commands/own'
import type { Feature } from './feature'
import { CommandGroup, SettingsGroup } from './palette/Palette'
import { useWorkspace } from './store'

/** The shell's own commands and parts, added as any feature's are. */
export const shell = {
  commands: SHELL_COMMANDS,
  slots: {
    palette: [
      { order: 20, Part: CommandGroup },
      { order: 40, Part: SettingsGroup },
    ],
  },
  prune(exists) {
    const layouts = pruned(useWorkspace.getState().layouts, exists)
    if (layouts) useWorkspace.setState({ layouts })
  },
} satisfies Feature
