import { expect, test } from 'vitest'
import { errorText } from './error-text'

test.for([
  ['{"type":"error","error":{"code":400,"message":"No such model."}}', 'No such model.'],
  ['{"detail":"That model is not supported."}', 'That model is not supported.'],
  ['{"other":1}', '{"other":1}'],
  ['stream disconnected', 'stream disconnected'],
])('%s is shown as %s', ([message, shown]) => {
  expect(errorText(message)).toBe(shown)
})
