import { existsSync } from 'node:fs'
import { dirname, join, posix, win32 } from 'node:path'

/** How this copy of Muster was installed. */
export interface OwnCopy {
  /** The folder that holds package.json and `out/`. */
  root: string
  /** Whether the running executable is Muster's own, and not a bare Node or Electron. */
  isPackaged: boolean
  /** The file to start again. An AppImage's other paths last only as long as this process. */
  appImage?: string
}

export function describeCopy(
  root: string,
  { execPath, platform, env }: Pick<NodeJS.Process, 'execPath' | 'platform' | 'env'>,
): OwnCopy {
  const path = platform === 'win32' ? win32 : posix
  const resources = platform === 'darwin' ? '../Resources' : 'resources'
  const isPackaged = root === path.join(path.dirname(execPath), resources, 'app')
  // The variables may have been left by another AppImage, such as the editor whose terminal this is.
  const isMounted = isPackaged && env.APPDIR && execPath.startsWith(posix.join(env.APPDIR, '/'))
  return { root, isPackaged, appImage: isMounted ? env.APPIMAGE : undefined }
}

export function ownCopy(): OwnCopy {
  // The bundler decides how deep in `out/` this code lands.
  let root = import.meta.dirname
  while (!existsSync(join(root, 'package.json')) && root !== dirname(root)) root = dirname(root)
  return describeCopy(root, process)
}
