// A fixture is a whole data folder with its repositories and worktrees, as an engine of that format left it.
import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { join } from 'node:path'
import * as tar from 'tar'
import { installZotStandIn } from '../agents'
import type { ModelServer } from '../model-server'
import { ELECTRON, ROOT } from '../world'
import type { World } from '../world'

const FOLDER = join(ROOT, 'e2e/fixtures')
const PACKED_ROOT = '/@fixture'
/** An unpacked fixture is always this old, so nothing in it expires as the years go by. */
export const AGE_MS = 3600_000
/** What an engine makes again by itself, and what belongs to the machine. */
const LEFT_OUT = /^(data\/(run|logs|desktop|[^/]*(lock|endpoint|index)[^/]*)|home\/\.[^/]+|.*\.sample)(\/|$)/

export const IMAGE = {
  mimeType: 'image/png',
  data: 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
} as const

/** What the maker of a fixture saw, for its tests to compare with. */
export interface Facts {
  madeAt: number
  engineId: string
  projects: Record<'api' | 'site' | 'retired', string>
  /** Ids by title. */
  tasks: Record<string, string>
  sessions: Record<
    'chat' | 'command' | 'shell' | 'cutOff' | 'failed' | 'notSent' | 'asking' | 'limitDue' | 'limitAhead',
    string
  >
  checkpoints: { id: string; kind: string }[]
  firstDraft: string
  undoOfDiscard: { id: string; paths?: string[] }
  raceId: string
  token: string
  cookie: string
  clientState: Record<string, string>
}

export const fixtureFormats = (): number[] =>
  fs.readdirSync(FOLDER).flatMap((name) => /^format-(\d+)\.tar\.gz$/.exec(name)?.slice(1).map(Number) ?? [])

const tarballOf = (format: number): string => join(FOLDER, `format-${format}.tar.gz`)

export function installFixtureAgents(world: World, model: ModelServer): void {
  installZotStandIn(world, model)
  world.script('scripted', `exec node "${join(ROOT, 'e2e/support/scripted-acp.cjs')}"`)
}

function rewrite(world: World, from: string, to: string, madeAt = 0, shiftMs = 0): void {
  const database = join(world.data, 'muster.db')
  execFileSync(
    ELECTRON,
    [join(import.meta.dirname, 'rewrite-database.cjs'), database, from, to, `${madeAt}`, `${shiftMs}`],
    { env: { ELECTRON_RUN_AS_NODE: '1' }, stdio: 'pipe' },
  )
  for (const entry of fs.readdirSync(world.root, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name)
    const text = entry.isFile() && path !== database ? fs.readFileSync(path, 'latin1') : ''
    if (text.includes(from)) fs.writeFileSync(path, text.replaceAll(from, to), 'latin1')
  }
}

export function packFixture(world: World, format: number, facts: Facts): void {
  world.write('facts.json', JSON.stringify(facts))
  rewrite(world, world.root, PACKED_ROOT)
  tar.create(
    {
      file: tarballOf(format),
      cwd: world.root,
      sync: true,
      portable: true,
      gzip: { level: 9 },
      filter: (path) => !LEFT_OUT.test(path),
    },
    ['facts.json', 'data', 'home'],
  )
}

export function unpackFixture(world: World, model: ModelServer, format: number): Facts {
  tar.extract({ file: tarballOf(format), cwd: world.root, sync: true })
  const { madeAt } = JSON.parse(world.read('facts.json')) as Facts
  rewrite(world, PACKED_ROOT, world.root, madeAt, Date.now() - AGE_MS - madeAt)
  installFixtureAgents(world, model)
  return JSON.parse(world.read('facts.json')) as Facts
}

/** The oldest format passes through every migration, so those between it and the newest can wait for the full suite. */
export const isBetween = (format: number) =>
  format > Math.min(...fixtureFormats()) && format < Math.max(...fixtureFormats())
