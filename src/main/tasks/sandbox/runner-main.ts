// Runs one command, or one git hook, under @anthropic-ai/sandbox-runtime. That keeps its proxy and rules per process.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync } from 'node:fs'
import { constants } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { SandboxManager } from '@anthropic-ai/sandbox-runtime'
import { messageOf } from '@shared/errors'
import { quotePosix } from '@shared/text'
import { isFolder, replaceFile } from '../../store/files'
import { blocksIn, describeBlocks } from './blocks'
import { runHook } from './hook-run'
import { ORDER_VARIABLE } from './order'
import type { Order } from './order'

const NOT_STARTED = 125
/** They run inside. A background engine's copy of them lies in the data folder, which is hidden. */
const HELPERS = fileURLToPath(new URL('../vendor', import.meta.resolve('@anthropic-ai/sandbox-runtime')))

const literally = (paths: string[]): { path: string; literal: true }[] =>
  paths.map((path) => ({ path, literal: true }))

function report({ walls, reports }: Order, hasFailed: boolean): void {
  const lines = SandboxManager.getSandboxViolationStore()
    .getViolations()
    .map(({ line }) => line)
  // Linux tells of attempts, and programs try all sorts of caches without needing them.
  const blocks = blocksIn(lines.join('\n'), walls.hidden).filter(
    ({ act, name }) => act === 'reaching' || (hasFailed && !isFolder(name)),
  )
  if (blocks.length === 0) return
  console.error(describeBlocks(blocks))
  replaceFile(join(reports, `${randomUUID()}.json`), JSON.stringify(blocks))
}

async function runInside(order: Order, command: string[], input?: Buffer): Promise<number> {
  const { walls, cwd, env } = order
  // The library guards dotfiles in the current folder by making each of them there, which must not be the worktree.
  process.chdir('/')
  mkdirSync(walls.temp, { recursive: true })
  process.env.CLAUDE_CODE_TMPDIR = walls.temp
  // Otherwise a bash whose input is a socket tries to read ~/.bashrc, which is hidden.
  process.env.SHLVL = '1'
  await SandboxManager.initialize(
    {
      network: {
        allowedDomains: walls.hosts,
        deniedDomains: [],
        allowLocalBinding: walls.hosts.includes('localhost'),
      },
      filesystem: {
        allowWrite: literally(walls.writable),
        denyWrite: literally(walls.frozen),
        denyRead: literally(walls.hidden),
        allowRead: literally([...walls.readable, HELPERS]),
      },
      mandatoryDenySearchDepth: 1,
      allowPty: true,
    },
    undefined,
    true,
  )
  const lack = SandboxManager.checkDependencies().warnings.find((text) => text.startsWith('seccomp'))
  if (lack) throw new Error(lack)

  const changes = Object.entries(env)
  const words = [
    'env',
    ...changes.flatMap(([name, value]) => (value === null ? ['-u', name] : [])),
    ...changes.flatMap(([name, value]) => (value === null ? [] : `${name}=${value}`)),
    ...command,
  ]
  const line = `cd ${quotePosix(cwd)} && exec ${words.map(quotePosix).join(' ')}`
  const child = spawn('/bin/sh', ['-c', `exec ${await SandboxManager.wrapWithSandbox(line)}`], {
    stdio: [input ? 'pipe' : 'inherit', 'inherit', 'inherit'],
  })
  child.stdin?.on('error', () => undefined).end(input)
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal))
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals]
  report(order, code !== 0)
  return code ?? 128 + constants.signals[signal]
}

async function main(): Promise<number> {
  const order = JSON.parse(process.env[ORDER_VARIABLE] ?? '') as Order
  for (const name of [ORDER_VARIABLE, 'ELECTRON_RUN_AS_NODE', ...order.walls.hiddenVariables])
    delete process.env[name]
  const command = process.argv.slice(2)
  try {
    return await (order.hook ? runHook(order, order.hook, command, runInside) : runInside(order, command))
  } finally {
    await SandboxManager.reset()
  }
}

main().then(
  (code) => process.exit(code),
  (error: unknown) => {
    console.error(`The sandbox could not run it: ${messageOf(error)}`)
    process.exit(NOT_STARTED)
  },
)
