import type { Commit } from './commit'
import type { Run } from './run'
import type { Actor } from './state'

export type GitAction = 'git add' | 'git commit' | 'git rebase' | 'git pull' | 'git switch' | 'git gc'

/** What the user or an agent does with git, behind Muster's back. Git may refuse, as it would refuse them. */
export async function runGit(run: Run, actor: Actor, action: GitAction): Promise<void> {
  const { state } = run
  const { on, base, branch } = state[actor]
  const git = (...args: string[]) => {
    try {
      run.rig.observer.git(run.rig.rootOf(actor), args)
      return true
    } catch {
      return false
    }
  }
  const commit = () => git('add', '--all') && git('commit', '--message', `By ${actor}`)
  const fetch = () => state.fetched === state.origin || git('fetch', 'origin', 'main')
  /** Its own lines win, so that a task that conflicts with its base can land again. */
  const rebase = (name: string, tip: Commit) => {
    commit()
    // A plain rebase would copy the commits of others, and make them its own.
    const onto = tip.holds(base) ? [name] : ['--onto', name, base.id ?? '']
    if (git('rebase', '--strategy-option=theirs', ...onto)) return true
    git('rebase', '--abort')
    return false
  }
  const rebaseOnBase = () => rebase(run.rig.branchOf(on), on === 'main' ? state.main : state[on].head)
  const actions: Record<GitAction, () => boolean> = {
    'git add': () => git('add', '--all'),
    'git commit': commit,
    'git rebase': rebaseOnBase,
    'git pull'() {
      if (on !== 'main') return rebaseOnBase()
      if (actor !== 'user') return fetch() && rebase('origin/main', state.origin)
      if (branch !== 'main' || !fetch()) return false
      commit()
      if (git('merge', '--no-edit', '--strategy-option=ours', 'origin/main')) return true
      git('merge', '--abort')
      return false
    },
    'git switch': () =>
      actor === 'user' && branch !== 'main'
        ? git('switch', 'main')
        : git('switch', '--create', `own-${run.trail.length}`),
    // Pruning at once would take the objects of a fetch that the engine has under way.
    'git gc': () => fetch() && git('gc', '--prune=now'),
  }
  await run.act(action, actor, '', actions[action], true)
  // Later steps name the task's branch as the engine has told it.
  if (action === 'git switch' && actor !== 'user') await run.rig.learnBranch(actor, run.state[actor].branch)
}

/** Holds a rebase open around `work`. It has nothing to replay, so it changes no file. */
export async function duringRebase(run: Run, actor: Actor, work: () => Promise<void>): Promise<void> {
  const git = (...args: string[]) => run.rig.observer.git(run.rig.rootOf(actor), args)
  await runGit(run, actor, 'git commit')
  git('-c', 'sequence.editor=echo break >', 'rebase', '--interactive', 'HEAD')
  await work()
  git('rebase', '--continue')
}
