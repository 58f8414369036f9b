import { expect } from 'vitest'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { OLD_AGENTS, OTHER_AGENTS } from '../support/real-agents'
import { testTerminalControls, testTerminalRequests } from '../support/real-requests'

testTerminalRequests(
  [...OTHER_AGENTS, ...OLD_AGENTS].filter(({ provider }) => provider === 'opencode' || provider === 'claude'),
)
testTerminalControls(OTHER_AGENTS)

test.for(OTHER_AGENTS.filter(({ provider }) => provider === 'opencode'))(
  '$label’s question is answered from outside its pane',
  async (agent, { world, model }) => {
    const cwd = world.repository()
    agent.install(world, model, [cwd])
    const options = ['Red', 'Blue'].map((label) => ({ label, description: 'A colour' }))
    model.scripts.set('Choose', () => ({
      text: 'Asking.',
      call: {
        name: 'question',
        input: { questions: [{ question: 'Which colour?', header: 'Colour', options }] },
      },
    }))
    const engine = await TestEngine.start(world)
    const id = await engine.session({ provider: 'opencode', cwd, prompt: 'Choose' })
    const question = await engine.request(id)
    expect(question).toMatchObject({ kind: 'question', title: 'Which colour?' })
    await engine.call('requests.answer', { id: question.id, option: '2' })
    await engine.sees(id, 'Tool finished.')
    expect(model.turns.at(-1)?.body.messages.at(-1).content).toContain('Blue')
    await engine.stop()
  },
)
