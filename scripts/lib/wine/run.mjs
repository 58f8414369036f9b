import { hash } from 'node:crypto'
import * as fs from 'node:fs'
import { basename, join } from 'node:path'
import { fail, isRoot, root, run } from '../run.mjs'
import { driveC, ensureMachine, inMachine, makeOnce } from './machine.mjs'
import { ensurePrograms } from './programs.mjs'

const COPIED = [
  'out',
  'src',
  'e2e',
  'scripts',
  'resources',
  'package.json',
  'tsconfig.json',
  'vitest.config.ts',
]
const project = join(driveC, 'muster')

/** Installs a folder's packages as Windows would get them, and links them into the copy. */
async function ensureWindowsPackages(folder, name) {
  const packages = join(driveC, name)
  const lock = fs.readFileSync(join(root, folder, 'package-lock.json'))
  await makeOnce(packages, hash('sha256', lock), async () => {
    for (const file of ['package.json', 'package-lock.json'])
      fs.cpSync(join(root, folder, file), join(packages, file))
    await run(
      ['npm', 'ci', '--ignore-scripts', '--os=win32', '--cpu=x64', '--include=dev', '--loglevel=error'],
      {
        cwd: packages,
      },
    )
  })
  await run(['cp', '-al', join(packages, 'node_modules'), join(project, folder)])
}

/** Runs what Windows would run of the tests, on Windows Node, in a copy of the built project. */
export async function vitestUnderWine(filters, { isRequired }) {
  if (!isRoot || process.arch !== 'x64' || !fs.existsSync('/etc/debian_version')) {
    const reason = 'the Windows tests need Windows, or root on an x64 Debian to set up Wine.'
    return isRequired ? fail(`Not run: ${reason}`) : console.log(`Skipped: ${reason}`)
  }
  await ensureMachine()
  const folders = await ensurePrograms()
  fs.rmSync(project, { recursive: true, force: true })
  for (const name of COPIED)
    fs.cpSync(join(root, name), join(project, name), {
      recursive: true,
      filter: (path) => basename(path) !== 'node_modules',
    })
  await ensureWindowsPackages('.', 'packages')
  await ensureWindowsPackages('e2e/agents', 'agents')

  // Node cannot use a Unix pipe as its output there, so that goes through a file.
  const script = `cd /prefix/drive_c/muster && : >log
    wine64 'C:\\node\\node.exe' node_modules/vitest/vitest.mjs run --reporter=verbose "$@" >>log 2>&1 </dev/null &
    tail -n +1 -f --pid=$! log
    wait $!`
  const seed = process.env.MUSTER_TEST_SEED && { MUSTER_TEST_SEED: process.env.MUSTER_TEST_SEED }
  await inMachine(
    script,
    { WINEPATH: folders.join(';'), MUSTER_TEST_WINE: '1', NO_COLOR: '1', ...seed },
    filters,
  )
}
