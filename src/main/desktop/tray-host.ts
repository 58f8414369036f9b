import type { RunProgram } from './run-program'

const BUS = 'org.freedesktop.DBus'
const BUS_PATH = '/org/freedesktop/DBus'
const WATCHER = 'org.kde.StatusNotifierWatcher'

/** The same question for each tool that a system may have. */
const QUESTIONS = [
  [
    'dbus-send',
    '--session',
    '--print-reply',
    `--dest=${BUS}`,
    BUS_PATH,
    `${BUS}.NameHasOwner`,
    `string:${WATCHER}`,
  ],
  ['gdbus', 'call', '--session', '-d', BUS, '-o', BUS_PATH, '-m', `${BUS}.NameHasOwner`, WATCHER],
  ['busctl', '--user', 'call', BUS, BUS_PATH, BUS, 'NameHasOwner', 's', WATCHER],
]

/** Whether this desktop shows tray icons. When that cannot be known the answer is no, which strands nobody. */
export async function hasTrayHost(platform: NodeJS.Platform, run: RunProgram): Promise<boolean> {
  if (platform === 'darwin' || platform === 'win32') return true
  for (const question of QUESTIONS) {
    const answer = /\b(true|false)\b/.exec(await run(question).catch(() => ''))
    if (answer) return answer[1] === 'true'
  }
  return false
}
