import { join, relative } from 'node:path'
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import type { Receipt } from '@shared/review'
import { asList } from '@shared/text'
import type { Processes } from '../../processes/processes'
import type { TaskContext } from '../context'
import { bringFiles } from '../setup/bring-files'
import type { Place } from '../setup/packages/installs'
import type { ProjectConfigs } from '../setup/project-config'
import { runCommands } from './check'
import type { Scratch } from './scratch'
import { Setback } from './setback'

/** Of a check that has passed. */
const KEPT_OUTPUT = 2000

export interface CheckParts {
  context: TaskContext
  configs: ProjectConfigs
  processes: Processes
}

interface Candidate {
  task: Task
  scratch: Scratch
  commit: string
  /** Nobody has looked at it, so it lands only past a check. */
  isUnattended?: boolean
  signal: AbortSignal
  report: (progress: { state: 'checking' }) => void
}

/** In a fresh worktree, set up as a task's would be, so that nothing but that commit can make it pass. */
export async function checkCommit(
  { context, configs, processes }: CheckParts,
  { task, scratch, commit, isUnattended, signal, report }: Candidate,
): Promise<Receipt['check']> {
  const { config, isTrusted, path, problems } = configs.read(task.projectId)
  // A file that cannot be read may well have a check in it.
  if (problems.length > 0 && asList(config.check).length === 0)
    throw new MusterError('invalid', `Nothing was landed, since no check could be read. ${problems[0]}`)
  if (asList(config.check).length === 0) {
    if (!isUnattended) return undefined
    throw new MusterError(
      'conflict',
      `${path} no longer has a "check", and nothing lands by itself without one.`,
    )
  }
  if (!isTrusted)
    throw new MusterError('untrusted', `${path} has a check, but has not been trusted in its present form.`)

  report({ state: 'checking' })
  await scratch.checkOut(commit)
  await scratch.addSubmodules()
  const cwd = join(scratch.path, relative(scratch.source, task.path))
  await bringFiles(context, task, asList(config.copy), { root: scratch.path, signal })

  const placeNow = async (): Promise<Place> => {
    const where = { cwd: task.path, taskId: task.id }
    const env = await context.environments.forCommand(where, { root: scratch.path, signal })
    return { cwd, env, owner: task.id, signal }
  }
  const run = async (name: string, commands: string[], place: Place): Promise<string> => {
    if (commands.length === 0) return ''
    const { passed, output } = await runCommands({ ...context, processes }, commands, place)
    signal.throwIfAborted()
    if (!passed) throw new Setback('check', `The ${name} failed.`, output)
    return output
  }
  const [setup, place] = [asList(config.setup), await placeNow()]
  scratch.isHeavy = setup.length > 0
  // The shared copy is made by an install that runs as the user.
  const isInstalled = !task.isSandboxed && (await context.installs.provide(setup[0] ?? '', place))
  await run('set-up before the check', setup.slice(isInstalled ? 1 : 0), place)
  // The set-up may have changed what the environment is made from.
  const output = await run('check', asList(config.check), setup.length > 0 ? await placeNow() : place)
  return { commands: asList(config.check), output: output.slice(-KEPT_OUTPUT) }
}
