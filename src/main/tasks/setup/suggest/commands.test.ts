import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, posix } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { suggestCommands } from './commands'

type Files = Record<string, string | object>

function suggest(files: Files, platform: NodeJS.Platform = 'linux', prefix = '') {
  const root = mkdtempSync(join(tmpdir(), 'muster-suggest-'))
  try {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(root, name)), { recursive: true })
      writeFileSync(join(root, name), typeof content === 'string' ? content : JSON.stringify(content))
    }
    const has = (name: string) => posix.join(prefix, name) in files
    const subfolders = Object.keys(files).flatMap((name) => /^[^/]+(?=\/)/.exec(name) ?? [])
    const folder = { root, path: join(root, prefix), platform, has }
    const { commands, problems } = suggestCommands(folder, [...new Set(subfolders)])
    return { ...commands, problems }
  } finally {
    rmSync(root, { recursive: true })
  }
}

const scripts = (own: object, more = {}) => ({ 'package.json': { scripts: own, ...more } })
const app = scripts({ test: 'vitest', dev: 'vite' })
const lock = (packages = {}) => ({ 'package-lock.json': { packages } })
const CI = 'npm ci --no-audit --no-fund'
const UNPACK = 'npm ci --ignore-scripts --no-audit --no-fund'

test.for<[string, Files, string, string, string]>([
  ['npm', { ...app, ...lock() }, CI, 'npm test', 'npm run dev -- --port $MUSTER_PORT'],
  [
    'no lock file',
    scripts({ start: 'node .' }),
    'npm install --no-package-lock --no-audit --no-fund',
    '',
    'PORT=$MUSTER_PORT npm start',
  ],
  [
    'pnpm, beside a stray lock file',
    { ...app, ...lock(), 'pnpm-lock.yaml': '' },
    'pnpm install --frozen-lockfile',
    'pnpm test',
    'pnpm run dev --port $MUSTER_PORT',
  ],
  [
    'yarn 1',
    { ...scripts({ test: 'jest' }), 'yarn.lock': '' },
    'yarn install --frozen-lockfile',
    'yarn test',
    '',
  ],
  [
    'yarn 4',
    { ...scripts({}, { packageManager: 'yarn@4.5.0' }), 'yarn.lock': '' },
    'yarn install --immutable',
    '',
    '',
  ],
  [
    'bun',
    { ...scripts({ test: 'vitest' }), 'bun.lockb': '' },
    'bun install --frozen-lockfile',
    'bun run test',
    '',
  ],
  ['uv', { 'uv.lock': '', 'pyproject.toml': 'dev = ["pytest>=8"]' }, 'uv sync --locked', 'uv run pytest', ''],
  [
    'poetry',
    { 'poetry.lock': '', 'manage.py': '' },
    'poetry install',
    'poetry run python manage.py test',
    'poetry run python manage.py runserver $MUSTER_PORT',
  ],
  [
    'cargo',
    { 'Cargo.lock': '', 'Cargo.toml': '[workspace]' },
    'cargo fetch --locked',
    'cargo test --workspace',
    '',
  ],
  ['go', { 'go.mod': '', 'main.go': '' }, 'go mod download', 'go test ./...', 'PORT=$MUSTER_PORT go run .'],
  [
    'Rails',
    { Gemfile: '', '.rspec': '', 'bin/rails': '', ...scripts({ dev: 'vite' }), ...lock() },
    `bundle install; ${CI}`,
    'bundle exec rspec',
    'bundle exec rails server --port $MUSTER_PORT',
  ],
  [
    'parts',
    {
      'go.mod': '',
      'web/package.json': app['package.json'],
      'web/bun.lock': '',
      'examples/package.json': {},
    },
    'go mod download; cd web; bun install --frozen-lockfile; cd ..',
    'go test ./...; cd web; bun run test; cd ..',
    'cd web; bun run dev --port $MUSTER_PORT',
  ],
  ['a folder whose name is a command', { 'a;touch x/go.mod': '', '-rf/go.mod': '' }, '', '', ''],
])('%s', ([, files, ...expected]) => {
  const { setup, check, run } = suggest(files)
  expect([setup, check, run].map((list) => list.join('; '))).toEqual(expected)
})

test('a check is never one that always fails or never ends', () => {
  const checkOf = (own: object) => suggest(scripts(own)).check
  expect(checkOf({ test: 'echo "Error: no test specified" && exit 1' })).toEqual([])
  expect(checkOf({ test: 'jest --watch', 'test:ci': 'jest', typecheck: 'tsc' })).toEqual([
    'npm run typecheck',
    'npm run test:ci',
  ])
  expect(checkOf({ test: 'react-scripts test' })).toEqual(['npm test -- --watchAll=false'])
  expect(checkOf({ test: 'jest --watchAll=false' })).toEqual(['npm test'])
})

test('install scripts get commands of their own only where that does the same', () => {
  const setupOf = (own: object, locked?: object) =>
    suggest({
      ...scripts(own),
      ...lock(locked && { 'node_modules/a': { hasInstallScript: true, ...locked } }),
    }).setup
  expect(setupOf({ prepare: 'husky' }, {})).toEqual([UNPACK, 'npm rebuild', 'npm run prepare'])
  expect(setupOf({}, { optional: true, os: ['darwin'] })).toEqual([CI])
  expect(setupOf({}, { optional: true })).toEqual([CI])
  expect(setupOf({ preinstall: 'node first.js' }, {})).toEqual([CI])
})

test('a member of a workspace goes by the lock file above it, and a mere subfolder does not', () => {
  const files = { 'apps/web/package.json': {}, 'pnpm-lock.yaml': '', 'package.json': {} }
  expect(suggest({ ...files, 'pnpm-workspace.yaml': '' }, 'linux', 'apps/web').setup).toEqual([
    'pnpm install --frozen-lockfile',
  ])
  expect(suggest(files, 'linux', 'apps/web').setup[0]).toMatch(/^npm install/)
})

test('Windows is proposed the same, since the file is shared', () => {
  expect(suggest(app, 'win32').run).toEqual(['npm run dev -- --port $MUSTER_PORT'])
  expect(suggest(scripts({ start: 'node .' }), 'win32').run).toEqual(['PORT=$MUSTER_PORT npm start'])
})

test('a broken package.json is named with its line, and costs only its own commands', () => {
  expect(suggest({ 'package.json': '{\n"scripts": }', 'go.mod': '' })).toMatchObject({
    setup: ['go mod download'],
    problems: [expect.stringContaining('package.json, line 2')],
  })
})

test('whatever package.json holds, none of its text gets into a command', () => {
  const text = fc
    .tuple(fc.constantFrom('', 'vite ', 'pnpm@', 'yarn@'), fc.string())
    .map((parts) => `${parts.join('')}§`)
  const value = fc.oneof(text, fc.jsonValue())
  const own = fc.dictionary(fc.oneof(fc.constantFrom('test', 'dev', 'prepare', 'typecheck'), text), value)
  const manifest = fc.record({ scripts: fc.oneof(own, value), packageManager: value }, { requiredKeys: [] })
  fc.assert(
    fc.property(manifest, (content) => {
      const { setup, check, run, problems } = suggest({ 'package.json': content, ...lock() })
      expect([setup.length > 0, problems]).toEqual([true, []])
      expect([...setup, ...check, ...run].join()).not.toContain('§')
    }),
  )
})
