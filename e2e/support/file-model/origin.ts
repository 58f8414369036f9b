// The colleague, and what the user does about origin.
import { isInBase, joined } from './bases'
import { Commit } from './commit'
import { changeOf } from './edits'
import { LINK, changedPaths, replacing } from './files'
import type { Files } from './files'
import { moveBranch } from './landing'
import { mergeFiles } from './merge'
import { REFUSAL } from './operation'
import type { Operation } from './operation'
import type { Rig } from './rig'
import type { Run } from './run'
import type { TaskName } from './state'

/** Written straight into origin, which takes one process and no clone. It only moves main forward. */
function commitOnOrigin({ observer, origin }: Rig, filesAfter: (tip: Commit) => Files): void {
  const tip = observer.readOrigin().main
  const files = filesAfter(tip)
  const changes = changedPaths(tip.files, files).map((path) => {
    if (!files[path]) return `D ${path}`
    const { mode, bytes } = files[path]
    return `M ${mode === LINK ? '120000' : mode.toString(8)} inline ${path}\ndata ${bytes.length}\n${bytes}`
  })
  const header = [
    'commit refs/heads/main',
    'committer Colleague <colleague@example.com> now',
    'data 6',
    'Theirs',
  ]
  const stream = [...header, `from ${tip.id}`, ...changes, ''].join('\n')
  observer.git(origin, ['fast-import', '--quiet', '--date-format=now'], stream)
}

/** Nobody fetches it. */
export function colleaguePush(run: Run, path: string, slot: number): Operation {
  const change = changeOf(run, 'colleague', 'write', path, slot)
  const filesAfter = ({ files }: Commit) => replacing(files, [path], () => change(files[path]))
  return {
    name: 'push a line',
    actor: 'colleague',
    detail: `${path}:${slot}`,
    send: async () => commitOnOrigin(run.rig, filesAfter),
    predict: (state) => ({
      results: [{ ...state, origin: new Commit(filesAfter(state.origin), [state.origin]) }],
    }),
  }
}

/** As a forge's button does. It is fetched at once, or the engine's own fetch could move tasks at any moment. */
export function colleagueSquash({ rig, state: before }: Run, task: TaskName): Operation | undefined {
  const { origin, [task]: checkout } = before
  const { merged, conflicts } = mergeFiles(
    origin.forkFrom(checkout.head).files,
    origin.files,
    checkout.head.files,
  )
  if (conflicts.length > 0 || isInBase(before, task, origin)) return undefined
  const squash = new Commit(merged, [origin])
  return {
    name: 'squash',
    actor: 'colleague',
    detail: `of ${task}`,
    async send() {
      commitOnOrigin(rig, () => merged)
      await rig.engine.call('projects.fetch', { id: rig.projectId })
    },
    predict: (state) => ({ results: [{ ...state, origin: squash, fetched: squash }] }),
  }
}

export function pushTask({ rig }: Run, task: TaskName): Operation {
  return {
    name: 'push a task',
    actor: task,
    send: () => rig.engine.call('tasks.push', { id: rig.tasks[task].id }),
    predict: (state) => ({ results: [state] }),
  }
}

export function fetchMain({ rig }: Run): Operation {
  return {
    name: 'fetch',
    actor: 'user',
    send: () => rig.engine.call('projects.fetch', { id: rig.projectId }),
    predict: (state) => ({ results: [{ ...state, fetched: state.origin }], ifDisturbed: [state] }),
  }
}

export function updateMain({ rig }: Run): Operation {
  return {
    name: 'update main',
    actor: 'user',
    mayBeOvertaken: true,
    send: () => rig.engine.call('projects.updateBase', { id: rig.projectId }),
    predict(state) {
      const upTo = (upstream: Commit) => {
        const to = joined(state.main, upstream)
        return to ? moveBranch(state, 'main', to) : REFUSAL
      }
      return { ...upTo(state.origin), ifDisturbed: upTo(state.fetched).results }
    },
  }
}

export function pushMain({ rig }: Run): Operation {
  return {
    name: 'push main',
    actor: 'user',
    mayBeOvertaken: true,
    send: () => rig.engine.call('projects.push', { id: rig.projectId }),
    predict: (state) =>
      state.main.holds(state.origin) ? { results: [{ ...state, origin: state.main }] } : REFUSAL,
  }
}
