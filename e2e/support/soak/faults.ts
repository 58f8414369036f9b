import { connect } from 'node:net'
import { readEndpoint } from '../../../src/main/api/engine/endpoint'
import { App } from '../app'
import { fillDisk } from '../disk'
import { socketClient } from '../peers'
import { until } from '../until'
import { isAlive } from '../world'
import type { Scene } from './checks'
import { listAll } from './user'
import type { Dice } from './user'

/** Resolves to false if there was nothing to do it to. */
export const FAULTS: Record<string, (scene: Scene, dice: Dice) => Promise<unknown>> = {
  // After a few crashes in a minute, the app asks before it reloads.
  renderer: ({ app }) => app.answerBoxes('Reload').then(() => app.crashRenderer()),

  // A thread cannot be reached from outside, so the next one that is sent anything is ended.
  async worker({ app, client }) {
    const { sessions } = await listAll(client)
    const id = sessions.find(({ mode }) => mode === 'terminal')?.id
    if (!id) return false
    await app.read(() => {
      const { prototype } = process.getBuiltinModule('node:worker_threads').Worker
      const real = Reflect.get(prototype, 'postMessage')
      prototype.postMessage = function (...given) {
        prototype.postMessage = real
        real.apply(this, given)
        void this.terminate()
      }
    })
    return client.call('terminal.read', { id }).catch(() => true)
  },

  async supervisor({ world }) {
    process.kill(await until(() => world.pidOf(/supervisor\.js/)), 'SIGKILL')
  },

  async agent({ client, user }, dice) {
    const { tasks, sessions } = await listAll(client)
    const { pid, taskId } = dice.pick(sessions.filter((one) => one.state !== 'exited' && one.pid)) ?? {}
    for (const task of tasks) if (task.id === taskId) user.storyOf(task).add('agent killed')
    try {
      return pid !== undefined && process.kill(pid, 'SIGKILL')
    } catch {
      return false
    }
  },

  async engine(scene) {
    const pid = await scene.app.read(() => process.pid)
    process.kill(pid, 'SIGKILL')
    await until(() => !isAlive(pid))
    scene.user.tellAll('engine killed')
    scene.app = await App.launch(scene.world)
    scene.client = socketClient(scene.world)
  },

  async disk({ world, client, user }) {
    const makeRoom = await fillDisk(world.path('ballast'), client)
    for (let round = 0; round < 2; round++) await user.act(client)
    makeRoom()
    user.tellAll('disk filled')
  },

  async client({ world, client, user }) {
    const { sessions } = await listAll(client)
    const stalled = connect(readEndpoint(world.data) ?? '')
      .pause()
      .on('error', () => undefined)
    const calls = [
      { method: 'events.subscribe' },
      ...sessions.map(({ id, mode }) => ({ method: `${mode}.open`, params: { id } })),
      ...Array.from({ length: 2000 }, () => ({ method: 'sessions.list' })),
    ]
    stalled.write(calls.map((call, id) => `${JSON.stringify({ id, ...call })}\n`).join(''))
    await user.act(client)
    stalled.destroy()
  },
}
