import type { Session } from '@shared/model'
import type { Entry } from './entries'

export const agent = (more: Partial<Session> = {}): Session => ({
  id: 'agent',
  name: 'Agent',
  provider: 'agent',
  mode: 'terminal',
  cwd: '/',
  state: 'idle',
  since: 1,
  evidence: 'none',
  wish: 'running',
  unread: false,
  createdAt: 1,
  ...more,
})

export function entry(id: string, stage: Entry['stage'], more: Partial<Entry> = {}): Entry {
  const own = more.agent ?? agent({ id: `of-${id}` })
  return {
    id,
    title: id,
    stage,
    stageSince: 1,
    reason: 'Why.',
    unread: false,
    agent: own,
    sessions: [own],
    ...more,
  }
}
