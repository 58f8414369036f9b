import type { AuthMethod } from '@agentclientprotocol/sdk'
import type { Ask } from '../asking'

/** The protocol has a `type` for a method that needs a terminal. Some agents say so in `_meta`. */
const needsTerminal = (method: AuthMethod): boolean =>
  'type' in method || method._meta?.type === 'terminal' || method._meta?.['terminal-auth'] !== undefined

export const canSignInHere = (methods: AuthMethod[]): boolean => !methods.every(needsTerminal)

export function signInRemedy(methods: AuthMethod[]): string {
  const ways = methods.map(({ name, description }) => `${(description || name).replace(/\.$/, '')}.`)
  return [
    'The agent is not signed in.',
    ...(canSignInHere(methods) ? ['Send a message to choose how to sign in.'] : ways),
    'You can also sign in from its own interface, in terminal mode.',
  ].join(' ')
}

/** A method may open a browser or change the agent's settings, so it is always the user's choice. */
export async function chooseSignIn(methods: AuthMethod[], ask: Ask): Promise<string | undefined> {
  const offered = methods
    .filter((method) => !needsTerminal(method))
    .map(({ id, name, description }, index) => ({
      methodId: id,
      option: {
        id: String(index + 1),
        label: name,
        description: description || undefined,
        effect: 'answer' as const,
      },
    }))
  const answer = await ask({
    kind: 'question',
    title: 'How do you want to sign in?',
    options: [...offered.map(({ option }) => option), { id: 'skip', label: 'Not now', effect: 'deny' }],
  })
  return offered.find(({ option }) => option.id === answer?.option.id)?.methodId
}
