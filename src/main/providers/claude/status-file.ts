import { statSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import type { Environment } from '../../processes/environment'
import { readJson } from '../../store/files'
import type { StatusQuery } from '../provider'
import { readingFrom } from '../signals'
import type { AgentSignal } from '../signals'
import { userHome } from '../user-home'

const statusSchema = z.object({
  sessionId: z.string().optional(),
  status: z.enum(['idle', 'busy', 'waiting']).optional().catch(undefined),
  waitingFor: z.string().optional().catch(undefined),
})

export const configFolder = (env: Environment): string =>
  env.CLAUDE_CONFIG_DIR || join(userHome(env), '.claude')

/** Claude Code keeps `sessions/<pid>.json` current while it runs, and leaves it behind when it is killed. */
export function readStatusFile({ pids, env, notBefore }: StatusQuery): AgentSignal[] {
  const path = pids
    .map((pid) => join(configFolder(env), 'sessions', `${pid}.json`))
    .find((file) => (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) >= notBefore)
  if (!path) return [readingFrom('status-file', null)]

  const file = statusSchema.safeParse(readJson(path)).data
  if (!file) return []
  const detail = file.status === 'waiting' ? file.waitingFor : undefined
  const signals = [readingFrom('status-file', file.status ? { activity: file.status, detail } : null)]
  return file.sessionId ? [{ type: 'conversation', id: file.sessionId }, ...signals] : signals
}
