// Leads a world's `gh`, `ssh` and git to the mock, and nowhere else.
import which from 'which'
import { ROOT } from '../world'
import type { World } from '../world'

export const USER = 'user'

function findGh(): string {
  const path = `${process.env.PATH}:${ROOT}/node_modules/.cache/gh/bin`
  const gh = process.env.MUSTER_TEST_GH ?? which.sync('gh', { path, nothrow: true })
  if (!gh) throw new Error('These tests need gh, which "npm test" installs.')
  return gh
}

export function installPrograms(world: World, socket: string): void {
  world.write('home/.config/gh/config.yml', `version: "1"\nhttp_unix_socket: ${socket}\n`)
  world.script('gh', `DO_NOT_TRACK=1 GH_NO_UPDATE_NOTIFIER=1 exec '${findGh()}' "$@"`)
  // The real ssh resolves aliases, though only from the world's own file. What git would run on the host runs here.
  const ssh = `${which.sync('ssh')} -F ${world.write('home/.ssh/config', '')}`
  world.script(
    'ssh',
    `[[ " $* " = *" -G "* ]] && exec ${ssh} "$@"
cd "${world.path('github')}/$(${ssh} -G "\${@: -2:1}" | sed -n 's/^hostname //p')" || exit 255
exec git shell -c "$(sed "s|'/|'|" <<< "\${@: -1}")"`,
  )
  world.git(world.root, 'config', '--global', 'ssh.variant', 'ssh')
  world.git(world.root, 'config', '--global', 'protocol.https.allow', 'never')
}

export function signIn(world: World, hosts: string[]): void {
  const account = { user: USER, oauth_token: 'dummy', users: { [USER]: { oauth_token: 'dummy' } } }
  const entries = hosts.map((host) => `${host}: ${JSON.stringify(account)}\n`)
  world.write('home/.config/gh/hosts.yml', entries.join(''))
}
