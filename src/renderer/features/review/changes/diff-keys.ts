import type { RefObject } from 'react'
import { toggleSplit, toggleWhitespace } from './store'
import type { FileActions } from './store'

/** The keys that work wherever a file's diff is shown. */
export function diffKeys(actions: RefObject<FileActions | null>): Record<string, () => unknown> {
  const on = (name: keyof FileActions) => () => actions.current?.[name]?.()
  return {
    v: on('toggleViewed'),
    o: on('open'),
    e: on('edit'),
    t: on('openTab'),
    x: on('toggleWhole'),
    z: on('toggleFolded'),
    s: toggleSplit,
    w: toggleWhitespace,
  }
}
