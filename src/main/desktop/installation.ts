import type { OwnCopy } from '../cli/own-copy'

/** How this copy of Muster is installed, which is what the system needs to start it again. */
export interface Installation {
  platform: NodeJS.Platform
  env: NodeJS.ProcessEnv
  userHome: string
  root: string
  isPackaged: boolean
  /** `root` lasts only as long as this process. */
  isMounted: boolean
  executable: string
  args: string[]
}

interface Running extends Pick<Installation, 'platform' | 'env' | 'userHome' | 'executable'> {
  hasSandbox: boolean
}

export function installationOf(
  { root, isPackaged, appImage }: OwnCopy,
  { hasSandbox, ...running }: Running,
): Installation {
  return {
    ...running,
    root,
    isPackaged,
    isMounted: appImage !== undefined,
    executable: appImage ?? running.executable,
    args: [...(isPackaged ? [] : [root]), ...(hasSandbox ? [] : ['--no-sandbox'])],
  }
}
