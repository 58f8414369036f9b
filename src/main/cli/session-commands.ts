import type { Command } from 'commander'
import type { EngineClient } from '@shared/client'
import type { State, Task } from '@shared/model'
import { parseCount, parseStates, promptFrom } from './arguments'
import { takeConsole } from '../processes/windows/console'
import { attach } from './attach'
import { withEngine } from './engine-client'
import { CliError, EXIT } from './exit'
import { describeState } from './listing'
import { findSession, listEverything, lookUp, notStarted } from './lookup'
import { SESSION_HELP, addJsonCommand, timeoutOption, waitOption } from './options'
import type { Waiting } from './options'
import { reportOutcomes, waitForOutcome, waitForOutcomes } from './outcome'
import { failWith, hasStyles, print, printJson, warn } from './output'
import type { Output } from './output'
import { resumeAll, resumeNamed } from './resume'
import { formatHits, searchAll } from './search'
import { timeLimit, waitForTask } from './wait'
import { AT_REST, waitAndReport } from './wait-report'

async function send(client: EngineClient, name: string, text: string, options: Waiting): Promise<void> {
  const { id } = await findSession(client, name)
  const sent = await client.call('sessions.prompt', { id, text })
  const isInDoubt = sent.delivery === 'unconfirmed'
  const waited =
    options.wait && !isInDoubt
      ? await waitAndReport(client, id, AT_REST, timeLimit(options.timeout))
      : undefined
  const kept = waited?.session.queue?.find((prompt) => prompt.id === sent.promptId)
  if (isInDoubt || kept?.status === 'unconfirmed')
    failWith('notReached', 'The prompt was sent, but the agent was not seen to start on it.')
  else if (kept && waited?.session.state === 'idle' && waited.result !== 'timeout') {
    process.exitCode ??= EXIT.notReached
    warn('The prompt was not sent, because the queue is paused. "muster resume" sends it.')
  }
  print(options, { ...sent, ...waited }, waited ? describeState(waited.session) : sent.delivery)
}

const hasAgent = ({ sessionId }: Task): boolean => sessionId !== undefined
const isStillStarting = ({ sessionId, stage }: Task): boolean => !sessionId && stage === 'working'

async function wait(
  client: EngineClient,
  name: string,
  options: Waiting & { state?: State[] },
): Promise<void> {
  const limit = timeLimit(options.timeout)
  const listing = await listEverything(client)
  const found = lookUp(listing, name)
  const own =
    'task' in found ? found.task : listing.tasks.find(({ sessionId }) => sessionId === found.session.id)
  if (own && !options.state && (own.finish ?? own.pullLoop ?? (own.revertOf && !own.sessionId))) {
    const task = await waitForOutcome(client, own, limit)
    return print(options, { task }, task.stage)
  }
  if (own?.when) {
    const [outcome] = await waitForOutcomes(client, [own], limit, hasAgent)
    if (!hasAgent(outcome.task)) {
      reportOutcomes([outcome])
      return print(options, { task: outcome.task }, outcome.task.stage)
    }
  } else if ('task' in found && isStillStarting(found.task)) {
    const task = await waitForTask(client, found.task, (latest) => !isStillStarting(latest), limit)
    if (isStillStarting(task)) throw new CliError('timeout', `Timed out. ${task.reason}`, { task })
  }
  const id = 'session' in found ? found.session.id : (await findSession(client, found.task.id)).id
  const waited = await waitAndReport(client, id, options.state ?? AT_REST, limit)
  print(options, waited, describeState(waited.session))
}

async function stopEverything(client: EngineClient, options: Output): Promise<void> {
  const { stop } = await client.call('engine.stopEverything', {})
  const { mode } = await client.call('engine.status', {})
  if (stop === 'unverified') process.exitCode = EXIT.failed
  print(options, { stop }, stop)
  if (mode === 'app' || mode === 'foreground') return
  client.notify('engine.stop', { when: 'now' })
  await new Promise<void>((resolve) => client.closed.on(resolve))
}

export function addSessionCommands(program: Command): void {
  addJsonCommand(program, 'send', 'give an agent a prompt: now if it is free, or else as soon as it is')
    .argument('<session>', SESSION_HELP)
    .argument('<prompt...>', 'the text; - reads standard input')
    .addOption(waitOption())
    .addOption(timeoutOption())
    .action(async (name: string, words: string[], options: Waiting) => {
      const text = await promptFrom(words)
      await withEngine((client) => send(client, name, text, options))
    })

  addJsonCommand(
    program,
    'wait',
    'wait for a session to reach a state, or for a queued task’s outcome, and print it',
  )
    .argument('<session>', SESSION_HELP)
    .option(
      '--state <states>',
      'idle, waiting, busy, exited, …, with commas between (default: idle,waiting)',
      parseStates,
    )
    .addOption(timeoutOption())
    .action((name: string, options: Waiting) => withEngine((client) => wait(client, name, options)))

  addJsonCommand(program, 'resume', 'make a failed or cut-off agent carry on, or start a stopped one again')
    .argument('[session]', SESSION_HELP)
    .option('--all', 'all that failed, was cut off or is paused')
    .action((name: string | undefined, options: Output & { all?: boolean }) => {
      if ((name === undefined) !== Boolean(options.all))
        throw new CliError('usage', 'Name a session, or give --all.')
      return withEngine((client) =>
        name === undefined ? resumeAll(client, options) : resumeNamed(client, name, options),
      )
    })

  addJsonCommand(program, 'read', 'print a session’s screen as text')
    .argument('<session>', SESSION_HELP)
    .option('-n, --scrollback <lines>', 'also this many earlier lines', parseCount)
    .action((name: string, options: Output & { scrollback?: number }) =>
      withEngine(async (client) => {
        const { id } = await findSession(client, name)
        const screen = await client.call('terminal.read', { id, scrollback: options.scrollback })
        print(options, screen, screen.text)
      }),
    )

  addJsonCommand(program, 'search', 'search every stored conversation of every agent')
    .argument('<words...>', 'all must be in one message; put a phrase in double quotes')
    .option('--limit <hits>', 'how many at most (default: 50)', parseCount)
    .action((words: string[], options: Output & { limit?: number }) =>
      withEngine(async (client) => {
        const { hits, problem } = await searchAll(client, words.join(' '), options.limit)
        if (problem) warn(problem)
        if (hits.length === 0) process.exitCode = EXIT.notFound
        if (options.json) printJson({ hits })
        else console.log(formatHits(hits, hasStyles()) || 'Nothing matches.')
      }),
    )

  program
    .command('attach')
    .description('use a session in this terminal; Ctrl-] detaches and leaves it running')
    .argument('<session>', SESSION_HELP)
    .action((name: string) =>
      withEngine(async (client) => {
        const { id } = await findSession(client, name)
        takeConsole()
        if (!process.stdin.isTTY || !process.stdout.isTTY)
          throw new CliError(
            'usage',
            'Attaching needs a terminal. In a script, use "muster send" and "muster read".',
          )
        if (id === process.env.MUSTER_SESSION_ID)
          throw new CliError('usage', 'This terminal is that session.')
        const how = await attach(client, id)
        console.error(how === 'detached' ? 'Detached. The session goes on.' : 'The session has exited.')
      }),
    )

  addJsonCommand(program, 'stop', 'stop a session, or all of a task’s, with everything that they started')
    .argument('[session]', SESSION_HELP)
    .option('--all', 'stop everything, and end an engine that runs in the background')
    .action((name: string | undefined, options: Output & { all?: boolean }) =>
      withEngine(async (client) => {
        if ((name === undefined) !== Boolean(options.all))
          throw new CliError('usage', 'Name a session, or give --all.')
        if (name === undefined) return stopEverything(client, options)
        const listing = await listEverything(client)
        const found = lookUp(listing, name)
        if ('task' in found && found.task.stage === 'backlog')
          throw notStarted(found.task, '--hold keeps it from starting')
        const sessions =
          'session' in found
            ? [found.session]
            : listing.sessions.filter(({ taskId }) => taskId === found.task.id)
        const stopped = await Promise.all(sessions.map(({ id }) => client.call('sessions.stop', { id })))
        const stop =
          (['unverified', 'forced'] as const).find((worst) => stopped.some((one) => one.stop === worst)) ??
          'clean'
        if (stop === 'unverified') process.exitCode = EXIT.failed
        print(options, { stop, sessions: stopped.map(({ session }) => session) }, stop)
      }),
    )
}
