import type { Run } from './run'
import type { Actor } from './state'

export type GitAction = 'git add' | 'git commit' | 'git rebase' | 'git switch' | 'git gc'

/** What the user or an agent does with git, behind Muster's back. Git may refuse, as it would refuse them. */
export function runGit(run: Run, actor: Actor, action: GitAction): void {
  const git = (...args: string[]) => {
    try {
      run.rig.observer.git(run.rig.rootOf(actor), args)
      return true
    } catch {
      return false
    }
  }
  const commit = () => git('add', '--all') && git('commit', '--message', `By ${actor}`)
  const actions: Record<GitAction, () => boolean> = {
    'git add': () => git('add', '--all'),
    'git commit': commit,
    'git rebase'() {
      commit()
      // Its own lines win, so that a task that conflicts with main can land again.
      if (git('rebase', '--strategy-option=theirs', 'main')) return true
      git('rebase', '--abort')
      return false
    },
    'git switch': () =>
      actor === 'user' && !run.state.user.isOnMain
        ? git('switch', 'main')
        : git('switch', '--create', `own-${run.trail.length}`),
    'git gc': () => git('gc', '--prune=now'),
  }
  run.act(action, actor, '', actions[action], true)
}

/** Holds a rebase open around `work`. It has nothing to replay, so it changes no file. */
export async function duringRebase(run: Run, actor: Actor, work: () => Promise<void>): Promise<void> {
  const git = (...args: string[]) => run.rig.observer.git(run.rig.rootOf(actor), args)
  runGit(run, actor, 'git commit')
  git('-c', 'sequence.editor=echo break >', 'rebase', '--interactive', 'HEAD')
  await work()
  git('rebase', '--continue')
}
