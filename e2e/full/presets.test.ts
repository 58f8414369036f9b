import { execFileSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { PRESETS } from '../../src/main/providers/defined/presets'
import { more } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'

const OFFLINE = { AMP_SKIP_UPDATE_CHECK: '1', FACTORY_DROID_AUTO_UPDATE_ENABLED: 'false' }

test.for(PRESETS.filter(({ id }) => id === 'amp' || id === 'droid'))(
  'the help of $name has every subcommand and flag of its preset',
  ({ command, start, prompt, model, resume, acp }, { world }) => {
    const options = { env: { ...world.env, ...OFFLINE }, cwd: world.home, encoding: 'utf8' } as const
    for (const args of [start, prompt, model, resume, acp].filter((list) => list !== undefined)) {
      const firstOption = args.findIndex((arg) => /^[-{]/.test(arg))
      const subcommand = firstOption < 0 ? args : args.slice(0, firstOption)
      const help = execFileSync(more(`.bin/${command}`), [...subcommand, '--help'], options)
      expect(help).toContain(`Usage: ${[command, ...subcommand].join(' ')} [options]`)
      const listed = help.match(/(?<=^ +(?:-\w, )?)--[\w-]+/gm)
      expect(listed).toEqual(expect.arrayContaining(args.filter((arg) => arg.startsWith('--'))))
      if (args.includes('{prompt}')) expect(help).toMatch(/^Usage: .*\[prompt/m)
    }
  },
)

test('signed out, Droid’s chat offers its ways to sign in, and keeps the message', async ({ world }) => {
  symlinkSync(more('.bin/droid'), join(world.bin, 'droid'))
  Object.assign(world.env, OFFLINE)
  const engine = await TestEngine.start(world)
  const id = await engine.session({ provider: 'droid', mode: 'chat', prompt: 'Hello' })
  const { title, options } = await engine.decide(id, 'deny')
  expect([title, options.map(({ label }) => label).join()]).toEqual([
    'How do you want to sign in?',
    expect.stringMatching(/API Key/i),
  ])
  await engine.reaches(id, { state: 'idle', outcome: 'failed', detail: /not signed in/ })
  expect(await engine.said(id)).toMatchObject([{ text: 'Hello', status: 'not-sent' }])
  await engine.stop()
})
