import { spawnSync } from 'node:child_process'
import { quotePosix } from '@shared/text'
import type { Installation } from './installation'

const PROFILE = '/etc/apparmor.d/muster-appimage'

/** AppArmor reads some characters of a path as a pattern, even in quotes. */
const asLiteral = (path: string): string => path.replace(/[\\"*?[\]{}^@]/g, '\\$&')

/** Why this copy must not go on. Where an AppImage's launcher finds no user namespaces, it silently turns the sandbox off. */
export function sandboxRefusal({ isMounted, executable, args }: Installation): string | undefined {
  // Chromium has no sandbox for root anywhere.
  if (!isMounted || !args.includes('--no-sandbox') || process.getuid?.() === 0) return undefined
  // The launcher's own test. If it passes, the switch was the user's choice.
  if (spawnSync('unshare', ['-Ur', 'true']).status === 0) return undefined
  const profile = `abi <abi/4.0>, profile muster-appimage "${asLiteral(executable)}" flags=(unconfined) { userns, }`
  return (
    "This system does not let Chromium's sandbox use user namespaces. Install the deb, or allow them for this AppImage. With AppArmor, as on Ubuntu:\n\n" +
    `  printf '%s\\n' ${quotePosix(profile)} | sudo tee ${PROFILE} && sudo apparmor_parser -r ${PROFILE}`
  )
}
