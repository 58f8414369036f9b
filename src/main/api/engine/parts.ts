import { realpathSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { messageOf } from '@shared/errors'
import { version } from '../../../../package.json'
import { createGit } from '../../git/git'
import type { Git } from '../../git/git'
import { hostSystem, runSystemTool } from '../../processes/host-system'
import { Processes } from '../../processes/processes'
import { Trees } from '../../processes/trees'
import { createMeter } from '../../processes/host-meter'
import { Catalogue } from '../../providers/catalogue'
import { PROVIDERS } from '../../providers/index'
import type { McpServer } from '../../providers/base-request'
import { Conversations } from '../../sessions/chat/conversations'
import { writeHookLauncher } from '../../sessions/hook-command'
import { HookServer } from '../../sessions/hook-server'
import { watchMemory } from '../../sessions/memory-watch'
import type { Step } from '../../sessions/preparation'
import { Requests } from '../../sessions/requests'
import { SessionProcesses } from '../../sessions/session-processes'
import type { ProcessServices } from '../../sessions/session-processes'
import { Sessions } from '../../sessions/sessions'
import { dataFolder } from '../../store/home'
import { SettingsStore } from '../../store/settings'
import { Store } from '../../store/store'
import { guarded } from '../../tasks/sandbox/guarded-git'
import { Sandboxes } from '../../tasks/sandbox/sandboxes'
import type { ProjectConfigs } from '../../tasks/setup/project-config'
import { beforeTurnStep } from '../../tasks/setup/before-turn'
import { Environments } from '../../tasks/setup/environment/environments'
import { Installs } from '../../tasks/setup/packages/installs'
import { StoredConversations } from '../../work/stored-conversations'
import { environmentOfTask } from '../../tasks/setup/task-environment'
import { Mirrors } from '../../terminals/mirrors'
import { refuseIfHeld } from '../../transcripts/single-writer'
import { FileWriter } from '../handlers/file-access'
import { AgentTokens } from '../rpc/agent-tokens'
import type { EngineOptions } from './options'
import { systemClock } from '../../work/clock'
import { Work } from '../../work/work'
import { assembleTasks } from './task-parts'
import type { TaskParts } from './task-parts'
import { assembleTranscripts } from './transcript-parts'
import type { TranscriptParts } from './transcript-parts'

export interface Parts extends TaskParts, TranscriptParts {
  storedConversations: StoredConversations
  work: Work
  git: Git
  tokens: AgentTokens
  /** Settles once what a killed engine left behind has been cleared away, and workflows go on. */
  recovered: Promise<void>
  version: string
  store: Store
  settings: SettingsStore
  trees: Trees
  mirrors: Mirrors
  hooks: HookServer
  catalogue: Catalogue
  processes: Processes
  sessions: Sessions
  requests: Requests
  conversations: Conversations
  sessionProcesses: SessionProcesses
  files: FileWriter
  stopWatchingMemory: () => void
}

/** Builds the engine's parts and hands each what it needs from the others. */
export function assemble(
  { home, settingsPath, scripts, startedFromTerminal, log }: EngineOptions,
  endpoint: () => Promise<string>,
): Parts {
  const store = new Store(join(home, 'muster.db'))
  store.lifetime.own(store.log.failed.on((error) => log(`Could not act on a change: ${messageOf(error)}`)))
  const settings = new SettingsStore(settingsPath ?? join(home, 'settings.json'))
  if (!settingsPath && settings.isDamaged)
    store.notices.add(
      `The settings file was damaged, and has been kept as ${settings.setAside()}. The defaults apply.`,
    )
  store.lifetime.own(settings.changed.on(() => store.log.record('settings', { type: 'settings.updated' })))

  const runFolder = join(home, 'run')
  const trees = new Trees({
    engineId: store.identity.engineId,
    system: hostSystem(),
    supervisorScript: join(scripts, 'supervisor.js'),
    ledgerPath: join(runFolder, 'trees.json'),
    spareList: () => settings.current.spare,
    log,
  })
  const swept = trees.sweepPreviousRun()
  const processes = new Processes(
    trees,
    PROVIDERS.flatMap(({ markers = [] }) => markers),
    startedFromTerminal,
  )

  const launcher = writeHookLauncher(runFolder, process.execPath, join(scripts, 'hook.js'))
  const scratchFolder = join(runFolder, 'launches')
  rmSync(scratchFolder, { recursive: true, force: true })

  const mirrors = new Mirrors(join(scripts, 'mirror-worker.js'), log)
  const hooks = new HookServer()
  const catalogue = new Catalogue(processes, () => settings.current, { ...launcher, scripts })
  const scrollback = (): number => settings.current.scrollback
  const requests = new Requests(store)
  const conversations = new Conversations(store, log)
  const environments = new Environments(store, processes)
  const ownGit = createGit(processes)
  const sandboxes = new Sandboxes({
    store,
    processes,
    scripts,
    git: ownGit,
    configs: (): ProjectConfigs => tasks.configs,
    settings: () => settings.current,
    home: realpathSync.native(home),
    ownPaths: async () => [
      dataFolder({ ...process.env, MUSTER_HOME: undefined }, process.platform),
      ...(settingsPath ? [settingsPath] : []),
      ...(await endpoint().then(
        (address) => [dirname(address)],
        () => [],
      )),
    ],
  })
  const tokens = new AgentTokens(store)
  const steps = (sessionId: string): Step[] =>
    [beforeTurnStep(tasks.tasks, tasks.configs, sessionId), work.turnCheckpoints.step(sessionId)].filter(
      (step) => step !== undefined,
    )
  // Some agents hand a server none of their own environment.
  const mcp = (sessionId: string): McpServer | undefined =>
    settings.current.delegation
      ? {
          command: process.execPath,
          args: [join(scripts, 'cli.js'), 'mcp'],
          env: { ELECTRON_RUN_AS_NODE: '1', MUSTER_HOME: home, MUSTER_AGENT_TOKEN: tokens.issue(sessionId) },
        }
      : undefined
  const stored = assembleTranscripts({ home, scripts, store, settings, processes, endpoint })
  const storageFolder = join(home, 'conversations')
  const sessions = new Sessions(
    store,
    {
      processes,
      catalogue,
      mirrors,
      hooks,
      requests,
      conversations,
      steps,
      folderEnvironment: (where) => environments.loaderFor(where),
      sandboxes,
      sleepAfterMinutes: () => settings.current.sleepAfterMinutes,
      toolsUsed: async ({ id: provider }, id, agentHome) =>
        stored.transcripts.library
          .call('toolsUsed', await stored.transcripts.wanted({ provider, id, home: agentHome }))
          .catch(() => undefined),
      refuseIfHeld: (...which) => refuseIfHeld(stored, ...which),
      mcp,
      scratchFolder,
      storageFolder,
      scrollback,
      version,
    },
    (taskId) => environmentOfTask(store, taskId),
    log,
  )

  const processServices: ProcessServices = {
    system: trees.system,
    meter: createMeter(process.platform, runSystemTool),
    spareList: () => settings.current.spare,
    liveTree: (id) => sessions.treeOf(id),
    ownedBy: (taskId) => trees.ownedBy(taskId),
  }
  const sessionProcesses = new SessionProcesses(store, processServices)
  const stopWatchingMemory = watchMemory(store, processServices, () => settings.current.memoryLimitMb)

  const git = guarded(ownGit, sandboxes)
  const tasks = assembleTasks(
    {
      store,
      git,
      processes,
      environments,
      sandboxes,
      installs: new Installs(processes, join(runFolder, 'installs'), log),
      sessions,
      sessionProcesses,
      log,
      scratchFolder,
      tasksFolder: join(home, 'tasks'),
      projectsFolder: join(home, 'projects'),
      demoFolder: join(home, 'demo'),
      settings: () => settings.current,
    },
    swept,
  )
  // As agents will spell it in their transcripts.
  const reviewsFolder = join(realpathSync.native(home), 'reviews')
  const launching = { catalogue, processes, scratchFolder, storageFolder, version }
  const work = new Work(tasks.tasks, {
    ...tasks,
    ...stored,
    clock: systemClock,
    catalogue,
    conversations,
    launching,
    reviewsFolder,
  })

  return {
    version,
    tokens,
    store,
    settings,
    trees,
    mirrors,
    hooks,
    catalogue,
    processes,
    sessions,
    requests,
    conversations,
    sessionProcesses,
    stopWatchingMemory,
    files: new FileWriter(),
    ...tasks,
    ...stored,
    git,
    work,
    recovered: tasks.filesSettled.then(() => work.start()),
    storedConversations: new StoredConversations(tasks.tasks, {
      ...tasks,
      ...stored,
      catalogue,
      setup: work.setup,
      reviewsFolder,
    }),
  }
}
