import type { Readable, Writable } from 'node:stream'
import type { Exit } from '@shared/contract'
import { MusterError, codeOf, messageOf } from '@shared/errors'
import type { StopEvidence } from '@shared/model'
import { isFolder } from '../store/files'
import type { Environment } from './environment'
import { spawnPiped } from './spawn'
import type { Piped } from './spawn'
import type { StopOptions, Tree, Trees } from './trees'

/** How long pipes may stay open after their process has exited. */
const PIPE_GRACE_MS = 1500

export interface ChildSpec {
  command: readonly string[]
  cwd: string
  env: Environment
  /** A `session` is stopped by first closing its input. A `one-shot` may not read its input, so it gets a signal. */
  lifetime: 'session' | 'one-shot'
  label: string
  /** The task that it runs for. It is listed there and stopped with it, and so is whatever it leaves behind. */
  owner?: string
}

export interface Child {
  pid: number | undefined
  stdin: Writable
  stdout: Readable
  stderr: Readable
  tree: Tree
  exited: Promise<Exit>
  /** Whether the pipes close soon. If they do not, something that the root started still holds them. */
  pipesClose(): Promise<boolean>
  stop(options?: Partial<StopOptions>): Promise<StopEvidence>
}

export interface Stoppable extends Pick<Child, 'pipesClose'> {
  hasExited(): boolean
  tree: Pick<Tree, 'stop'>
}

/**
 * Stops a piped child. If its pipes stay open after it exits, an unknown descendant holds them, and the stop
 * is `unverified`.
 */
export async function stopChild(child: Stoppable, options?: Partial<StopOptions>): Promise<StopEvidence> {
  const leftPipesOpen = child.hasExited() && !(await child.pipesClose())
  const evidence = await child.tree.stop(options)
  return leftPipesOpen || !(await child.pipesClose()) ? 'unverified' : evidence
}

function explainSpawnFailure(error: unknown, { command: [file], cwd }: ChildSpec): MusterError {
  if (!isFolder(cwd)) return new MusterError('not_found', `The folder ${cwd} does not exist.`)
  if (error instanceof MusterError) return error
  if (codeOf(error) === 'ENOENT') return new MusterError('not_found', `The program "${file}" was not found.`)
  const reason = codeOf(error) === 'EACCES' ? 'it is not executable' : messageOf(error)
  return new MusterError('failed', `Could not start "${file}": ${reason}.`)
}

/** Starts a supervised child with three pipes. */
export async function startChild(trees: Trees, spec: ChildSpec): Promise<Child> {
  let child: Piped
  const tree = trees.open(
    spec.label,
    'everything',
    spec.lifetime === 'session' ? () => child.stdin?.end() : 'SIGTERM',
    spec.owner,
  )
  let exited: Promise<Exit>
  let closed: Promise<true>
  try {
    child = spawnPiped(spec.command, spec.cwd, { ...spec.env, ...tree.env })
    if (child.pid !== undefined) tree.adopt(child.pid)
    exited = new Promise((resolve) =>
      child.once('exit', (code: Exit['code'], signal: Exit['signal']) => resolve({ code, signal })),
    )
    closed = new Promise((resolve) => child.once('close', () => resolve(true)))
    await new Promise((resolve, reject) => child.once('spawn', resolve).on('error', reject))
  } catch (error) {
    tree.release()
    throw explainSpawnFailure(error, spec)
  }

  const { stdin, stdout, stderr } = child as Piped & Pick<Child, 'stdin' | 'stdout' | 'stderr'>
  stdin.on('error', () => undefined)
  const hasExited = (): boolean => child.exitCode !== null || child.signalCode !== null
  const pipesClose = (): Promise<boolean> =>
    new Promise((resolve) => {
      // One more turn of the loop, so that a stalled engine still reads what is already in the pipes.
      const timer = setTimeout(() => setImmediate(() => resolve(false)), PIPE_GRACE_MS)
      void closed.then(resolve).then(() => clearTimeout(timer))
    })
  let stopped: Promise<StopEvidence> | undefined
  const stop = (options?: Partial<StopOptions>): Promise<StopEvidence> =>
    (stopped ??= stopChild({ hasExited, pipesClose, tree }, options).then((evidence) => {
      for (const pipe of [stdin, stdout, stderr]) pipe.destroy()
      // Without proof, the next stop looks afresh.
      if (evidence === 'unverified') stopped = undefined
      return evidence
    }))
  return { pid: child.pid, stdin, stdout, stderr, tree, exited, pipesClose, stop }
}
