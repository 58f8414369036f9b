import { McpServer } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { z } from 'zod'
import type { EngineClient } from '@shared/client'
import { messageOf } from '@shared/errors'
import type { Session } from '@shared/model'
import { withEngine } from './engine-client'
import { asPlanned, proposedTasks } from './proposal'
import { timeLimit, waitForState } from './wait'
import { troubleOf } from './wait-report'

/** Most clients give up on a tool after a minute. */
const DEFAULT_WAIT_SECONDS = 50
const LONGEST_REPLY = 30_000

const INSTRUCTIONS =
  'Muster runs coding agents, each on its own task in its own git worktree. Use these tools to hand independent work to other agents. ' +
  'A new task branches from your last commit, so commit what it needs first. Only the user can approve what those agents ask for.'

const summary = (session: Session): object => {
  const { id, name, state, outcome, detail, trouble, cwd } = session
  return {
    id,
    agent: name,
    state,
    outcome,
    detail,
    trouble: trouble?.kind,
    problem: troubleOf(session),
    folder: cwd,
  }
}

async function lastReply(client: EngineClient, id: string): Promise<string> {
  const { items } = await client.call('chat.history', { id })
  const turn = items.slice(items.findLastIndex(({ kind }) => kind === 'user') + 1)
  return turn
    .flatMap((item) => (item.kind === 'assistant' ? item.text : []))
    .join('\n\n')
    .slice(-LONGEST_REPLY)
}

function createServer(version: string, sessionId: string | undefined): McpServer {
  const server = new McpServer({ name: 'muster', version }, { instructions: INSTRUCTIONS })
  const id = z.string().describe('The id that create_task returned')
  const provider = z
    .string()
    .optional()
    .describe('claude, codex, opencode, gemini, pi or zot. By default, the same as you.')

  /** Each call has a connection of its own, so the server outlives a restart of the engine. */
  function tool<Shape extends z.ZodRawShape>(
    name: string,
    description: string,
    shape: Shape,
    run: (client: EngineClient, input: z.infer<z.ZodObject<Shape>>) => Promise<object | string>,
    isReadOnly = false,
  ): void {
    const inputSchema: z.ZodObject = z.object(shape)
    server.registerTool(
      name,
      { description, inputSchema, annotations: { readOnlyHint: isReadOnly } },
      async (input) => {
        try {
          const result = await withEngine(async (client) => {
            await client.call('initialize', {
              client: { name: 'muster mcp', version },
              role: 'agent',
              token: process.env.MUSTER_AGENT_TOKEN,
              sessionId,
              cwd: process.cwd(),
            })
            return run(client, input as z.infer<z.ZodObject<Shape>>)
          })
          return {
            content: [{ type: 'text', text: typeof result === 'string' ? result : JSON.stringify(result) }],
          }
        } catch (error) {
          return { content: [{ type: 'text', text: messageOf(error) }], isError: true }
        }
      },
    )
  }

  tool(
    'create_task',
    'Start another agent on a task, in a new worktree and branch of this project. Returns at once.',
    {
      prompt: z.string().describe('All that the agent needs to know. It does not see your conversation.'),
      title: z.string().optional(),
      provider,
      model: z.string().optional(),
    },
    async (client, request) => {
      const { task, session } = await client.call('agents.delegate', request)
      return { ...summary(session), title: task.title, branch: task.branch }
    },
  )
  tool(
    'propose_plan',
    'Propose tasks for the backlog of this project, some after others. Nothing starts: they are held for the user, who edits and releases them. Each then starts from the default branch, without your unlanded work.',
    { tasks: proposedTasks, provider },
    async (client, plan) => {
      const { tasks } = await client.call('agents.propose', { ...plan, tasks: asPlanned(plan.tasks) })
      return {
        note: 'These tasks are held for the user, who can edit and release them in Muster’s backlog. Tell the user so. You cannot start them or wait for them.',
        held: tasks.map(({ title, dependencies = [] }) => ({
          title,
          after: dependencies.map((one) => one.title),
        })),
      }
    },
  )
  tool(
    'list_tasks',
    'List the tasks that you started, with their state.',
    {},
    async (client) => (await client.call('agents.children', {})).sessions.map(summary),
    true,
  )
  tool(
    'send_prompt',
    'Give one of your tasks a further prompt. It is queued while the agent is busy.',
    { id, text: z.string() },
    async (client, prompt) => ({
      delivery: (await client.call('sessions.prompt', prompt)).delivery,
    }),
  )
  tool(
    'wait_for_task',
    'Wait until one of your tasks has finished its turn, and return its reply. If it times out, call it again. The state "waiting" means that it needs the user. A "problem" means that the turn failed or was cut off, so the work is not done.',
    { id, timeoutSeconds: z.number().min(0).max(3000).default(DEFAULT_WAIT_SECONDS) },
    async (client, wanted) => {
      const { session, result } = await waitForState(
        client,
        wanted.id,
        ['idle'],
        timeLimit(wanted.timeoutSeconds),
      )
      return {
        ...summary(session),
        ...(result === 'timeout' ? { timedOut: true } : { reply: await lastReply(client, session.id) }),
      }
    },
    true,
  )
  tool(
    'read_task',
    'Read the latest turn of one of your tasks: its prompt, tool calls and reply.',
    { id, earlierLines: z.int().min(0).max(2000).default(0) },
    async (client, wanted) =>
      (await client.call('terminal.read', { id: wanted.id, scrollback: wanted.earlierLines })).text.slice(
        -LONGEST_REPLY,
      ),
    true,
  )
  tool(
    'stop_task',
    'Stop the agent of one of your tasks. Its worktree and branch stay.',
    { id },
    async (client, wanted) => summary((await client.call('sessions.stop', wanted)).session),
  )
  return server
}

export function serveMcp(version: string, sessionId = process.env.MUSTER_SESSION_ID): void {
  serveStdio(() => createServer(version, sessionId))
  // A wait that is still open would otherwise outlive its agent.
  process.stdin.on('end', () => setTimeout(() => process.exit(0), 1000).unref())
}
