import { expect, test } from 'vitest'
import { fileNameFor } from './file-name'

test('a title names a file in the offered folder, on any system', () => {
  expect(['../../Fix: a\\b?\n', 'NUL', '...', '修复登录'].map(fileNameFor)).toEqual([
    'Fix a b',
    'Conversation',
    'Conversation',
    '修复登录',
  ])
})
