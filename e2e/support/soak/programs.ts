// What runs in the soak's tasks. Each program notes what it does in a folder that never fills.
import type { World } from '../world'

export const KEYS = { working: '+', blocked: '!', idle: '=' }
/** A task's check fails while its work has this word. */
export const BROKEN = 'broken'

/** Each task has a file of its own, so that landings do not conflict. */
export const workFile = (taskId: string) => `work-${taskId}`

/** Says each state that a key tells it to, and takes a short turn at Enter. Its helper has no parent. */
export const agentCommand = (notes: World) => [
  'bash',
  '-c',
  `(setsid sleep 7001 &)
  say() { echo $1 >> ${notes.home}/$MUSTER_SESSION_ID; printf '\\033]7501;state=%s\\033\\\\' $1; seq 200; }
  say idle
  while IFS= read -rsn1 key; do case $key in
    ${Object.entries(KEYS)
      .map(([state, key]) => `'${key}') say ${state};;`)
      .join(' ')}
    '') say working; say idle;;
  esac; done`,
]

/** The pauses give a fault time to strike in the middle. */
export const projectConfig = (notes: World) => ({
  // A landing also sets up the detached checkout in which it checks, which does not count.
  setup: `if git symbolic-ref -q HEAD; then { echo began; sleep 0.05; echo ended; } >> ${notes.home}/$MUSTER_TASK_ID; fi`,
  check: `sleep 0.05; ! grep -qs ${BROKEN} ${workFile('$MUSTER_TASK_ID')}`,
})

/** The states that a session's agent has been in, or the steps of a task's set-ups. Oldest first. */
export const notedBy = (notes: World, id: string | undefined): string[] =>
  id ? notes.read(`home/${id}`).split('\n').filter(Boolean) : []
