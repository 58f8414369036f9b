import { messageOf } from '@shared/errors'
import { someOf } from '@shared/text'
import { sentences } from '@/ui/sentences'

const NAMED = 3

/** One that fails holds up no other. Then all that failed are named, with why. */
export async function forEachTask<Subject extends { title: string }>(
  tasks: Subject[],
  run: (task: Subject) => unknown,
): Promise<void> {
  const outcomes = await Promise.allSettled(tasks.map(async (task) => run(task)))
  const failed = new Map<string, string[]>()
  outcomes.forEach((outcome, index) => {
    if (outcome.status === 'fulfilled') return
    const why = messageOf(outcome.reason)
    failed.set(why, [...(failed.get(why) ?? []), tasks[index]?.title ?? ''])
  })
  if (failed.size === 0) return
  const others = outcomes.some(({ status }) => status === 'fulfilled') ? 'The rest went through.' : undefined
  // A reason may name its task already.
  const say = (why: string, titles: string[]): string =>
    titles.length === 1 && why.includes(`"${titles[0]}"`)
      ? why
      : `${someOf(
          titles.map((title) => `“${title}”`),
          NAMED,
        )}: ${why}`
  throw new Error(sentences(...[...failed].map(([why, titles]) => say(why, titles)), others))
}
