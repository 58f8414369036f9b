import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { fail, isRoot, run } from './run.mjs'

export const DISPLAY_LIBRARIES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libxss1', 'libnotify4']
export const TEST_PROGRAMS = [
  'git',
  'git-lfs',
  'git-crypt',
  'bubblewrap',
  'socat',
  'ripgrep',
  'xvfb',
  'xauth',
  'iproute2',
  'procps',
  'openssh-client',
  'openssh-server',
  'curl',
  'zsh',
  'fish',
  'direnv',
  'xdg-utils',
  'x11-utils',
  'xdotool',
  'fonts-noto-color-emoji',
  'fonts-wqy-microhei',
]

const output = (command, args) => spawnSync(command, args, { encoding: 'utf8' }).stdout ?? ''

const thisMachine = {
  isDebian: existsSync('/etc/debian_version'),
  isRoot,
  isInstalled: (name) => output('dpkg-query', ['-W', '-f=${db:Status-Status}', name]).startsWith('installed'),
  isAvailable: (name) => output('apt-cache', ['show', name]) !== '',
  run: (command) => run(command, { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } }),
  fail,
}

/** Installs missing Debian packages as root; anyone else is told the command. */
export async function ensureSystemPackages(names, machine = thisMachine) {
  if (!machine.isDebian) return
  // Debian 13 and Ubuntu 24.04 renamed several libraries with a t64 suffix.
  const missing = names.filter((name) => !machine.isInstalled(name) && !machine.isInstalled(`${name}t64`))
  if (missing.length === 0) return
  const currentNames = () => missing.map((name) => (machine.isAvailable(`${name}t64`) ? `${name}t64` : name))

  if (!machine.isRoot) {
    const command = `sudo apt-get update && sudo apt-get install -y ${currentNames().join(' ')}`
    return machine.fail(`Some system packages are missing. Install them, then try again:\n\n  ${command}`)
  }
  await machine.run(['apt-get', 'update', '-qq'])
  await machine.run(['apt-get', 'install', '-y', '-qq', '--no-install-recommends', ...currentNames()])
}

export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
}
