import type { Tree } from '../processes/trees'

/** Whether a tool's command, or a part of it that its shell has become, still runs in the tree. */
export async function isStillRunning(tree: Tree, command: string): Promise<boolean> {
  const { root, targets } = await tree.survey()
  // Tools run in groups of their own. The agent's arguments may quote the command.
  return targets
    .filter(({ group }) => group === undefined || group !== root?.group)
    .map((info) => info.argv())
    .some((argv) => argv.includes(command) || (argv.join('') !== '' && command.includes(argv.join(' '))))
}
