import type { Command } from 'commander'
import type { EngineClient } from '@shared/client'
import { version } from '../../../package.json'
import { promptFrom } from './arguments'
import { withEngine } from './engine-client'
import { CliError } from './exit'
import { SHORT_ID, listEverything, lookUp } from './lookup'
import type { Listing } from './lookup'
import { SESSION_HELP, addJsonCommand } from './options'
import { print } from './output'
import type { Output } from './output'
import { formatRequest, listRequests, optionNamed, requestNamed } from './requests'

function sessionIdsOf(listing: Listing, name: string): string[] {
  const found = lookUp(listing, name)
  if ('session' in found) return [found.session.id]
  return listing.sessions.filter(({ taskId }) => taskId === found.task.id).map(({ id }) => id)
}

async function list(client: EngineClient, name: string | undefined, options: Output): Promise<void> {
  const [all, listing] = await Promise.all([listRequests(client), listEverything(client)])
  const askers = name === undefined ? undefined : sessionIdsOf(listing, name)
  // An agent that waits for a failed set-up has asked nothing. `muster ls` shows that need.
  const held = listing.tasks.flatMap(({ need, sessionId }) => (need === 'failed-setup' ? sessionId : []))
  const requests = all
    .filter(({ kind, sessionId }) => kind !== 'attention' || !held.includes(sessionId))
    .filter(({ sessionId }) => askers?.includes(sessionId) ?? true)
  const text = requests.map((request) => formatRequest(request, listing)).join('\n\n')
  print(options, { requests }, text || 'No request is open.')
}

async function answer(
  client: EngineClient,
  name: string,
  choices: string[],
  options: Output & { text?: string },
): Promise<void> {
  const request = requestNamed(await listRequests(client), name)
  if (request.options.length === 0)
    throw new CliError(
      'failed',
      `This agent can be answered only in its terminal: muster attach ${request.sessionId.slice(0, SHORT_ID)}`,
    )
  const chosen = choices.map((choice) => optionNamed(request, choice))
  const [option = '', ...more] = chosen.map(({ id }) => id)
  if (options.text !== undefined && !chosen.some(({ text }) => text))
    throw new CliError('usage', 'That option takes no text.')
  // The answer log shows this name.
  await client.call('initialize', { client: { name: 'Command line', version } })
  await client.call('requests.answer', { id: request.id, option, more, text: options.text })
  print(options, { request, chosen }, chosen.map(({ label }) => label).join(', '))
}

export function addRequestCommands(program: Command): void {
  addJsonCommand(program, 'requests', 'list the approvals and questions that agents wait on, oldest first')
    .argument('[session]', SESSION_HELP)
    .action((name: string | undefined, options: Output) =>
      withEngine((client) => list(client, name, options)),
    )

  addJsonCommand(program, 'answer', 'answer a request')
    .argument('<request>', 'the start of its id, from "muster requests"')
    .argument('<option...>', 'an option’s id or label, or allow or deny')
    .option('--text <text>', 'a typed answer, or the reason for a denial; - reads standard input')
    .action(async (name: string, choices: string[], options: Output & { text?: string }) => {
      const text = options.text === undefined ? undefined : await promptFrom([options.text])
      await withEngine((client) => answer(client, name, choices, { ...options, text }))
    })
}
