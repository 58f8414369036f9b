import { expect } from '@playwright/test'
import { installClaude, installCodex } from '../support/agents'
import { test } from '../support/app'
import { GATE } from '../support/command-lines'
import { socketClient } from '../support/peers'

/** Each copies the file of the one that it waits for, so it works only from a base that holds that. */
const listOf = (verb: string, tasks: [depth: number, name: string, from: string, more?: string][]) =>
  tasks
    .map(
      ([depth, name, from, more = '']) =>
        `${'  '.repeat(depth)}- Make ${name}\n${'  '.repeat(depth)}  [[${verb} cp ${from} ${name}${more}]]`,
    )
    .join('\n')

test(
  'Claude Code and Codex work through a graph of ten, with a fix round each',
  { tag: '@slow' },
  async ({ world, model, launch }) => {
    test.setTimeout(900_000)
    const repository = world.repository('api', {
      seed: 'seed\n',
      // A task that has landed can no longer be waited for, so none lands until all are queued.
      'muster.json': JSON.stringify({ check: `${GATE}; test ! -e bad` }),
    })
    installClaude(world, model, [repository])
    installCodex(world, model, [repository])
    model.scripts.set('could not land', (dialect, body) => ({
      text: 'Removing it.',
      call: dialect.sandboxed?.('unlink bad') ?? dialect.shell('rm bad', body),
    }))
    const app = await launch()
    await socketClient(world).call('projects.add', { path: repository, trust: true })
    await expect(app.page.getByRole('navigation')).toContainText('api')

    async function queue(agent: string, mode: string, list: string, after?: string) {
      const count = list.split('- Make').length - 1
      await app.shortcut('N')
      await app.choose('Agent', agent)
      await app.choose('Mode', mode)
      await app.choose('Permissions', 'edit')
      await app.page.getByLabel('Prompt', { exact: true }).fill(list)
      await app.button(`Make ${count} tasks`).click()
      if (after) await app.choose('After', after)
      await app.button(/^When finished:/).click()
      await app.page.getByRole('option', { name: /^Land/ }).click()
      await app.button(`Queue ${count} tasks`).click()
      await expect(app.page.getByRole('dialog')).toBeHidden()
    }
    await queue(
      'Claude Code',
      'Terminal',
      listOf('shell', [
        [0, 'schema', 'seed'],
        [1, 'models', 'schema', ' && touch bad'],
        [1, 'routes', 'schema'],
      ]),
    )
    await queue(
      'Codex',
      'Terminal',
      listOf('sandboxed', [
        [0, 'client', 'routes', ' && touch bad'],
        [1, 'screens', 'client'],
        [1, 'guide', 'client'],
      ]),
      'Make routes',
    )
    await queue(
      'Claude Code',
      'Chat',
      listOf('shell', [
        [0, 'themes', 'screens'],
        [1, 'icons', 'themes'],
      ]),
      'Make screens',
    )
    await queue(
      'Codex',
      'Chat',
      listOf('sandboxed', [
        [0, 'reports', 'models'],
        [1, 'charts', 'reports'],
      ]),
      'Make models',
    )
    world.write('home/go', '')

    await app.palette('Graph of What')
    await expect(app.page.locator('body')).toContainText('10 of 10 landed', { timeout: 600_000 })
    await app.review('backlog-agents-graph')
    const files = world.git(repository, 'grep', '--files-with-matches', 'seed', 'main').split('\n')
    const asked = model.turns.filter(({ prompt }) => prompt?.includes('could not land'))
    expect([files.length, world.git(repository, 'rev-list', '--count', 'main'), asked.length]).toEqual([
      11,
      '11',
      2,
    ])

    await app.palette('While You Were Away')
    const landed = app.page.getByRole('region', { name: 'Landed', exact: true }).getByRole('listitem')
    await expect(landed).toHaveText(Array.from({ length: 10 }, () => /Check passed.*tokens/))
    await app.review('backlog-agents-report')
    await expect
      .poll(() => world.processes().filter(({ command }) => /claude|codex/.test(command)))
      .toEqual([])
  },
)
