import type { Command } from 'commander'
import type { EngineClient } from '@shared/client'
import type { State } from '@shared/model'
import { oneLine } from '@shared/text'
import { parseCount, parseStates, promptFrom, secondsUpTo } from './arguments'
import { attach } from './attach'
import { withEngine } from './engine-client'
import { CliError, EXIT } from './exit'
import { describeState, formatListing } from './listing'
import { findSession, listEverything, lookUp } from './lookup'
import { newTask } from './new-task'
import type { NewTaskOptions } from './new-task'
import { formatHits, searchAll } from './search'
import { waitForState } from './wait'
import type { Waited } from './wait'

const LONGEST_WAIT_SECONDS = 7 * 24 * 3600
/** Where an agent stops by itself. */
const AT_REST: State[] = ['idle', 'waiting']
const TARGET = 'the start of a session’s or task’s id, or a task’s title or branch'

interface Output {
  json?: boolean
}

interface Waiting extends Output {
  wait?: boolean
  timeout?: number
}

function print({ json }: Output, data: object, text: string): void {
  process.stdout.write(`${json ? JSON.stringify(data) : text}\n`)
}

async function wait(client: EngineClient, id: string, states: State[], seconds?: number): Promise<Waited> {
  const waited = await waitForState(client, id, states, seconds === undefined ? undefined : seconds * 1000)
  const { result, session } = waited
  if (result === 'reached') return waited
  process.exitCode = result === 'timeout' ? EXIT.timeout : EXIT.notReached
  const why = session.queue?.[0]?.waits ?? session.detail
  console.error(
    `muster: ${result === 'timeout' ? `Timed out; the session is ${session.state}` : 'The agent has ended'}.${why ? ` ${why}.` : ''}`,
  )
  return waited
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
  const command = (name: string, description: string): Command =>
    program.command(name).description(description).option('--json', 'print JSON')
  const timeout = [
    '--timeout <seconds>',
    'give up waiting after this long (90, 15m, 2h)',
    secondsUpTo(LONGEST_WAIT_SECONDS),
  ] as const
  const thenWait = ['--wait', 'then wait until the agent is idle or needs you'] as const

  command('new', 'start a task in a worktree of its own, and print its session’s id')
    .argument('[prompt...]', 'what the agent should do; - reads standard input')
    .option('-p, --project <folder>', 'a project’s folder or name (default: the current folder)')
    .option(
      '-a, --agent <id>',
      'claude, codex, opencode, gemini, pi, zot, shell, … (default: the first installed)',
    )
    .option('--profile <name>', 'a launch profile from the settings')
    .option('-m, --model <model>', 'the model')
    .option('-t, --title <title>', 'the task’s title (default: from the prompt)')
    .option('--chat', 'run the agent in chat mode')
    .option('--base <ref>', 'what to branch from')
    .option('--in-place', 'work in the project’s own folder')
    .option('--trust', 'trust the project, and the commands in its muster.json')
    .option(...thenWait)
    .option(...timeout)
    .action(async (words: string[], options: NewTaskOptions & Waiting) => {
      const prompt = (await promptFrom(words)).trim() || undefined
      await withEngine(async (client) => {
        const { task, session } = await newTask(client, { ...options, prompt })
        for (const warning of task.warnings) console.error(`muster: ${oneLine(warning, 500)}`)
        if (task.setup?.state === 'untrusted')
          console.error(
            'muster: The set-up in muster.json was not run, because it is not trusted. Read it, then pass --trust.',
          )
        const waited = options.wait ? await wait(client, session.id, AT_REST, options.timeout) : undefined
        print(options, { task, session, ...waited }, session.id)
      })
    })

  command('ls', 'list sessions, those that need you first')
    .option('--all', 'include archived tasks')
    .action((options: Output & { all?: boolean }) =>
      withEngine(async (client) => {
        const { projects, tasks, sessions } = await listEverything(client)
        const hidden = new Set(tasks.flatMap(({ id, archived }) => (archived && !options.all ? id : [])))
        const listing = {
          projects,
          tasks: tasks.filter(({ id }) => !hidden.has(id)),
          sessions: sessions.filter(({ taskId = '' }) => !hidden.has(taskId)),
        }
        print(options, listing, formatListing(listing))
      }),
    )

  command('send', 'give an agent a prompt: now if it is free, or else as soon as it is')
    .argument('<session>', TARGET)
    .argument('<prompt...>', 'the text; - reads standard input')
    .option(...thenWait)
    .option(...timeout)
    .action(async (name: string, words: string[], options: Waiting) => {
      const text = await promptFrom(words)
      await withEngine(async (client) => {
        const { id } = await findSession(client, name)
        const sent = await client.call('sessions.prompt', { id, text })
        const isInDoubt = sent.delivery === 'unconfirmed'
        const waited =
          options.wait && !isInDoubt ? await wait(client, id, AT_REST, options.timeout) : undefined
        const isKept = waited?.session.queue?.some(
          (kept) => kept.id === sent.promptId && kept.status === 'unconfirmed',
        )
        if (isInDoubt || isKept) {
          process.exitCode = EXIT.notReached
          console.error('muster: The prompt was sent, but the agent was not seen to start on it.')
        }
        print(options, { ...sent, ...waited }, waited ? describeState(waited.session) : sent.delivery)
      })
    })

  command('wait', 'wait for a session to reach a state, and print it')
    .argument('<session>', TARGET)
    .option(
      '--state <states>',
      'idle, waiting, busy, exited, …, with commas between (default: idle,waiting)',
      parseStates,
    )
    .option(...timeout)
    .action((name: string, options: Waiting & { state?: State[] }) =>
      withEngine(async (client) => {
        const { id } = await findSession(client, name)
        const waited = await wait(client, id, options.state ?? AT_REST, options.timeout)
        print(options, waited, describeState(waited.session))
      }),
    )

  command('read', 'print a session’s screen as text')
    .argument('<session>', TARGET)
    .option('-n, --scrollback <lines>', 'also this many earlier lines', parseCount)
    .action((name: string, options: Output & { scrollback?: number }) =>
      withEngine(async (client) => {
        const { id } = await findSession(client, name)
        const screen = await client.call('terminal.read', { id, scrollback: options.scrollback })
        print(options, screen, screen.text)
      }),
    )

  command('search', 'search every stored conversation of every agent')
    .argument('<words...>', 'all must be in one message; put a phrase in double quotes')
    .option('--limit <hits>', 'how many at most (default: 50)', parseCount)
    .action((words: string[], options: Output & { limit?: number }) =>
      withEngine(async (client) => {
        const { hits, problem } = await searchAll(client, words.join(' '), options.limit)
        if (problem) console.error(`muster: ${problem}`)
        if (hits.length === 0) process.exitCode = EXIT.notFound
        print(
          options,
          { hits },
          formatHits(hits, process.stdout.isTTY && !process.env.NO_COLOR) || 'Nothing matches.',
        )
      }),
    )

  program
    .command('attach')
    .description('use a session in this terminal; Ctrl-] detaches and leaves it running')
    .argument('<session>', TARGET)
    .action((name: string) =>
      withEngine(async (client) => {
        const { id } = await findSession(client, name)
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

  command('stop', 'stop a session, or all of a task’s, with everything that they started')
    .argument('[session]', TARGET)
    .option('--all', 'stop everything, and end an engine that runs in the background')
    .action((name: string | undefined, options: Output & { all?: boolean }) =>
      withEngine(async (client) => {
        if ((name === undefined) !== Boolean(options.all))
          throw new CliError('usage', 'Name a session, or give --all.')
        if (name === undefined) return stopEverything(client, options)
        const listing = await listEverything(client)
        const found = lookUp(listing, name)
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
