import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { installClaude, installCodex, installStub } from '../support/agents'
import { test } from '../support/app'
import { Chat } from '../support/chat'
import { socketClient } from '../support/peers'
import { Review } from '../support/review'

const CHECK = 'while [ -e ~/hold ]; do sleep 0.1; done; ! grep -n BROKEN *.txt'

test(
  'two real agents race, the radar warns, a turn is rewound, and three tasks land',
  { tag: '@slow' },
  async ({ world, model, launch }) => {
    test.slow()
    const repository = world.repository('api', {
      '.gitignore': 'cache\ndata\n',
      'greeting.txt': 'Hello\n',
      'muster.json': JSON.stringify({ check: CHECK }),
    })
    installClaude(world, model, [repository])
    installCodex(world, model, [repository])
    installStub(world, model)
    world.settings({ archiveIgnoredMb: 1 })
    const app = await launch()
    const { page } = app
    const [chat, review] = [new Chat(app), new Review(app)]
    const dialog = page.getByRole('dialog')
    const card = (title: string) =>
      page.getByRole('option').filter({ has: page.getByTitle(title, { exact: true }) })
    const column = (name: string) => page.getByRole('region', { name, exact: true })
    const winner = 'Greet (Claude Code)'
    const greeting = () => world.read('home/muster/api/greet-claude-code/greeting.txt')
    async function allow(): Promise<void> {
      await page
        .getByRole('region', { name: 'Request' })
        .getByRole('button', { name: /^Allow/ })
        .first()
        .click()
    }
    async function open(title: string): Promise<void> {
      await app.palette(title)
      await expect(page.getByRole('heading', { level: 1 })).toContainText(title)
    }
    await app.addProject(repository)

    await test.step('one prompt goes to Claude Code and Codex, whose work is compared', async () => {
      model.scripts.set('Greet warmly', (dialect, body) => {
        const words = body.model.includes('claude') ? 'Welcome' : 'BROKEN'
        return { text: 'On it.', call: dialect.shell(`echo ${words} > greeting.txt`, body) }
      })
      await app.shortcut('N')
      await app.choose('Agent', 'Claude Code')
      await app.choose('Mode', 'Chat')
      await app.button('Race another agent').click()
      await app.choose('Rival', 'Codex')
      await page.getByLabel('Title').fill('Greet')
      await page.getByLabel('Prompt').fill('Greet warmly')
      await app.press('Escape')
      await app.shortcut('N')
      await expect(app.page.getByRole('group', { name: 'Rival 1' })).toBeVisible()
      await app.review('race-new')
      await app.press('Enter')
      await app.button('Trust and start').click()

      for (const name of ['Claude Code', 'Codex']) {
        await expect(column(name)).toContainText('Needs you')
        await column(name).getByRole('button', { name: 'Open' }).click()
        await allow()
        await app.button('Compare').click()
      }
      await expect(column('Claude Code')).toContainText(/Check passed(?! earlier).*\+Welcome/)
      await expect(column('Codex')).toContainText(/Check failed(?! earlier).*\+BROKEN/)
      await expect(page.locator('[data-figure=Time] dd')).toHaveText([/\ds$/, /\ds$/])
      await expect(page.locator('[data-figure=Tokens] dd')).toHaveText([/^\d+$/, /^\d+$/])
      await app.review('race')
    })

    await test.step('keeping one lists what the other would lose, and asks again when that grows', async () => {
      const dropped = dialog.getByRole('group', { name: 'Greet (Codex)' }).getByRole('listitem')
      world.write('home/muster/api/greet-codex/data/rows', new Uint8Array(3_000_000))
      await column('Claude Code').getByRole('button', { name: 'Keep…' }).click()
      await expect(dropped).toHaveText([/^data.*2.9 MB/])
      world.write('home/muster/api/greet-codex/cache/pages', new Uint8Array(2_000_000))
      await expect(app.button('Keep')).toBeEnabled()
      await app.press('Enter')
      await expect(dialog).toContainText('The files changed')
      await expect(dropped).toHaveText([/^data/, /^cache/])
      await app.review('race-keep')
      expect(world.git(repository, 'worktree', 'list')).toContain('codex')
      await app.button('Keep').click()
      await expect(review.lines('added')).toContainText('Welcome')
      expect(world.git(repository, 'worktree', 'list')).not.toContain('codex')
    })

    await test.step('a line comment outlasts a look at another task, which collides before either commits', async () => {
      await review.comment(1, 'Name the user [[shell echo Welcome, Ada > greeting.txt]]')
      await chat.start('Stub', 'Shorten', '[[shell echo Hi > greeting.txt]]')
      await expect(review.status(`Conflicts with “${winner}” in greeting.txt`)).toBeVisible()
      expect(world.git(repository, 'rev-list', '--count', '--branches')).toBe('1')
      await app.shortcut('B')
      await expect(card(winner)).toContainText('with “Shorten” in greeting.txt')
      await app.review('board-conflicts')
      await card('Shorten').getByText('Conflicts with').click()
      await expect(dialog.getByRole('figure')).toHaveText(/greeting.txt.*This task.*Hi.*Greet.*Welcome/s)
      await app.review('conflicts')
      model.scripts.set('Your changes conflict', (dialect, body) => ({
        text: 'Making way.',
        call: dialect.shell('git checkout greeting.txt; echo Hi > short.txt', body),
      }))
      await app.button('Ask agent to resolve').click()
      await expect(dialog).toBeHidden()
      await expect(page.getByLabel('Conflicts')).toHaveCount(0)

      await card(winner).click()
      await app.button('Send 1 comment…').click()
      await app.review('comments')
      await app.press('Enter')
      await expect
        .poll(() => model.turns.at(-1)?.prompt)
        .toContain('greeting.txt:1\n> Welcome\nName the user')
      await expect(review.diff.getByRole('textbox')).toBeHidden()
    })

    await test.step('a rewind waits for the turn to end, and can be undone', async () => {
      await review.tab('Checkpoints')
      await review.panel.getByRole('option', { name: 'Before turn 1' }).click()
      await expect(review.panel).toContainText('Claude Code is at work')
      await expect(app.button('Rewind')).toBeDisabled()
      await allow()
      await expect(review.panel.getByRole('option', { name: 'After turn 2' })).toBeVisible()
      await review.panel.getByRole('option', { name: 'Before turn 2' }).click()
      await expect(review.lines('removed')).toHaveText(/Welcome, Ada$/)
      await expect(review.lines('added')).toHaveText(/Welcome$/)
      await app.review('checkpoints')
      await app.button('Rewind').click()
      await expect(review.panel).toContainText('Nothing to rewind')
      expect(greeting()).toBe('Welcome\n')
      await app.button('Undo').click()
      await expect.poll(greeting).toBe('Welcome, Ada\n')
      await app.button('Hide review').click()
    })

    await test.step('tasks land one at a time, and one can leave the queue', async () => {
      await chat.start('Stub', 'Farewell', '[[shell echo BROKEN > farewell.txt]]')
      await expect(app.state('Farewell')).toHaveText('To review')
      world.write('home/hold', '')
      world.commit(repository, { 'muster.json': JSON.stringify({ check: [CHECK] }) }, 'Reword the check')
      await app.button('Land…').click()
      await expect(dialog).toContainText('grep -n BROKEN')
      await app.review('land')
      await app.press('Enter')
      await app.button('Trust and run').click()
      await expect(review.status('Running the check')).toBeVisible()
      await open(winner)
      await review.land()
      await open('Shorten')
      await review.land()
      await app.button('Cancel landing').click()
      await expect(app.state('Shorten')).toHaveText('To review')
      await review.land()
      await app.shortcut('B')
      await expect(card('Shorten')).toContainText('Waiting for its turn to land')
      await app.review('board-landing')
      rmSync(world.path('home/hold'))
      for (const title of [winner, 'Shorten']) await expect(app.state(title)).toHaveText('Landed')
      await expect(page.getByRole('group', { name: 'Needs you' })).toContainText(/Farewell.*The check failed/)
    })

    await test.step('the one that failed its check is fixed by its agent, lands, and is archived', async () => {
      await card('Farewell').click()
      await expect(review.status('Not landed')).toContainText('farewell.txt:1:BROKEN')
      await app.review('landing-failed')
      model.scripts.set('farewell.txt:1:BROKEN', (dialect, body) => ({
        text: 'Mending it.',
        call: dialect.shell('echo Goodbye > farewell.txt', body),
      }))
      await app.button('Send to agent').click()
      await expect(app.state('Farewell')).toHaveText('To review')
      await review.land()
      await review.status('Landed on main').getByRole('button', { name: 'Archive…' }).click()
      await app.button('Archive').click()
      await expect(page.getByRole('heading', { name: 'This task is archived' })).toBeVisible()
      expect(world.git(repository, 'log', '-3', '--format=%s').split('\n')).toEqual([
        'Farewell',
        'Shorten',
        winner,
      ])
      const files = ['greeting', 'short', 'farewell'].map((name) =>
        world.read(join(repository, `${name}.txt`)),
      )
      expect(files).toEqual(['Welcome, Ada\n', 'Hi\n', 'Goodbye\n'])
    })
  },
)

test(
  'a failed check is fixed in automatic rounds, and each strategy keeps the commits',
  { tag: '@slow' },
  async ({ world, model, launch }) => {
    const repository = world.repository('api', { 'muster.json': JSON.stringify({ check: CHECK }) })
    installStub(world, model)
    const app = await launch()
    const [chat, review] = [new Chat(app), new Review(app)]
    const history = () => world.git(repository, 'log', '--topo-order', '--format=%s').split('\n')
    async function land(title: string, words: string, strategy: string, rounds: string): Promise<void> {
      await chat.start(
        'Stub',
        title,
        `[[shell echo ${words} > ${title}.txt; git add .; git commit -m By-${title}]]`,
      )
      await expect(app.state(title)).toHaveText('To review')
      await app.button('Land…').click()
      await app.page.getByRole('radio', { name: strategy }).click()
      await app.page.getByLabel('Rounds of automatic fixing').fill(rounds)
      await app.button('Land').click()
    }
    await socketClient(world).call('projects.add', { path: repository, trust: true })
    await expect(app.button('Options for api')).toBeAttached()

    const hold = world.write('home/hold', '')
    await land('Greet', 'Hello', 'Merge', '0')
    await expect(review.status('Running the check')).toBeVisible()
    world.write('home/muster/api/greet/later.md', 'Written during the check\n')
    rmSync(hold)
    await expect(review.status('Landed on main')).toContainText('stays as new work')
    await expect(app.state('Greet')).toHaveText('To review')
    expect(history()).toEqual(['Greet', 'By-Greet', 'Change'])

    model.scripts.set('Part.txt:1:BROKEN', (dialect, body) => ({
      text: 'Mending it.',
      call: dialect.shell('while [ -e ~/busy ]; do sleep 0.1; done; echo Goodbye > Part.txt', body),
    }))
    const busy = world.write('home/busy', '')
    await land('Part', 'BROKEN', 'Rebase', '2')
    await expect(review.status('The agent is fixing it, round 1 of 2.')).toBeVisible()
    await app.review('landing-fixing')
    rmSync(busy)
    await expect(review.status('Landed on main')).toBeVisible()
    expect(history()).toEqual(['Part', 'By-Part', 'Greet', 'By-Greet', 'Change'])
    expect(world.read(join(repository, 'Part.txt'))).toBe('Goodbye\n')
  },
)
