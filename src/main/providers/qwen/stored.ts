import { existsSync, readdirSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Environment } from '../../processes/environment'
import { isFolder, readJson } from '../../store/files'
import { expandHome } from '../../store/home'
import type { StatusQuery } from '../provider'
import { fieldsOf, stringOf } from '../transcript'
import { userHome } from '../user-home'
import { foldedWorkingFolder } from '../working-folder'

const EXTENSION = '.jsonl'

const homeOf = (env: Environment): string => expandHome(env.QWEN_HOME || join(userHome(env), '.qwen'))

/** The project's value, or else the user's. */
const setting = (cwd: string, env: Environment, group: string, name: string): unknown =>
  [join(cwd, '.qwen'), homeOf(env)]
    .map((folder) => fieldsOf(fieldsOf(readJson(join(folder, 'settings.json')))[group])[name])
    .find((value) => value !== undefined)

/** Otherwise its title at work is the one that it has at rest. */
export const showsStatusInTitle = (cwd: string, env: Environment): boolean =>
  env.QWEN_TUI_RENDERER?.trim().toLowerCase() !== 'opentui' &&
  setting(cwd, env, 'ui', 'showStatusInTitle') !== false

function chatsOf(cwd: string, env: Environment): string {
  const configured = stringOf(setting(cwd, env, 'advanced', 'runtimeOutputDir'))
  const root = resolve(cwd, expandHome(env.QWEN_RUNTIME_DIR || configured || homeOf(env)))
  return join(root, 'projects', foldedWorkingFolder(cwd).replace(/[^a-z\d]/gi, '-'), 'chats')
}

export const isStored = (id: string, cwd: string, env: Environment): boolean =>
  existsSync(join(chatsOf(cwd, env), id + EXTENSION))

export function latestIn(cwd: string, env: Environment): string | undefined {
  const chats = chatsOf(cwd, env)
  return (isFolder(chats) ? readdirSync(chats) : [])
    .filter((name) => /^[\da-f-]+\.jsonl$/.test(name))
    .map((name) => ({ id: name.slice(0, -EXTENSION.length), at: statSync(join(chats, name)).mtimeMs }))
    .sort((a, b) => b.at - a.at)[0]?.id
}

/** Each process keeps a file that names its present conversation. */
export function heldBy({ pids, env, notBefore }: StatusQuery): string | undefined {
  const file = pids
    .map((pid) => join(homeOf(env), 'sessions', `${pid}.json`))
    .find((path) => (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) >= notBefore)
  return file && stringOf(fieldsOf(readJson(file)).sessionId)
}
