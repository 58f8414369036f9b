import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync } from 'node:fs'
import { createServer } from 'node:net'
import type { AddressInfo, Socket } from 'node:net'
import { userInfo } from 'node:os'
import { MUSTER } from './cli'
import type { World } from './world'

/** Puts the built `muster` on a world's PATH. */
export const installMuster = (world: World) => world.script('muster', `exec ${MUSTER.join(' ')} "$@"`)

/** A host that is reached by a plain command, as a container would be. */
export function commandHost(remote: World, name: string) {
  installMuster(remote)
  return { name, command: ['env', '-i', ...Object.entries(remote.env).map((pair) => pair.join('='))] }
}

/**
 * A real OpenSSH server on loopback, which `local` knows as `name` and whose logins land in `remote`.
 * Set up `remote.env` first. The cable between them can be cut, or can go silent.
 */
export async function startSshHost(local: World, remote: World, name = 'build-box') {
  const at = (file: string) => remote.path('ssh', file)
  for (const folder of [at(''), '/run/sshd'].slice(0, userInfo().uid === 0 ? 2 : 1))
    mkdirSync(folder, { recursive: true })
  for (const key of ['host', 'user'])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', at(key)])
  const variables = Object.entries(remote.env).map(([key, value]) => `'${key}=${value}'`)
  // The greeting is what a careless login script would print.
  const login = `echo Welcome; cd ${remote.home}; exec env -i ${variables.join(' ')} bash -c "$SSH_ORIGINAL_COMMAND"`
  const config = [
    `HostKey ${at('host')}`,
    `AuthorizedKeysFile ${at('user.pub')}`,
    `ForceCommand sh ${remote.write(at('login'), login)}`,
    // The account's own shell starts first, and must read nothing from the real home.
    `SetEnv HOME=${at('')}`,
    'PermitUserRC no',
    'StrictModes no',
    'UsePAM no',
    'PasswordAuthentication no',
    'KbdInteractiveAuthentication no',
  ]
  remote.write(at('sshd_config'), config.join('\n'))

  const sockets = new Set<Socket>()
  const cable = { isPlugged: true, losesAnswers: false, isSilent: false, logins: 0 }
  // Each connection gets an sshd of its own, as under inetd.
  const server = createServer((socket) => {
    if (!cable.isPlugged) return void socket.destroy()
    cable.logins++
    sockets.add(socket)
    const sshd = spawn('/usr/sbin/sshd', ['-i', '-f', at('sshd_config'), '-E', at('log')], {
      cwd: remote.root,
      env: {},
    })
    socket.setNoDelay().on('data', (chunk) => cable.isSilent || sshd.stdin.write(chunk))
    sshd.stdout.on('data', (chunk) => cable.isSilent || cable.losesAnswers || socket.write(chunk))
    for (const stream of [socket, sshd.stdin]) stream.on('error', () => undefined)
    socket.on('close', () => sshd.stdin.end())
    sshd.on('close', () => socket.destroy())
  }).unref()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address() as AddressInfo

  const knownHosts = local.write('ssh/known_hosts', `[127.0.0.1]:${port} ${remote.read(at('host.pub'))}`)
  const own = [
    `Host ${name}`,
    'HostName 127.0.0.1',
    `Port ${port}`,
    `IdentityFile ${at('user')}`,
    'IdentitiesOnly yes',
  ]
  local.write(
    'ssh/config',
    [...own, `UserKnownHostsFile ${knownHosts}`, 'GlobalKnownHostsFile /dev/null'].join('\n'),
  )
  // ssh finds its config by the account and not by HOME.
  local.script('ssh', `exec /usr/bin/ssh -F ${local.path('ssh/config')} "$@"`)
  return {
    name,
    cable,
    cut() {
      cable.isPlugged = false
      for (const socket of sockets) socket.destroy()
    },
    mend: () => void Object.assign(cable, { isPlugged: true, losesAnswers: false, isSilent: false }),
  }
}
