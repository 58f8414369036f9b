// Follows docs/tutorial.md, with the commands and prompts that are written there, and takes its pictures.
// The README's night is followed in the same way.
import { execFile, execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect } from '@playwright/test'
import which from 'which'
import { installClaude } from '../support/agents'
import { test } from '../support/app'
import { MUSTER, muster } from '../support/cli'
import type { ModelServer } from '../support/model-server'
import { Review } from '../support/review'
import { ROOT } from '../support/world'

const TUTORIAL = readFileSync(join(ROOT, 'docs/tutorial.md'), 'utf8')
const LONG = { timeout: 120_000 }

function block(language: string): string {
  const [, text] = new RegExp(`^\`\`\`${language}\n(.*?)\n\`\`\``, 'ms').exec(TUTORIAL) ?? []
  if (!text) throw new Error(`The tutorial has no ${language} block.`)
  return text
}

const testOf = (name: string, file: string, title: string, assertion: string) =>
  `import assert from 'node:assert/strict'
import test from 'node:test'
import { ${name} } from './${file}.js'

test('${title}', () => {
  ${assertion}
})
`

const writing = (name: string, content: string) => `cat > ${name} <<'END'\n${content}END`

/** Each reply after the first follows a tool's result. */
function scriptFirstTask(model: ModelServer): void {
  const running = (text: string, description: string, command: string) => ({
    text,
    call: { name: 'Bash', input: { command, description } },
  })
  const cartTest = testOf(
    'total',
    'cart',
    'counts each item',
    'assert.equal(total([{ cents: 250, count: 3 }]), 750)',
  )
  const steps = [
    running(
      '`total` adds each price once, however many were bought. I will multiply it by the count.',
      'Multiply each price by its count',
      "sed -i 's/item.cents/item.cents * item.count/' cart.js",
    ),
    running('Now a test for it.', 'Add a test', writing('cart.test.js', cartTest)),
    running('Both are in place, so I will run the tests.', 'Run the tests', 'npm test'),
  ]
  model.scripts.set('Count quantities', () =>
    running('I will read the cart first.', 'Read the cart', 'cat cart.js'),
  )
  Object.defineProperty(model, 'afterTools', {
    get: () => steps.shift() ?? { text: 'That is done, and a new test covers it.' },
  })
}

/** The second of each pair needs the first's file, and the prices fail their test until they are sent back. */
function scriptBacklog(model: ModelServer): void {
  const answer = (prompt: string, text: string, files: Record<string, string>) => {
    const command = Object.entries(files).map(([name, content]) => writing(name, content))
    model.scripts.set(prompt, (dialect, body) => ({ text, call: dialect.shell(command.join('\n'), body) }))
  }
  answer('could not land', 'Whole dollars lose their zeros. I will keep two places.', {
    'price.js': "export const price = (cents) => '$' + (cents / 100).toFixed(2)\n",
  })
  answer('Add discount codes', 'I will keep the codes in a table.', {
    'discount.js':
      'const PERCENT = { SPRING: 10 }\n\nexport const discounted = (cents, code) => cents * (1 - (PERCENT[code] ?? 0) / 100)\n',
    'discount.test.js': testOf(
      'discounted',
      'discount',
      'takes a tenth off',
      "assert.equal(discounted(1000, 'SPRING'), 900)",
    ),
  })
  answer('Refuse expired codes', 'A code gets a last day.', {
    'redeem.js':
      "import { discounted } from './discount.js'\n\nexport function redeem(cents, { code, until }) {\n  if (until < Date.now()) throw new Error('Expired')\n  return discounted(cents, code)\n}\n",
    'redeem.test.js': testOf(
      'redeem',
      'redeem',
      'refuses an old code',
      "assert.throws(() => redeem(1000, { code: 'SPRING', until: 0 }), /Expired/)",
    ),
  })
  answer('Format prices', 'I will add one function for every price.', {
    'price.js': "export const price = (cents) => '$' + cents / 100\n",
    'price.test.js': testOf('price', 'price', 'shows cents', "assert.equal(price(500), '$5.00')"),
  })
  answer('Print a receipt', 'The receipt ends with the total.', {
    'receipt.js':
      "import { total } from './cart.js'\nimport { price } from './price.js'\n\nexport const receipt = (items) => 'Total ' + price(total(items))\n",
    'receipt.test.js': testOf(
      'receipt',
      'receipt',
      'has the total',
      "assert.equal(receipt([{ cents: 250, count: 2 }]), 'Total $5.00')",
    ),
  })
}

test(
  'the tutorial leads from a new repository to a landed backlog',
  { tag: '@slow' },
  async ({ world, model, launch }) => {
    test.setTimeout(600_000)
    const shop = world.path('home/shop')
    execFileSync('bash', ['-ec', block('sh')], { cwd: world.home, env: world.env })
    installClaude(world, model, [])
    // As for a new user, the agent has no arguments from the settings.
    world.settings({ providers: {}, notifications: false })
    // By flags, since the sandbox hides `~/.npmrc`.
    world.script('npm', `exec ${which.sync('npm')} --offline --no-update-notifier "$@"`)
    scriptFirstTask(model)
    scriptBacklog(model)
    const app = await launch()
    const { page } = app
    const [review, prompt] = [new Review(app), page.getByLabel('Prompt', { exact: true })]
    const first = block('text')
    async function picture(name: string): Promise<void> {
      await page.mouse.move(0, 0)
      await app.review(`tutorial-${name}`)
    }
    await app.resize(1200, 720)

    await test.step('add a project', async () => {
      await expect(page.getByRole('main')).toContainText('Claude Code')
      await app.button('Add a project').click()
      await page.getByLabel('Folder', { exact: true }).fill('~/shop')
      await app.press('Enter')
      await expect(page.getByRole('region', { name: 'Proposed set-up' })).toContainText(
        /npm install.*npm test/,
      )
      await app.button('Use this set-up').click()
      await expect(page.getByRole('dialog')).toBeHidden()
    })

    await test.step('start a task', async () => {
      await app.shortcut('N')
      await app.choose('Agent', 'Claude Code')
      await app.choose('Mode', 'Chat')
      await app.button('Permissions: Its own permissions').click()
      await page.getByRole('option', { name: /^Ask/ }).click()
      await prompt.fill(first)
      await app.press('Enter')
      const request = page.getByRole('region', { name: 'Request' })
      const allow = request.getByRole('button', { name: /^Allow/ }).first()
      for (const command of ['sed -i', 'cat > cart.test.js']) {
        const asking = request.filter({ hasText: command })
        await expect(asking).toBeVisible(LONG)
        // Allow turns the pages of a long command first.
        await expect(async () => {
          if (await asking.isVisible()) await allow.click()
          await expect(asking).toBeHidden({ timeout: 3000 })
        }).toPass()
      }
      await expect(request).toContainText('npm test')
      await expect(app.state(first)).toHaveText('Needs you')
      await expect(allow).toBeEnabled()
      await picture('request')
      await allow.click()
      await expect(app.state(first)).toHaveText('To review')
    })

    await test.step('review it and land it', async () => {
      await page
        .locator('header')
        .getByRole('button', { name: /^Review/ })
        .click()
      await expect(review.line('item.cents * item.count')).toBeVisible()
      await expect(review.files).toHaveCount(2)
      await picture('review')
      await review.land()
      await expect(review.status('Landed on main')).toBeVisible(LONG)
    })

    await test.step('queue a backlog', async () => {
      await app.shortcut('N')
      await prompt.fill(block('markdown'))
      await app.button('Make 4 tasks').click()
      await app.button(/^When finished:/).click()
      await page.getByRole('option', { name: /^Land/ }).click()
      await app.button('Use the sandbox').click()
      await app.button('Allow registry.npmjs.org').click()
      await expect(page.getByRole('dialog')).toContainText('reaches only registry.npmjs.org')
      await app.choose('Mode', 'Terminal')
      await expect(page.getByRole('dialog')).toContainText('wait for you to trust the repository')
      await app.choose('Mode', 'Chat')
      await expect(page.getByRole('dialog')).not.toContainText('trust the repository')
      await picture('list')
      await app.button('Queue 4 tasks').click()
      await expect(page.getByRole('dialog')).toBeHidden()
      await app.shortcut('B')
      await expect(app.column('Landed').getByRole('option')).toHaveCount(5, LONG)
      expect(model.turns.filter((turn) => turn.prompt?.includes('could not land'))).toHaveLength(1)
    })

    await test.step('read the report', async () => {
      await app.palette('While You Were Away')
      const landed = page.getByRole('region', { name: 'Landed', exact: true }).getByRole('listitem')
      await expect(landed).toHaveText(Array(4).fill(/Check passed.*Revert/))
      await picture('report')
      await landed.getByText('Print a receipt').click()
      await expect(page.getByRole('dialog')).toContainText(/fail 0.*receipt\.js/s)
      expect(world.git(shop, 'log', '--format=%s').split('\n').toSorted()).toEqual(
        ['Start the shop', first, ...(block('markdown').match(/(?<=^ *- ).*/gm) ?? [])].toSorted(),
      )
    })
  },
)

test('the README’s night lands with nobody there', { tag: '@slow' }, async ({ world, model, launch }) => {
  test.setTimeout(300_000)
  const [, night = ''] =
    /night's work.*?```sh\n(.*?)```/s.exec(readFileSync(join(ROOT, 'README.md'), 'utf8')) ?? []
  const titles = night.match(/(?<=^ *- ).*/gm) ?? []
  const cwd = world.repository('shop', { 'package.json': '{ "scripts": { "test": "node --test" } }' })
  installClaude(world, model, [])
  world.settings({ providers: {}, notifications: false })
  world.script('muster', `exec ${MUSTER.join(' ')} "$@"`)
  world.script('npm', `exec ${which.sync('npm')} --offline --no-update-notifier "$@"`)
  for (const [index, title] of titles.entries())
    model.scripts.set(title, (dialect, body) => ({
      text: title,
      call: dialect.shell(`touch ${index}`, body),
    }))
  await launch()
  await promisify(execFile)('bash', ['-ec', night], { cwd, env: world.env })
  await expect.poll(async () => (await muster(world, ['report'])).stdout, LONG).toContain('Landed (4)')
})
