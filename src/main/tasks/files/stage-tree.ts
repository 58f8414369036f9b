import { chmod, lstat, readFile, writeFile } from 'node:fs/promises'
import { MiB } from '@shared/limits'
import { gitFailure } from '../../git/failure'
import { fields } from '../../git/git'
import type { Git } from '../../git/git'
import { SUBMODULE_MODE } from '../../git/ls-files'
import { asInput, rawFields, within } from '../../git/raw-path'
import { onIndex } from '../../git/snapshot'
import { configEnvironment } from '../../git/submodules'
import { diffTrees } from '../../git/trees'
import type { Content, TreeChange } from '../../git/trees'
import { InTheWay, refuseObstacles, stampAt, stampIn } from './moves'
import type { Folder, Move } from './moves'
import type { Stage } from './stage'

const LARGEST_TEXT_BYTES = 8 * MiB
const EXECUTABLE_MODE = '100755'

export interface Prepared {
  moves: Move[]
  folders: Folder[]
}

const isFile = (content: Content | undefined): boolean =>
  content !== undefined && content.mode !== SUBMODULE_MODE

/** Filters are written to run in the checkout, and git would start them in the stage. */
async function filtersRunningIn(git: Git, root: string): Promise<Record<string, string>> {
  const listing = await git(
    root,
    ['config', '-z', '--get-regexp', '^filter\\..*\\.(smudge|process|clean)$'],
    {
      allow: [1],
    },
  )
  const settings = fields(listing).map((entry) => {
    const [, key = '', command] = /^(.*?)\n(.*)$/s.exec(entry) ?? []
    return [key, command ? `cd "$MUSTER_CHECKOUT" && ${command}` : ''] as const
  })
  return { ...configEnvironment(Object.fromEntries(settings.filter(([key]) => key))), MUSTER_CHECKOUT: root }
}

/** Git knows neither a file's permissions nor, where it converts them, its line ends. The new file inherits them. */
async function inherit(
  git: Git,
  stage: Stage,
  { path, old, content }: TreeChange,
  keepsLineEnds: boolean,
): Promise<void> {
  const [present, fresh] = [within(stage.root, path), within(stage.incoming, path)]
  const [was, is] = [await lstat(present), await lstat(fresh)]
  if (!was.isFile() || !is.isFile() || !old || !content) return
  if (keepsLineEnds && Math.max(was.size, is.size) <= LARGEST_TEXT_BYTES) {
    const before = await readFile(present, 'latin1')
    const after = before.includes('\r\n') && !/(?<!\r)\n/.test(before) && (await readFile(fresh, 'latin1'))
    const isConverted =
      after &&
      !after.includes('\r') &&
      !(await git(stage.root, ['cat-file', 'blob', old.object])).bytes.includes('\r')
    if (isConverted) await writeFile(fresh, after.replaceAll('\n', '\r\n'), 'latin1')
  }
  const mode = was.mode & 0o777
  const changedMode = content.mode === EXECUTABLE_MODE ? mode | ((mode & 0o444) >> 2) : mode & ~0o111
  await chmod(fresh, old.mode === content.mode ? mode : changedMode)
}

/**
 * Prepares the files that differ between two trees, and takes the stage's index from one to the other. It refuses if
 * such a file is no longer as in `from`, or if anything that git does not hold is in the way. With `movesNoHead`
 * the real index stays, so a file outside a sparse checkout can change only by being written.
 */
export async function stageTree(
  git: Git,
  stage: Stage,
  from: string,
  to: string,
  { keepsLineEnds = false, movesNoHead = false } = {},
): Promise<Prepared> {
  const { root, incoming, note } = stage
  const index = onIndex(git, root, stage.index)
  const [all, staged, filters] = await Promise.all([
    diffTrees(git, root, from, to),
    index(['diff-index', '--cached', '--name-only', '-z', '--no-renames', from, '--']).then(rawFields),
    filtersRunningIn(git, root),
  ])
  // Git refuses below, unless the user has staged that very change.
  const settled = new Set(staged)
  const changes = all.filter(({ path }) => !settled.has(path))
  // Before git looks, so that no edit can come between its look and these.
  const stamps = new Map(
    changes.map(({ path, old }) => [path, isFile(old) ? stampIn(root, path) : undefined]),
  )

  await index(['update-index', '-q', '--ignore-submodules', '--refresh'], { allow: [1] })
  const readTree = ['read-tree', '-m', '-u', '--no-recurse-submodules']
  const { code, stderr } = await index([...readTree, '--dry-run', from, to], { allow: [128] })
  if (code !== 0) {
    const path = /^error: .*?'(.*)'/m.exec(stderr)?.[1]
    throw path && !/No space|unable to|\.lock/i.test(stderr)
      ? new InTheWay(path)
      : gitFailure('git read-tree failed', stderr)
  }
  stage.makeRoom()
  // With the stage as its work tree, git writes just the changed files, by the new attributes and sparse patterns.
  const inStage = onIndex(git, incoming, stage.index, ['-c', 'core.fsmonitor=false'])
  const env = { ...filters, GIT_DIR: note.gitFolder, GIT_WORK_TREE: incoming }
  await inStage([...readTree, from, to], { env })
  // A file that is there although the sparse patterns leave it out would otherwise pass for deleted.
  const unwritten = changes.flatMap(({ path, content }) =>
    isFile(content) && (movesNoHead || stamps.get(path)) && !stampIn(incoming, path) ? path : [],
  )
  if (unwritten.length > 0)
    await inStage(['checkout-index', '--ignore-skip-worktree-bits', '-z', '--stdin'], {
      env,
      input: asInput(unwritten),
    })

  const prepared: Prepared = { moves: [], folders: [] }
  for (const change of changes) {
    const { path, content } = change
    const old = stamps.get(path)
    const isWritten = isFile(content) && stampIn(incoming, path)
    if (content?.mode === SUBMODULE_MODE) prepared.folders.push([path, 0])
    if (isWritten && old) await inherit(git, stage, change, keepsLineEnds)
    if (isWritten || old)
      prepared.moves.push({ path, old, fresh: isWritten ? stampAt(within(incoming, path)) : undefined })
  }
  refuseObstacles(root, prepared.moves)
  return prepared
}
