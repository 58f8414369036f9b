import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { promisify } from 'node:util'
import { expect } from 'vitest'
import type { Task } from '@shared/model'
import { MUSTER } from '../support/cli'
import type { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import type { World } from '../support/world'

const TITLE = 'Fix: $(touch ran) `touch ran`; it’s "Al\'s" *!x \\ é'
const PWSH = process.env.MUSTER_TEST_PWSH

const SHELLS = {
  bash: { file: '.bashrc', lines: `PS1='ready> '; eval "$(muster completions bash)"` },
  zsh: {
    file: '.zshrc',
    lines: `PS1='ready> '; autoload compinit; compinit -D; eval "$(muster completions zsh)"`,
  },
  fish: {
    file: '.config/fish/config.fish',
    lines: 'function fish_prompt; echo "ready> "; end; muster completions fish | source',
  },
}

/** The command completes for real, and otherwise only notes its arguments. */
async function arrange(world: World, engine: TestEngine): Promise<(shell: string) => string[]> {
  world.script(
    'muster',
    `case $1 in *complet*) exec ${MUSTER.join(' ')} "$@";; esac; (IFS='|'; printf '%s\\n' "$*") >> ~/given-$IN`,
  )
  await engine.task(world.repository(), { title: TITLE, inPlace: true })
  return (shell) => world.read(`home/given-${shell}`).split('\n').slice(0, -1)
}

test(
  'bash, zsh and fish complete commands, flags and a title as text',
  { tags: ['slow'] },
  async ({ world, engine }) => {
    const given = await arrange(world, engine)
    const { projectId } = (await engine.call('tasks.list', {})).tasks[0] as Task
    await engine.call('tasks.start', { projectId, title: 'Later', when: 'held', provider: 'shell' })
    world.write('home/my plan.md', '')
    // Otherwise fish starts reading every manual page.
    world.write('home/.local/share/fish/generated_completions/none', '')
    await Promise.all(
      Object.entries(SHELLS).map(async ([shell, { file, lines }]) => {
        world.write(`home/${file}`, `${lines}\n`)
        const id = await engine.session({
          provider: 'custom',
          command: ['env', `IN=${shell}`, shell, '-i'],
          cols: 200,
        })
        await engine.sees(id, 'ready>')
        await engine.type(id, 'muster lan\t--js\tFi\t\r')
        await expect.poll(() => given(shell), { message: shell }).toEqual([`land|--json|${TITLE}`])
        await engine.sees(id, /ready>\s*$/)
        await engine.type(id, 'muster diff "Fix: \t\r')
        await expect.poll(() => given(shell)[1], { message: shell }).toBe(`diff|${TITLE}`)
        await engine.sees(id, /ready>\s*$/)
        await engine.type(id, 'muster new --fro\tmy\t--aft\tLat\t--fin\tpu\t\r')
        await expect
          .poll(() => given(shell)[2], { message: shell })
          .toBe('new|--from|my plan.md|--after|Later|--finish|pull-request')
      }),
    )
    expect(existsSync(world.path('home/ran'))).toBe(false)
  },
)

test(
  'a bash without compopt, as on macOS, completes a folder',
  { tags: ['slow'] },
  async ({ world, engine }) => {
    const given = await arrange(world, engine)
    world.write('home/my project/README.md', '')
    world.write('home/.bashrc', `enable -n compopt; ${SHELLS.bash.lines}\n`)
    const id = await engine.session({ provider: 'custom', command: ['env', 'IN=bash', 'bash', '-i'] })
    await engine.sees(id, 'ready>')
    await engine.type(id, 'muster new --project my\t\r')
    await expect.poll(() => given('bash')).toEqual(['new|--project|my project'])
  },
)

test.runIf(PWSH)('PowerShell completes commands, flags and a title as text', async ({ world, engine }) => {
  const given = await arrange(world, engine)
  const script = `muster completions powershell | Out-String | Invoke-Expression
    $line = 'muster'
    foreach ($start in 'lan', '--str', 'sq', '') {
      $found = TabExpansion2 "$line $start" "$line $start".Length
      $line += ' ' + $found.CompletionMatches[0].CompletionText
    }
    Invoke-Expression $line`
  const env = { ...world.env, IN: 'pwsh', POWERSHELL_TELEMETRY_OPTOUT: '1' }
  await promisify(execFile)(PWSH ?? '', ['-NoProfile', '-Command', script], { env, cwd: world.home })
  expect(given('pwsh')).toEqual([`land|--strategy|squash|${TITLE}`])
  expect(existsSync(world.path('home/ran'))).toBe(false)
})
