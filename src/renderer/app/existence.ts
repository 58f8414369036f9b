import type { EngineState } from '@/engine/store'

type Lists = Pick<EngineState, 'projects' | 'tasks' | 'sessions'>

const has = ({ projects, tasks, sessions }: Lists, id: string): boolean =>
  id in tasks || id in sessions || id in projects

/** After the first look, only what was seen to go is gone. Another window may know of something new before this one does. */
export const existence =
  (now: Lists, before: Lists | undefined) =>
  (id: string): boolean =>
    has(now, id) || (before !== undefined && !has(before, id))
