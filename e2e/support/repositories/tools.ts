// Programs that people put between git and their files: filters, hook managers and signers.
import { existsSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { ROOT } from '../world'
import type { Layout, Made } from './layout'
import { FILTERED } from './site'
import type { Site } from './site'

const stored = ({ world }: Site, cwd: string, commit: string) =>
  world.git(cwd, 'cat-file', 'blob', `${commit}:${FILTERED}`)

/** An unlocked clone. */
export function cloneWithGitCrypt(site: Site): string {
  const key = site.world.path('crypt.key')
  site.run(site.colleague, 'git-crypt', 'init')
  site.run(site.colleague, 'git-crypt', 'export-key', key)
  site.publish({ '.gitattributes': '*.dat filter=git-crypt diff=git-crypt\n', [FILTERED]: 'first key\n' })
  site.run(site.clone(), 'git-crypt', 'unlock', key)
  return site.api
}

export const GIT_CRYPT: Layout = {
  name: 'git-crypt, unlocked',
  make: (site) => ({
    project: cloneWithGitCrypt(site),
    expectWorktree: (worktree) => expect(site.world.read(join(worktree, FILTERED))).toMatch(/^\w+ key\n$/),
    expectCommit: (worktree, commit) => expect(stored(site, worktree, commit)).toMatch(/^\0GITCRYPT\0/),
  }),
}

const LFS: Layout = {
  name: 'Git LFS',
  make(site) {
    const { world } = site
    world.git(site.colleague, 'lfs', 'install')
    site.publish({
      '.gitattributes': '*.dat filter=lfs diff=lfs merge=lfs -text\n',
      [FILTERED]: 'first key\n',
    })
    return {
      project: site.clone(),
      expectWorktree: (worktree) => expect(world.read(join(worktree, FILTERED))).toMatch(/^\w+ key\n$/),
      expectCommit: (worktree, commit) => expect(stored(site, worktree, commit)).toContain('oid sha256:'),
      expectPushed(branch) {
        const fresh = site.clone([`--branch=${branch}`], world.path('fresh', branch))
        expect(world.read(join(fresh, FILTERED))).toBe('second key\n')
      },
    }
  },
}

const OWN_FILTER: Layout = {
  name: 'a required filter whose script is in the repository',
  make(site) {
    site.publish({ '.gitattributes': '*.dat filter=rot\n', '.filters/rot.sh': 'tr a-z n-za-m\n' })
    site.configure(site.clone(), {
      'filter.rot.clean': 'sh .filters/rot.sh',
      'filter.rot.smudge': 'sh .filters/rot.sh',
      'filter.rot.required': 'true',
    })
    return {
      project: site.api,
      expectCommit: (worktree, commit) => expect(stored(site, worktree, commit)).toBe('frpbaq xrl'),
    }
  },
}

/** `install` has the manager run `lint` before a commit, `sign-off` on its message and `guard` before a push. */
const hookManager = (name: string, install: (site: Site) => void, needs?: Layout['needs']): Layout => ({
  name,
  needs,
  make(site): Made {
    const { world } = site
    world.script('lint', 'git diff --cached --name-only >> ~/linted')
    world.script('sign-off', 'printf "\\nSeen-by: hook\\n" >> "$1"')
    world.script('guard', 'git rev-parse HEAD >> ~/guarded')
    install(site)
    return {
      project: site.api,
      expectCommit(worktree, commit) {
        expect(world.read('home/linted')).toContain('app/a.txt')
        world.write('home/linted', '')
        expect(world.git(worktree, 'log', '-1', '--format=%B', commit)).toContain('Seen-by: hook')
      },
      expectPushed(branch) {
        expect(world.read('home/guarded')).toContain(world.git(site.api, 'rev-parse', branch))
        world.write('home/guarded', '')
      },
    }
  },
})

const HUSKY = hookManager('husky', (site) => {
  site.publish({
    '.husky/pre-commit': 'lint\n',
    '.husky/commit-msg': 'sign-off "$1"\n',
    '.husky/pre-push': 'guard\n',
  })
  site.run(site.clone(), 'node', join(ROOT, 'e2e/hooks/node_modules/husky/bin.js'))
  expect(existsSync(join(site.api, '.husky/_/pre-commit'))).toBe(true)
})

const LEFTHOOK = hookManager(
  'lefthook',
  (site) => {
    const hook = (run: string) => ({ commands: { own: { run } } })
    const hooks = {
      'pre-commit': hook('lint'),
      'commit-msg': hook('sign-off {1}'),
      'pre-push': hook('guard'),
    }
    symlinkSync(process.env.MUSTER_TEST_LEFTHOOK ?? '', join(site.world.bin, 'lefthook'))
    site.publish({ 'lefthook.json': JSON.stringify(hooks) })
    site.run(site.clone(), 'lefthook', 'install')
  },
  'lefthook',
)

const PRE_COMMIT = hookManager('pre-commit', (site) => {
  const stages = { lint: 'commit', 'sign-off': 'commit-msg', guard: 'push' }
  const hooks = Object.entries(stages).map(([id, stage]) => ({
    id,
    name: id,
    entry: id,
    language: 'system',
    stages: [stage],
  }))
  site.publish({ '.pre-commit-config.yaml': JSON.stringify({ repos: [{ repo: 'local', hooks }] }) })
  site.run(site.clone(), 'pre-commit', 'install', '-tpre-commit', '-tcommit-msg', '-tpre-push')
})

const signing = (name: string, makeKey: (site: Site) => Record<string, string>): Layout => ({
  name,
  make(site) {
    site.configure(site.clone(), { 'commit.gpgSign': 'true', 'log.showSignature': 'true', ...makeKey(site) })
    return {
      project: site.api,
      expectCommit: (worktree, commit) =>
        expect(site.world.git(worktree, 'log', '-1', '--no-show-signature', '--format=%G?', commit)).toBe(
          'G',
        ),
    }
  },
})

const SSH_SIGNING = signing('signing with ssh', (site) => {
  const { world } = site
  const key = world.path('signing-key')
  site.run(world.root, 'ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-f', key)
  const signers = world.write('signers', `test@example.com ${world.read(`${key}.pub`)}`)
  return { 'gpg.format': 'ssh', 'user.signingKey': key, 'gpg.ssh.allowedSignersFile': signers }
})

const GPG_SIGNING = signing('signing with gpg', (site) => {
  site.run(
    site.api,
    'gpg',
    '--batch',
    '--passphrase=',
    '--quick-generate-key',
    'Test <test@example.com>',
    'ed25519',
  )
  return {}
})

export const TOOLS: Layout[] = [
  LFS,
  GIT_CRYPT,
  OWN_FILTER,
  HUSKY,
  LEFTHOOK,
  PRE_COMMIT,
  SSH_SIGNING,
  GPG_SIGNING,
]
