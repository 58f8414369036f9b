// The ways in which git can place a repository's folder, objects, refs and worktrees.
import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import type { Layout } from './layout'
import type { Site } from './site'

const cloned = (name: string, flags: string[], more: Partial<Layout> = {}): Layout => ({
  name,
  make: (site) => ({ project: site.clone(flags) }),
  ...more,
})

const configured = (name: string, settings: Record<string, string>): Layout => ({
  name,
  make(site) {
    site.configure(site.clone(), settings)
    site.world.git(site.api, 'status')
    return { project: site.api }
  },
})

function bareWithWorktree(site: Site, bare = site.world.path('home/api.git'), checkout = site.api) {
  site.clone(['--bare'], bare)
  site.world.git(bare, 'worktree', 'add', '--quiet', checkout, 'main')
  return { bare, checkout }
}

const sparse = (name: string, ...how: string[]): Layout => ({
  name,
  make(site) {
    site.world.git(site.clone(), 'sparse-checkout', 'set', ...how)
    return {
      project: site.api,
      expectWorktree: (worktree) => expect(existsSync(join(worktree, 'far'))).toBe(false),
    }
  },
})

export const PLACEMENTS: Layout[] = [
  cloned('an ordinary clone', []),
  {
    name: 'a subfolder',
    make: (site) => ({ project: join(site.clone(), 'app'), checkout: site.api }),
  },
  {
    name: 'a subfolder of a checkout with a separate git folder',
    make(site) {
      site.clone([`--separate-git-dir=${site.world.path('store')}`])
      return { project: join(site.api, 'app'), checkout: site.api }
    },
  },
  {
    name: 'a path with spaces, a colon, brackets and Chinese',
    make: (site) => ({ project: site.clone([], site.world.path('home/my [work]: 项目/a "b" $c')) }),
  },
  {
    name: 'a separate git folder',
    make: (site) => ({ project: site.clone([`--separate-git-dir=${site.world.path('store')}`]) }),
  },
  {
    name: 'a separate git folder named .git',
    make(site) {
      mkdirSync(site.world.path('store'))
      return { project: site.clone([`--separate-git-dir=${site.world.path('store/.git')}`]) }
    },
  },
  {
    name: 'core.worktree',
    make(site) {
      site.clone([`--separate-git-dir=${site.world.path('store')}`])
      site.configure(site.api, { 'core.worktree': site.api })
      return { project: site.api }
    },
  },
  {
    name: 'core.worktree, with no .git in the checkout',
    make(site) {
      const project = site.world.path('home/store')
      mkdirSync(project)
      renameSync(join(site.clone(), '.git'), join(project, '.git'))
      site.configure(project, { 'core.worktree': site.api })
      return { project, checkout: site.api, foundFrom: project }
    },
  },
  {
    name: 'core.worktree under worktreeConfig',
    make(site) {
      site.clone([`--separate-git-dir=${site.world.path('store')}`])
      site.configure(site.api, { 'core.worktree': site.api, 'extensions.worktreeConfig': 'true' })
      return { project: site.api }
    },
  },
  {
    name: 'a bare repository',
    make: (site) => ({ project: site.clone(['--bare']), checkout: null }),
  },
  {
    name: 'a bare repository with a worktree',
    make(site) {
      const { bare, checkout } = bareWithWorktree(site)
      return { project: bare, checkout }
    },
  },
  {
    name: 'a folder whose .git names its .bare',
    make(site) {
      const { checkout } = bareWithWorktree(site, join(site.api, '.bare'), join(site.api, 'main'))
      site.world.write(join(site.api, '.git'), 'gitdir: ./.bare\n')
      return { project: site.api, checkout }
    },
  },
  {
    name: 'a worktree of a bare repository, under safe.bareRepository',
    make(site) {
      const { checkout } = bareWithWorktree(site)
      site.configure(checkout, { 'safe.bareRepository': 'explicit' }, '--global')
      return { project: checkout }
    },
  },
  {
    name: 'a worktree of a bare repository, under worktreeConfig',
    make(site) {
      const { checkout } = bareWithWorktree(site)
      site.configure(checkout, { 'extensions.worktreeConfig': 'true' })
      site.configure(checkout, { 'core.bare': 'false' }, '--worktree')
      return { project: checkout }
    },
  },
  {
    name: 'a linked worktree',
    make(site) {
      const project = site.world.path('home/linked')
      site.world.git(site.clone(), 'worktree', 'add', '--quiet', '-b', 'side', project)
      return { project, checkout: site.api }
    },
  },
  {
    name: 'a submodule',
    make({ world, url }) {
      const parent = world.repository('parent')
      world.git(parent, '-c', 'protocol.file.allow=always', 'submodule', 'add', '--quiet', url, 'api')
      world.commit(parent, {})
      return { project: join(parent, 'api') }
    },
  },
  {
    name: 'relative worktree paths',
    needs: 'newest git',
    make: (site) => ({
      project: site.clone(['--config=worktree.useRelativePaths=true']),
      expectWorktree: (worktree) => expect(site.world.read(join(worktree, '.git'))).toMatch(/^gitdir: \.\./),
    }),
  },
  {
    name: 'links to the project and to the folder for worktrees',
    make(site) {
      const { world } = site
      symlinkSync(site.clone([], world.path('disk/api')), site.api)
      symlinkSync(world.path('disk'), world.path('home/muster'))
      world.settings({ worktreeRoot: world.path('home/muster/trees') })
      return { project: site.api, checkout: world.path('disk/api') }
    },
  },
  {
    name: 'a .git that is a link',
    make(site) {
      renameSync(join(site.clone(), '.git'), site.world.path('store'))
      symlinkSync(site.world.path('store'), join(site.api, '.git'))
      return { project: site.api }
    },
  },
  {
    name: 'objects and hooks that are links, as the repo tool makes them',
    make(site) {
      site.clone()
      for (const name of ['objects', 'hooks']) {
        renameSync(join(site.api, '.git', name), site.world.path(name))
        symlinkSync(site.world.path(name), join(site.api, '.git', name))
      }
      return { project: site.api }
    },
  },
  {
    name: 'no template',
    make(site) {
      rmSync(join(site.clone(['--template=']), '.git/logs'), { recursive: true })
      site.configure(site.api, { 'core.logAllRefUpdates': 'false' })
      return { project: site.api }
    },
  },
  sparse('a sparse checkout with a sparse index', '--sparse-index', 'app'),
  sparse('a sparse checkout by patterns', '--no-cone', '/*', '!/far/'),
  cloned('a shallow clone', ['--depth=1']),
  cloned('a partial clone without blobs', ['--filter=blob:none']),
  {
    name: 'a sparse partial clone without trees',
    make(site) {
      site.world.git(site.clone(['--filter=tree:0', '--sparse']), 'sparse-checkout', 'set', 'app')
      return { project: site.api }
    },
  },
  {
    name: 'alternates',
    make: (site) => ({ project: site.clone([`--reference=${site.colleague}`]) }),
  },
  cloned('SHA-256', [], { initFlags: ['--object-format=sha256'] }),
  cloned('reftable', ['--ref-format=reftable'], { needs: 'newest git' }),
  configured('a split index with an untracked cache', {
    'core.splitIndex': 'true',
    'core.untrackedCache': 'true',
  }),
  // Not with a split index: this skips the hash that names its shared part, and git 2.56 itself then loses that.
  configured('the settings for many files', { 'feature.manyFiles': 'true' }),
  configured('settings that change what git prints', {
    'color.ui': 'always',
    'diff.noprefix': 'true',
    'diff.relative': 'true',
    'diff.external': 'false',
    'status.showUntrackedFiles': 'no',
    'log.showSignature': 'true',
    'merge.ff': 'only',
    'push.default': 'nothing',
    'submodule.recurse': 'true',
  }),
]
