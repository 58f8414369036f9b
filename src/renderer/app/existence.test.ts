import { expect, test } from 'vitest'
import { existence } from './existence'

const having = (...ids: string[]) => ({
  projects: {},
  sessions: {},
  tasks: Object.fromEntries(ids.map((id) => [id, {} as never])),
})

test('at first all that is not listed is gone, and later only what was seen to go', () => {
  const ids = ['kept', 'deleted', 'made elsewhere']
  expect(ids.filter(existence(having('kept'), undefined))).toEqual(['kept'])
  expect(ids.filter(existence(having('kept'), having('kept', 'deleted')))).toEqual(['kept', 'made elsewhere'])
})
