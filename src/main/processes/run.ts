import type { Readable } from 'node:stream'
import type { Exit } from '@shared/contract'
import { MiB } from '@shared/limits'
import type { StopEvidence } from '@shared/model'
import { startChild } from './child'
import type { ChildSpec } from './child'
import type { Grace } from './ladder'
import type { Trees } from './trees'

export interface RunSpec extends Omit<ChildSpec, 'lifetime'> {
  timeoutMs: number
  input?: string | Uint8Array
  /** For each stream. The rest is read and dropped. */
  maxBytes?: number
  signal?: AbortSignal
  grace?: Grace
  /** Leaves what a finished command started on purpose, such as git's daemons or an rc file's key agent. */
  keepDescendants?: boolean
  onOutput?: (chunk: Buffer) => void
}

export interface RunResult extends Exit {
  stdout: Buffer
  stderr: Buffer
  truncated: boolean
  ended: 'exit' | 'timeout' | 'cancel'
  stop: StopEvidence
}

function collect(stream: Readable, spec: RunSpec): () => { bytes: Buffer; truncated: boolean } {
  const { maxBytes = MiB } = spec
  const chunks: Buffer[] = []
  let length = 0
  stream.on('data', (chunk: Buffer) => {
    if (length < maxBytes) chunks.push(chunk)
    length += chunk.length
    spec.onOutput?.(chunk)
  })
  return () => ({ bytes: Buffer.concat(chunks, Math.min(length, maxBytes)), truncated: length > maxBytes })
}

/** Runs a command to its end, bounded in time and output. */
export async function run(trees: Trees, spec: RunSpec): Promise<RunResult> {
  const child = await startChild(trees, { ...spec, lifetime: 'one-shot' })
  const readStdout = collect(child.stdout, spec)
  const readStderr = collect(child.stderr, spec)
  child.stdin.end(spec.input)

  let exit: Exit = { code: null, signal: null }
  const ended = await new Promise<RunResult['ended']>((resolve) => {
    const finish = (how: RunResult['ended']): void => {
      clearTimeout(timer)
      spec.signal?.removeEventListener('abort', cancel)
      resolve(how)
    }
    const cancel = (): void => finish('cancel')
    const timer = setTimeout(finish, spec.timeoutMs, 'timeout')
    spec.signal?.addEventListener('abort', cancel)
    if (spec.signal?.aborted) cancel()
    void child.exited.then((status) => {
      exit = status
      finish('exit')
    })
  })

  let stop: StopEvidence = 'clean'
  if (ended === 'exit' && spec.keepDescendants) {
    await child.pipesClose()
    child.tree.release()
  } else {
    // Sweeping first closes the pipes that a background child would hold open.
    if (ended === 'exit') await child.tree.stop({ grace: spec.grace })
    stop = await child.stop({ grace: spec.grace })
  }
  const [stdout, stderr] = [readStdout(), readStderr()]
  return {
    ...exit,
    stdout: stdout.bytes,
    stderr: stderr.bytes,
    truncated: stdout.truncated || stderr.truncated,
    ended,
    stop,
  }
}
