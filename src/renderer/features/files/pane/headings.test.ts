import { expect, test } from 'vitest'
import { anchorsOf } from './headings'

test('headings have the anchors that GitHub gives them', () => {
  expect(anchorsOf(['Configuring CORS w/ Dynamic Origin', 'Usage', 'Größe & max_age', 'Usage'])).toEqual([
    'configuring-cors-w-dynamic-origin',
    'usage',
    'größe--max_age',
    'usage-1',
  ])
})
