import { expect, test } from 'vitest'
import { EngineClient } from '@shared/client'
import { LIMITS } from '@shared/limits'
import { encodeFrame } from './frames'

test('a call that is too large is refused, and not sent', async () => {
  const sent: string[] = []
  const client = new EngineClient((message) => sent.push(encodeFrame(message)))
  const text = 'é'.repeat(LIMITS.messageBytes / 2)
  await expect(client.call('tasks.prompt', { id: 'any', text })).rejects.toThrow(
    'A message may be 16 MB at most.',
  )
  client.notify('tasks.prompt', { id: 'any', text: text.slice(100) })
  expect(sent).toHaveLength(1)
})
