import { expect, test } from 'vitest'
import { afterChoices } from './after-choices'
import { finishChoices } from './finish-choices'

test('a task can wait for those of its host that can still land, and for those that it has chosen', () => {
  const all = [
    { id: 'old' },
    { id: 'new' },
    { id: 'foreign', projectId: 'q' },
    { id: 'self' },
    { id: 'remote', host: 'box' },
    { id: 'in place', origin: 'folder' },
    { id: 'landed', stage: 'landed' },
    { id: 'archived', archived: true },
  ].map((task) => [task.id, { projectId: 'p', host: 'local', stage: 'idle', ...task }])
  const offered = (...chosen: string[]) =>
    afterChoices(
      { tasks: Object.fromEntries(all), projects: {} },
      { id: 'self', projectId: 'p', host: 'local' },
      chosen,
    ).map(({ value }) => value)
  expect(offered()).toEqual(['new', 'old', 'foreign'])
  expect(offered('archived')).toEqual(['archived', 'new', 'old', 'foreign'])
})

test('landing needs a trusted check, and a pull request GitHub', () => {
  const usable = (check: string | undefined, isTrusted: boolean, more = {}) =>
    finishChoices({
      hasBranch: true,
      isOnGitHub: false,
      canOpenSettings: true,
      file: { config: { check }, isTrusted },
      ...more,
    })
      .choices.filter(({ isDisabled }) => !isDisabled)
      .map(({ label }) => label)
      .slice(1)
  expect(usable('true', true, { isOnGitHub: true })).toEqual(['Land', 'Pull request', 'Merge when green'])
  expect(usable('true', false)).toEqual(['Review the check…'])
  expect(usable(undefined, true)).toEqual(['Add a check…'])
  expect(usable(undefined, true, { canOpenSettings: false })).toEqual([])
  expect(usable('true', true, { hasBranch: false, isOnGitHub: true })).toEqual([])
})
