import { keyOf } from '../../processes/system'
import type { ProcessInfo } from '../../processes/system'
import { survey } from '../../processes/tree'
import type { TreeRecord } from '../../processes/tree'

export function membersOf(
  record: Readonly<TreeRecord>,
  all: ProcessInfo[],
): { root?: ProcessInfo; all: ProcessInfo[] } {
  const { root, targets, exempt } = survey({ ...record }, all, [])
  return { root, all: [...targets, ...exempt] }
}

/** Claude Code's sandbox reaches its proxy through these, which it starts late and keeps. */
const isBridge = (info: ProcessInfo, root: ProcessInfo): boolean =>
  info.ppid === root.pid && info.name === 'socat'

/**
 * Whether an agent has started anything that is still running. Its own helpers, such as MCP servers, were there
 * `beforeWork`, and share its session, which the commands that it runs do not.
 */
export function hasBackgroundWork(
  { root, all }: ReturnType<typeof membersOf>,
  beforeWork: ReadonlySet<string> | undefined,
): boolean {
  return (
    !root ||
    all.some(
      (info) =>
        info !== root &&
        (info.session !== root.session || (beforeWork?.has(keyOf(info)) === false && !isBridge(info, root))),
    )
  )
}
