import { parse } from 'jsonc-parser'
import type { Environment } from '../../processes/environment'
import { fieldsOf } from '../transcript'

/** The last rule that matches decides. */
const READING = { '*': 'deny', read: 'allow', grep: 'allow', glob: 'allow', list: 'allow' }

/** Its plan mode still runs commands unasked. A mode's own rules beat the general ones, so both are set. */
export function withOnlyReading(env: Environment): Environment {
  const own = fieldsOf(parse(env.OPENCODE_CONFIG_CONTENT ?? '{}'))
  const permission = { ...READING, bash: 'deny', edit: 'deny', task: 'deny' }
  const config = { ...own, permission, agent: { ...fieldsOf(own.agent), plan: { permission } } }
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) }
}
