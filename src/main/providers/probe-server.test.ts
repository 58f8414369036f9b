import { PassThrough } from 'node:stream'
import { expect, test } from 'vitest'
import { questionServer } from './probe-server'

test('a good answer does not count when the sweep after it fails', async () => {
  const start = async (): Promise<any> => ({ stderr: new PassThrough(), stop: async () => 'unverified' })
  const asked = questionServer(
    { start },
    { command: ['x'], cwd: '/', lifetime: 'one-shot' },
    async () => 'models',
  )
  await expect(asked).rejects.toThrow('could not be shown to have stopped')
})
