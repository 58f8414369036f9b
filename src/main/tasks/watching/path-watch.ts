import { stat } from 'node:fs/promises'

const LOOK_AGAIN_MS = 400

const stampOf = async (place: string | undefined): Promise<string | undefined> =>
  place &&
  stat(place, { bigint: true }).then(
    ({ ino, size, mtimeNs, ctimeNs }) => `${ino} ${size} ${mtimeNs} ${ctimeNs}`,
    () => 'absent',
  )

/**
 * Follows the few files and folders that a window shows, by asking for their times. File events would miss what git
 * ignores, end with a folder that is replaced, and on Windows keep a worktree from being removed.
 */
export function watchPaths(
  places: () => (string | undefined)[],
  onChange: () => void,
): { started: Promise<void>; stop: () => void } {
  let timer: NodeJS.Timeout | undefined
  let isStopped = false

  async function look(before?: string): Promise<void> {
    const stamps = (await Promise.all(places().map(stampOf))).join()
    if (isStopped) return
    if (before !== undefined && stamps !== before) onChange()
    timer = setTimeout(() => void look(stamps), LOOK_AGAIN_MS).unref()
  }
  return {
    started: look(),
    stop() {
      isStopped = true
      clearTimeout(timer)
    },
  }
}
