import type { Session, TaskProcess } from '@shared/model'

const LEFT = 'left'

export const groupOf = ({ isLeft, sessionId }: TaskProcess): string => (isLeft ? LEFT : sessionId)

export function headingOf(group: string, sessions: Record<string, Pick<Session, 'name'>>): string {
  // What Muster starts for a task belongs to no session.
  return group === '' ? 'Git, hooks and checks' : (sessions[group]?.name ?? 'Left running')
}
