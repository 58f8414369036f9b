// Every test runs on every system, unless its file is listed here or it has one of these tags.
const { platform, env } = process

export const NEEDS = [
  {
    tag: 'linux',
    isMet: platform === 'linux',
    what: 'Linux (/proc, cgroups, mounts, setsid, flock or Debian’s packages)',
    files: [
      'e2e/full/*.test.ts',
      'e2e/engine/{background,cgroups,file-model,hosts,processes,supervision}.test.ts',
      'e2e/engine/{task-crashes,transports}.test.ts',
      'src/main/cli/runtime.test.ts',
    ],
  },
  {
    tag: 'posix',
    isMet: platform !== 'win32',
    what: 'a POSIX system (bash, signals, file modes, symbolic links or names that Windows forbids)',
    files: [
      'e2e/engine/agent-{endings,prompts,requests,transcripts}.test.ts',
      'e2e/engine/{agents,completions,direnv,environment,github,probes,prompts,pull-loop,repositories}.test.ts',
      'e2e/engine/{delegation,restore,state,stored-data,task-setup,terminals}.test.ts',
      'src/main/desktop/registration.test.ts',
      'src/main/processes/posix-systems.test.ts',
      'src/main/tasks/setup/environment/carry-over.test.ts',
    ],
  },
  {
    tag: 'no-wine',
    isMet: !env.MUSTER_TEST_WINE,
    what: 'more than Wine has (junctions, Codex, or the shell with which Git for Windows runs hooks and filters)',
    files: [],
  },
]
