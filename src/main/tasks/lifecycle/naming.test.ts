import { spawnSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { slugOf, titleFromPrompt } from './naming'

test('any title gives a name that git and every file system accept', () => {
  fc.assert(
    fc.property(
      fc.oneof(fc.string({ unit: 'binary', size: 'medium' }), fc.string({ unit: 'grapheme' }), fc.string()),
      (title) => {
        const slug = slugOf(title)
        expect(spawnSync('git', ['check-ref-format', `refs/heads/${slug}`]).status).toBe(0)
        expect(slug).toMatch(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}-]*$/u)
        expect(Buffer.byteLength(slug)).toBeLessThan(200)
      },
    ),
  )
})

test.for([
  ['Réparer l’écran d’accueil', 'reparer-lecran-daccueil'],
  ['ログインを修正', 'ログインを修正'],
  ['Исправить вход', 'исправить-вход'],
  ['लॉगिन ठीक करें', 'लॉगिन-ठीक-करें'],
  ['../../--force.lock', 'force-lock'],
  ['🎉', 'task'],
  ['NUL', 'nul-task'],
])('%s becomes %s', ([title = '', slug]) => expect(slugOf(title)).toBe(slug))

test.for([
  ['\n## Fix the login redirect. It loops.', 'Fix the login redirect'],
  ['Bump v1.2 in package.json, e.g. today', 'Bump v1.2 in package.json, e.g. today'],
  ['修复登录。然后测试', '修复登录'],
  [
    'Rewrite the whole of the billing module so that invoices are made in the background',
    'Rewrite the whole of the billing module so that invoices…',
  ],
])('the title of %j is %s', ([prompt = '', title]) => expect(titleFromPrompt(prompt)).toBe(title))
