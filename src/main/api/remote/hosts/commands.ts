import { quote } from 'shlex'
import type { HostDefinition } from '@shared/settings'

const SSH = [
  'ssh',
  '-T',
  // ssh must never prompt: it has no terminal, and reconnects by itself. An unknown host key is therefore refused.
  '-oBatchMode=yes',
  '-oConnectTimeout=20',
  // These belong to the user's interactive logins.
  '-oClearAllForwardings=yes',
  '-oRemoteCommand=none',
  '--',
]
const CONNECT = ['connect', '--multiplex']

/** What runs `words` on a host. ssh hands them to a shell there, and other commands pass them as they are. */
export function onHost({ name, ssh = name, command }: HostDefinition, words: string[]): string[] {
  return command ? [...command, ...words] : [...SSH, ssh, words.map((word) => quote(word)).join(' ')]
}

export function connectCommand(host: HostDefinition): string[] {
  const path = '$HOME/.muster-engine:$PATH:$HOME/.local/bin'
  const script = `PATH="${path}"; exec muster ${CONNECT.join(' ')}`
  return onHost(host, host.muster ? [host.muster, ...CONNECT] : ['sh', '-c', script])
}

/** Adds advice to ssh's two common failures. */
export function explainFailure({ name, ssh = name, command }: HostDefinition, said: string): string {
  if (command) return said
  if (/Host key verification failed/.test(said) && !/HAS CHANGED/.test(said))
    return `The key of ${ssh} is not known yet. Run "ssh ${ssh}" once in a terminal, and check it.`
  return /Permission denied \(/.test(said)
    ? `${said} Muster needs a key that asks for no password, or an ssh-agent.`
    : said
}
