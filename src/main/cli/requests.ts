import { allPages } from '@shared/client'
import type { EngineClient } from '@shared/client'
import type { AgentRequest, RequestOption } from '@shared/requests'
import { oneLine } from '@shared/text'
import { CliError } from './exit'
import { SHORT_ID, hasIdStartingWith, only } from './lookup'
import type { Listing } from './lookup'
import { indented } from './output'

const LINE_LENGTH = 200
const TEXT_HINTS = { required: ' (needs --text)', optional: ' (takes --text)' }

export const listRequests = async (client: EngineClient): Promise<AgentRequest[]> =>
  (await allPages((cursor) => client.call('requests.list', { cursor }))).flatMap(({ requests }) => requests)

/** By its own id only. A task's name could come to mean a later request, which the user has not read. */
export function requestNamed(requests: AgentRequest[], name: string): AgentRequest {
  const request = only(
    requests.filter((one) => hasIdStartingWith(one, name)),
    name,
  )
  if (request) return request
  throw new CliError('notFound', `There is no open request "${name}". "muster requests" lists them.`)
}

/** By id or label. `allow` and `deny` also do where only one option has that effect, so neither means "always" by chance. */
export function optionNamed({ options }: AgentRequest, name: string): RequestOption {
  const wanted = name.toLowerCase()
  const matches = [
    options.filter(({ id }) => id === name),
    options.filter(({ label }) => label.toLowerCase() === wanted),
    options.filter(({ effect }) => effect === wanted),
  ].find((found) => found.length > 0)
  if (matches?.[0] && matches.length === 1) return matches[0]
  const choices = (matches ?? options).map(({ id, label }) => `${id} (${label})`).join(', ')
  throw new CliError(
    'usage',
    `${matches ? `"${name}" could mean several` : `There is no option "${name}"`}. Choose from ${choices}.`,
  )
}

function optionLines({ sessionId, options, isMultiple }: AgentRequest): string[] {
  if (options.length === 0)
    return [`Answer it in its terminal: muster attach ${sessionId.slice(0, SHORT_ID)}`]
  const width = Math.max(...options.map(({ id }) => id.length))
  return [
    isMultiple ? 'Options, one or more:' : 'Options:',
    ...options.map(({ id, label, description, text }) => {
      const meaning = oneLine([label, description].filter(Boolean).join(': '), LINE_LENGTH)
      return indented(`${id.padEnd(width)}  ${meaning}${text ? TEXT_HINTS[text] : ''}`)
    }),
  ]
}

/** All that an answer would agree to, uncut. */
export function formatRequest(request: AgentRequest, { tasks, sessions }: Listing): string {
  const { id, kind, title, text, command, input, diffs = [], isCut } = request
  const session = sessions.find((one) => one.id === request.sessionId)
  const task = tasks.find((one) => one.id === session?.taskId)
  const asker = [task?.title, session?.guest?.name ?? session?.name].filter(Boolean).join(' · ')
  const asked = [
    title,
    text,
    command && `$ ${command}`,
    input,
    ...diffs.flatMap(({ path, patch }) => [path, patch]),
  ]
  return [
    `${id.slice(0, SHORT_ID)}  ${kind}  ${oneLine(asker, LINE_LENGTH)}`,
    // The bar keeps the agent's lines from posing as options, or as another request.
    ...asked.flatMap((part) => part?.split('\n') ?? []).map((line) => `  | ${line}`),
    ...[...(isCut ? ['It is too large to be shown whole.'] : []), ...optionLines(request)].map(indented),
  ].join('\n')
}
