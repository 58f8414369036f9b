import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { APP_ID } from '@shared/desktop'
import { replaceFile } from '../store/files'
import type { Installation } from './installation'

export const iconIn = (root: string, size = 512): string =>
  join(root, 'resources', 'icons', `${size}x${size}.png`)

/** An icon that is still there when Muster has quit, which one in an AppImage's mount is not. */
export function lastingIcon({ root, isMounted, env, userHome }: Installation): string | undefined {
  if (!isMounted) return iconIn(root)
  const data = env.XDG_DATA_HOME || join(userHome, '.local', 'share')
  const copy = join(data, 'icons', 'hicolor', '512x512', 'apps', `${APP_ID}.png`)
  try {
    replaceFile(copy, readFileSync(iconIn(root)), 0o644)
    return copy
  } catch {
    // An entry works without one.
    return undefined
  }
}
