import { Option } from 'commander'
import type { Command } from 'commander'
import type { EngineClient } from '@shared/client'
import type { Params } from '@shared/contract'
import { partsOfWarning } from '@shared/errors'
import type { Task } from '@shared/model'
import { scopeSchema, strategySchema } from '@shared/review'
import { oneLine } from '@shared/text'
import { promptFrom } from './arguments'
import { budgetTimeOption, budgetTokensOption } from './budget-options'
import { printDiff } from './diff'
import type { DiffOptions } from './diff'
import { refuseOlderEngine, withEngine } from './engine-client'
import { CliError } from './exit'
import { mentionHosts, permissionsOption } from './sandbox-command'
import { mentionInit } from './init'
import { currentPart, formatListing } from './listing'
import { SHORT_ID, findTask, listEverything } from './lookup'
import { newTask } from './new-task'
import type { NewTaskOptions } from './new-task'
import {
  TASK_HELP,
  addJsonCommand,
  afterOption,
  finishOption,
  fixRoundsOption,
  refuseIdleFixRounds,
  timeoutOption,
  waitOption,
} from './options'
import type { Waiting } from './options'
import { waitForOutcome } from './outcome'
import { failWith, print, warn, withOutput } from './output'
import type { Output } from './output'
import { queueList, queueTask } from './queueing'
import type { QueueOptions } from './queueing'
import { archiveTask, deleteTask } from './removal'
import type { ArchiveOptions, DeleteOptions } from './removal'
import { timeLimit } from './wait'
import { AT_REST, waitAndReport } from './wait-report'

const WARNING_LENGTH = 500

function showWarnings({ warnings }: Task): void {
  for (const { sentence, output } of warnings.map(partsOfWarning))
    warn(withOutput(oneLine(sentence, WARNING_LENGTH), output))
}

async function start(client: EngineClient, options: NewTaskOptions & Waiting): Promise<void> {
  const limit = timeLimit(options.timeout)
  const { task, session } = await newTask(client, options, limit)
  showWarnings(task)
  if (task.isSandboxed) await mentionHosts(client, task.projectId)
  if (task.setup?.state === 'untrusted')
    warn('The set-up in muster.json was not run, because it is not trusted. Read it, then pass --trust.')
  // The task has started, so a hint that fails is no failure.
  if (!task.setup) await mentionInit(client, task).catch(() => undefined)
  if (options.wait && options.finish)
    return print(options, { task: await waitForOutcome(client, task, limit), session }, session.id)
  const waited = options.wait ? await waitAndReport(client, session.id, AT_REST, limit) : undefined
  print(options, { task, session, ...waited }, session.id)
}

async function makeTasks(words: string[], options: QueueOptions): Promise<void> {
  const { from, queue, hold, after, dryRun } = options
  refuseIdleFixRounds(options)
  if (from !== undefined && words.length > 0)
    throw new CliError('usage', 'Give a prompt or --from, not both.')
  if (from !== undefined) return queueList(from, options)
  if (dryRun) throw new CliError('usage', '--dry-run needs --from.')
  const prompt = (await promptFrom(words)).trim() || undefined
  const make = queue || hold || after ? queueTask : start
  await withEngine((client) => make(client, { ...options, prompt }))
}

async function land(
  client: EngineClient,
  name: string,
  options: Output & Omit<Params<'tasks.land'>, 'id'>,
): Promise<void> {
  const { strategy, message, fixRounds, push, remote } = options
  // It would land, and leave out the push.
  if (push || remote) await refuseOlderEngine(client)
  const { id, title, base } = await findTask(client, name)
  const result = await client.call('tasks.land', { id, strategy, message, fixRounds, push, remote })
  const { landed, reason, output, commit, note } = result
  if (note) warn(note)
  if (!landed) failWith('notLanded', withOutput(`"${title}" did not land. ${reason}`, output))
  const where = commit ? ` as ${commit.slice(0, SHORT_ID)}` : ''
  print(options, result, landed ? `landed on ${base}${where}` : 'not landed')
}

async function restore(client: EngineClient, name: string, options: Output): Promise<void> {
  const { task } = await client.call('tasks.restore', { id: (await findTask(client, name, 'archived')).id })
  showWarnings(task)
  print(options, { task }, task.path || 'back in the backlog')
}

export function addTaskCommands(program: Command): void {
  const onTask = (name: string, description: string): Command =>
    addJsonCommand(program, name, description).argument('<task>', TASK_HELP)
  const dryRun = (): Option =>
    new Option('--dry-run', 'only list what would be lost, with a token for --confirm')
  const confirm = (): Option => new Option('--confirm <token>', 'lose the list that this token stands for')

  addJsonCommand(
    program,
    'new',
    'start a task in a worktree of its own, and print its session’s id; or queue tasks, and print theirs',
  )
    .argument('[prompt...]', 'what the agent should do; - reads standard input')
    .option('-p, --project <folder>', 'a project’s folder or name (default: the current folder)')
    .option(
      '-a, --agent <id>',
      'claude, codex, opencode, gemini, pi, zot, shell, … (default: the first installed)',
    )
    .option('--profile <name>', 'a launch profile from the settings')
    .option('-m, --model <model>', 'the model')
    .option('-t, --title <title>', 'the task’s title (default: from the prompt)')
    .addOption(permissionsOption())
    .option('--chat', 'run the agent in chat mode')
    .option('--base <ref>', 'what to branch from')
    .option('--in-place', 'work in the project’s own folder')
    .option('--trust', 'trust the project, and the commands in its muster.json')
    .addOption(new Option('--queue', 'start it when there is a free slot').conflicts('hold'))
    .addOption(new Option('--hold', 'keep it in the backlog until you release it').conflicts('wait'))
    .addOption(afterOption('queue it to start once this task has landed; repeat it for several'))
    .addOption(finishOption())
    .addOption(fixRoundsOption())
    .addOption(budgetTokensOption('each task'))
    .addOption(budgetTimeOption('each task'))
    .addOption(
      new Option(
        '--from <file>',
        'queue a task for each item of a Markdown list, nested ones after their parent; - reads standard input',
      ).conflicts(['title', 'inPlace']),
    )
    .option('--dry-run', 'with --from, only show the plan')
    .option('-y, --yes', 'with --from, do not ask')
    .addOption(waitOption())
    .addOption(timeoutOption())
    .action(makeTasks)

  addJsonCommand(program, 'ls', 'list tasks and their sessions, those that need you first')
    .option('--all', 'include archived tasks and finished set-ups')
    .action((options: Output & { all?: boolean }) =>
      withEngine(async (client) => {
        const everything = await listEverything(client)
        const listing = options.all ? everything : currentPart(everything)
        print(options, listing, formatListing(listing))
      }),
    )

  onTask('diff', 'print what a task has changed, committed or not')
    .option('--stat', 'only list the files')
    .addOption(new Option('--landed', 'what its last landing added to the base').conflicts('scope'))
    .addOption(new Option('--commit <commit>', 'what the landing with this commit added').conflicts('scope'))
    .addOption(
      new Option('--scope <scope>', 'what to compare with (default: task)').choices(scopeSchema.options),
    )
    .action((name: string, options: DiffOptions) =>
      withEngine(async (client) => printDiff(client, await findTask(client, name), options)),
    )

  onTask('land', 'bring a task’s changes into its base, through the project’s check')
    .addOption(
      new Option('--strategy <strategy>', 'default: the setting "landStrategy"').choices(
        strategySchema.options,
      ),
    )
    .option('-m, --message <text>', 'the commit message')
    .addOption(fixRoundsOption())
    .option('--push', 'push the base too, and land only if the remote takes it')
    .option('--remote <name>', 'push there (default: where "git push" would send the base)')
    .action((name: string, options: Output) => withEngine((client) => land(client, name, options)))

  onTask('archive', 'stop a task and remove its worktree, keeping what "restore" needs')
    .addOption(new Option('--keep-all', 'keep large ignored files too, without asking').conflicts('confirm'))
    .addOption(dryRun())
    .addOption(confirm())
    .action((name: string, options: ArchiveOptions) =>
      withEngine(async (client) => archiveTask(client, await findTask(client, name), options)),
    )

  onTask('restore', 'bring back an archived task, and print its folder').action(
    (name: string, options: Output) => withEngine((client) => restore(client, name, options)),
  )

  onTask('rm', 'delete a task and its worktree; it asks before it loses anything')
    .option('--delete-branch', 'delete its branch too, even with commits of its own')
    .addOption(dryRun())
    .addOption(confirm())
    .addOption(new Option('--force', 'agree to any loss, unseen').conflicts('confirm'))
    .action((name: string, options: DeleteOptions) =>
      withEngine(async (client) => deleteTask(client, await findTask(client, name), options)),
    )
}
