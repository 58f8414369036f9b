import { spawn } from 'node:child_process'
import { cpSync, readFileSync, readdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { until } from './until'
import { NODE, ROOT } from './world'
import type { World } from './world'

export const MUSTER = [NODE, join(ROOT, 'out/main/cli.js')] as const

/** Starts the `muster` command, as a user would. */
export function startMuster(
  world: World,
  args: string[],
  { cwd = world.root, input = '' as string | Buffer } = {},
) {
  const child = spawn(NODE, [MUSTER[1], ...args], { env: world.env, cwd })
  world.started.push(child)
  const output = { stdout: '', stderr: '' }
  child.stdout.on('data', (chunk) => (output.stdout += chunk))
  child.stderr.on('data', (chunk) => (output.stderr += chunk))
  child.stdin.on('error', () => undefined).end(input)
  const done = new Promise<{ code: number | null } & typeof output>((resolve) =>
    child.on('close', (code) => resolve({ code, ...output })),
  )
  return { child, output, done }
}

export const muster = (...given: Parameters<typeof startMuster>) => startMuster(...given).done

export async function serveSocket(world: World, args: string[] = []) {
  const server = startMuster(world, ['serve', ...args])
  const address = await until(
    () => /Listening on (.*)\n/.exec(server.output.stderr)?.[1],
    () => server.output.stderr,
  )
  return { ...server, address }
}

/** This build under another version number, as another installation. */
export function otherMuster(world: World, version: string) {
  const root = world.path('other')
  const manifest = readFileSync(join(ROOT, 'package.json'), 'utf8')
  const renumber = (text: string) => text.replaceAll(`"${JSON.parse(manifest).version}"`, `"${version}"`)
  cpSync(join(ROOT, 'out'), join(root, 'out'), { recursive: true })
  symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'))
  world.write(join(root, 'package.json'), renumber(manifest))
  for (const file of readdirSync(join(root, 'out/main'), { recursive: true, encoding: 'utf8' }))
    if (file.endsWith('.js'))
      world.write(join(root, 'out/main', file), renumber(world.read(join(root, 'out/main', file))))
  return { root, cli: join(root, 'out/main/cli.js') }
}
