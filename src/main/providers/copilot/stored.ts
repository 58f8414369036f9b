import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '../../processes/environment'
import { isFolder, readJson } from '../../store/files'
import type { StatusQuery } from '../provider'
import { fieldsOf, timeOf } from '../transcript'
import { userHome } from '../user-home'
import { workingFolder } from '../working-folder'

const homeOf = (env: Environment): string => env.COPILOT_HOME || join(userHome(env), '.copilot')
const conversations = (env: Environment): string => join(homeOf(env), 'session-state')

export const eventsFile = (id: string, env: Environment): string =>
  join(conversations(env), id, 'events.jsonl')

export const isStored = (id: string, env: Environment): boolean => existsSync(eventsFile(id, env))

/** The conversation that these processes have opened last, by a lock file that is named for its holder. */
export function heldBy({ pids, env, notBefore, conversationId }: StatusQuery): string | undefined {
  const open = Object.entries(fieldsOf(readJson(join(homeOf(env), 'open-sessions-state.json'))))
    .map(([id, about]) => ({ id, openedAt: timeOf(fieldsOf(about).openedAt) ?? 0 }))
    .filter(({ openedAt }) => openedAt >= notBefore)
    .sort((a, b) => b.openedAt - a.openedAt)
    .map(({ id }) => id)
  const lockedBy = (pid: number): string[] =>
    open.filter((id) => existsSync(join(conversations(env), id, `inuse.${pid}.lock`)))
  // A resumed one has no lock until it is prompted.
  return pids.flatMap(lockedBy)[0] ?? open.find((id) => id === conversationId)
}

/** Its own `--continue` opens another worktree's conversation if this one has none. */
export function latestIn(cwd: string, env: Environment): string | undefined {
  const here = workingFolder(cwd)
  const isHere = (id: string): boolean => {
    const about = join(conversations(env), id, 'workspace.yaml')
    return existsSync(about) && /^cwd: (['"]?)(.*)\1$/m.exec(readFileSync(about, 'utf8'))?.[2] === here
  }
  return (isFolder(conversations(env)) ? readdirSync(conversations(env)) : [])
    .filter((id) => isStored(id, env) && isHere(id))
    .map((id) => ({ id, at: statSync(eventsFile(id, env)).mtimeMs }))
    .sort((a, b) => b.at - a.at)[0]?.id
}
