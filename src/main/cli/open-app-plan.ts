import { posix } from 'node:path'
import { MusterError } from '@shared/errors'
import { quotePosix } from '@shared/text'
import type { OwnCopy } from './own-copy'

const LOG_LINES_SHOWN = 8

export interface Desktop {
  platform: NodeJS.Platform
  env: NodeJS.ProcessEnv
  isRoot: boolean
  copy: OwnCopy
  /** May have to download it, so it is asked last. */
  electron: () => string
}

export function planLaunch(
  { platform, env, isRoot, copy, electron }: Desktop,
  link?: string,
): { executable: string; args: string[] } {
  // Anything else could be read as one of Chromium's switches.
  if (link !== undefined && !/^muster:/i.test(link))
    throw new MusterError('invalid', 'Only a link that starts with muster:// can be opened.')
  if (platform === 'linux' && !env.DISPLAY && !env.WAYLAND_DISPLAY) {
    throw new MusterError(
      'unsupported',
      'There is no display here (DISPLAY and WAYLAND_DISPLAY are unset). "muster serve" runs without a window.',
    )
  }
  return {
    executable: copy.appImage ?? electron(),
    args: [
      ...(copy.isPackaged ? [] : [copy.root]),
      // Chromium refuses to start its sandbox as root.
      ...(isRoot && platform === 'linux' ? ['--no-sandbox'] : []),
      ...(link ? [link] : []),
    ],
  }
}

/** Says why the app ended at once, from what it printed. */
export function explainEarlyExit(executable: string, ending: string, printed: string): string {
  if (/SUID sandbox helper|No usable sandbox/.test(printed)) {
    const helper = quotePosix(posix.join(posix.dirname(executable), 'chrome-sandbox'))
    return (
      "This system does not let Chromium's sandbox use user namespaces. Install the deb, or set up the sandbox's helper:\n\n" +
      `  sudo chown root:root ${helper} && sudo chmod 4755 ${helper}`
    )
  }
  const library = /error while loading shared libraries: ([^:\s]+)/.exec(printed)?.[1]
  if (library) return `The app needs the system library ${library}. Install the package that provides it.`
  if (/Missing X server|Failed to connect to Wayland display/.test(printed))
    return 'The app could not connect to the display. Check DISPLAY or WAYLAND_DISPLAY.'
  const lastLines = printed.trim().split('\n').slice(-LOG_LINES_SHOWN).join('\n')
  return `The app ended as it started (${ending}).${lastLines && `\n${lastLines}`}`
}
