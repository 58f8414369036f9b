import { renameSync } from 'node:fs'
import { join } from 'node:path'
import type { World } from './world'

const REPOSITORY = 'example/api'

/**
 * Gives a repository a remote that reads as GitHub's but is a bare repository in the world, and a stand-in `gh`.
 * `change` edits what the stand-in knows: see `gh-stand-in.cjs`.
 */
export function installGitHub(world: World, repository: string) {
  const [remote, state] = [world.path('remote.git'), world.path('github.json')]
  const url = `https://github.com/${REPOSITORY}.git`
  world.git(world.root, 'clone', '--quiet', '--bare', repository, remote)
  world.git(repository, 'config', `url.${remote}.insteadOf`, url)
  world.git(repository, 'remote', 'add', 'origin', url)
  world.git(repository, 'fetch', '--quiet', 'origin')
  world.write(state, JSON.stringify({ issues: [], pulls: [] }))
  world.script('gh', `exec node ${join(import.meta.dirname, 'gh-stand-in.cjs')} ${world.root} "$@"`)
  const read = () => JSON.parse(world.read(state))
  return {
    remote,
    read,
    change(edit: (state: any) => void) {
      const value = read()
      edit(value)
      renameSync(world.write(`${state}.new`, JSON.stringify(value)), state)
    },
    calls: (): string[][] =>
      world
        .read('gh-calls')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  }
}

export const checkRun = (name: string, conclusion?: string) => ({
  __typename: 'CheckRun',
  name,
  status: conclusion ? 'COMPLETED' : 'IN_PROGRESS',
  conclusion: conclusion ?? '',
  detailsUrl: `https://github.com/${REPOSITORY}/actions/runs/1/job/2`,
})
