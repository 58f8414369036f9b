// A random graph of scripted tasks, and the programs that do their work.
import type { ModelServer } from '../model-server'
import type { World } from '../world'
import type { Dice } from './user'

/** What a task does besides adding a file of its own. */
const KINDS = {
  plain: '',
  conflicts: 'echo $1 >> shared',
  'meets the colleague': 'echo $1 >> theirs',
  'fails its check once': 'touch bad-$1',
  'fails only beside others': 'rm -f turn-*; touch turn-$1',
  'never passes': 'touch stubborn',
  'fails its turn': '',
  'changes nothing': '',
}
export type Kind = keyof typeof KINDS
const ODDS: [Kind, number][] = [
  ['plain', 50],
  ['conflicts', 18],
  ['meets the colleague', 5],
  ['fails its check once', 13],
  ['fails only beside others', 8],
  ['never passes', 2],
  ['fails its turn', 2],
  ['changes nothing', 2],
]
/** How far back a task looks for others to wait for. */
const REACH = 25

export const CHECK = `test ! -e stubborn && ! ls bad-* 2> /dev/null && [ $(ls | grep -c '^turn-') -le 1 ] && ! grep -q '^<<<<' shared theirs`

const MEND = `rm -f bad-*
git add -A; git commit -qm Work
for base in main origin/main; do
  git merge -q --no-edit $base || { sed -i '/^[<=>]\\{7\\}/d' shared theirs; git add -A; git commit -qm Merge; }
done
if [ -e turn-$1 ]; then rm -f turn-*; touch turn-$1; fi`

export function planTasks(dice: Dice, count: number) {
  const bag = ODDS.flatMap(([kind, odds]) => Array<Kind>(odds).fill(kind))
  return Array.from({ length: count }, (_, at) => {
    const kind = dice.pick(bag) ?? 'plain'
    const earlier = () => at - 1 - dice.below(Math.min(at, REACH))
    const afterItems = [...new Set(Array.from({ length: at && (dice.pick([0, 0, 1, 1, 2]) ?? 0) }, earlier))]
    const directive = { 'fails its turn': '[[error 400]]', 'changes nothing': '[[say No need]]' }[
      kind as string
    ]
    return {
      kind,
      title: `T${at}`,
      afterItems,
      prompt: `Do job ${at}. ${directive ?? `[[shell bash ~/job-${at} ${at}]]`}`,
    }
  })
}

export function installPlan(world: World, model: ModelServer, plan: ReturnType<typeof planTasks>) {
  for (const [at, { kind, afterItems }] of plan.entries()) {
    const looks = afterItems.map(
      (one) => `git cat-file -e HEAD:t${one} || echo "T$1 lacks T${one}" >> ~/lacking`,
    )
    world.write(
      `home/job-${at}`,
      [...looks, `[ -e t$1 ] || { ${KINDS[kind] || ':'}; echo $1 > t$1; }`].join('\n'),
    )
  }
  world.write('home/mend', MEND)
  const numberIn = (body: unknown) => Number(/Do job (\d+)\./.exec(JSON.stringify(body))?.[1])
  for (const words of ['could not land', 'conflict with'])
    model.scripts.set(words, (dialect, body) => ({
      text: 'Mending.',
      call: dialect.shell(`bash ~/mend ${numberIn(body)}`, body),
    }))
  model.scripts.set('carry on with your work', (dialect, body) => {
    const at = numberIn(body)
    if (plan[at]?.kind === 'fails its turn') return { text: 'Still failing', status: 400 }
    if (plan[at]?.kind === 'changes nothing') return { text: 'No need' }
    const isMending = /could not land|conflict with/.test(JSON.stringify(body))
    return {
      text: 'Going on.',
      call: dialect.shell(`bash ~/${isMending ? 'mend' : `job-${at}`} ${at}`, body),
    }
  })
}
