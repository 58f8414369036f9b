import { existsSync } from 'node:fs'
import { parse } from 'node:path'
import { z } from 'zod'
import type { EnvironmentChanges } from '../../../processes/environment'
import type { Answer, Ask, Loaded, Tool } from './tool'

const exportSchema = z.record(z.string(), z.string().nullable())
/** Its bookkeeping names the project's folder, so a hook in the worktree would take everything back. */
const WITHOUT_BOOKKEEPING = { DIRENV_DIR: null, DIRENV_FILE: null, DIRENV_DIFF: null, DIRENV_WATCHES: null }
/** An `.envrc` goes on after such a line, and direnv reports success. */
const BROKEN_LINE = /command not found|syntax error|No such file or directory/

const changesIn = ({ stdout }: Answer): EnvironmentChanges => exportSchema.parse(JSON.parse(stdout || '{}'))

interface Status {
  path: string
  isAllowed: boolean
  isDenied: boolean
  /** This very text was allowed at this path, which a whitelisted prefix does not show. */
  isVouchedFor: boolean
}

/** `status` runs nothing. Before 2.33 it has no JSON, and says true or false for 0 or 1. */
async function statusOf(ask: Ask, folder: string): Promise<Status> {
  const { passed, stdout, remarks } = await ask(folder, ['status'])
  if (!passed) throw new Error(remarks.join(' '))
  const field = (name: string): string => new RegExp(`^Found RC ${name} (.*)$`, 'm').exec(stdout)?.[1] ?? ''
  return {
    path: field('path'),
    isAllowed: ['0', 'true'].includes(field('allowed')),
    isDenied: field('allowed') === '2',
    isVouchedFor: existsSync(field('allowPath')),
  }
}

async function exportIn(ask: Ask, folder: string, isInherited: boolean): Promise<Loaded> {
  // What Muster inherited from a terminal in some folder is unloaded first, or it would count as unchanged.
  const unloaded = isInherited ? changesIn(await ask(parse(folder).root, ['export', 'json'])) : {}
  const answer = await ask(folder, ['export', 'json'], unloaded)
  const remarks = answer.remarks.filter((line) => !/^direnv: (loading|export|using) /.test(line))
  if (!answer.passed) throw new Error(remarks.slice(-3).join(' '))
  const broken = remarks.find((line) => BROKEN_LINE.test(line))
  return {
    changes: { ...unloaded, ...changesIn(answer), ...WITHOUT_BOOKKEEPING },
    problem: broken && `The .envrc was loaded with an error: ${broken}`,
  }
}

export const direnv: Tool = {
  name: 'direnv',
  files: ['.envrc'],
  marker: 'DIRENV_DIFF',
  async load(ask, { source, checkout, isSandboxed }, isInherited) {
    const [users, own] = await Promise.all([
      statusOf(ask, source),
      checkout === source ? undefined : statusOf(ask, checkout),
    ])
    // A file above both folders is not the checkout's own.
    if (own?.path && own.path !== users.path && !source.startsWith(parse(own.path).dir)) {
      if (own.isDenied) return { changes: {} }
      // Allowing it does not cover the files that it loads, which a sandbox can write.
      if (own.isVouchedFor && !isSandboxed)
        return { ...(await exportIn(ask, checkout, isInherited)), isCheckouts: true }
    }
    if (users.isAllowed) return exportIn(ask, source, isInherited)
    if (users.isDenied || !users.path) return { changes: {} }
    return {
      changes: {},
      problem: `${users.path} is not allowed, so it was not loaded. Read it, then run "direnv allow" in its folder.`,
    }
  },
}
