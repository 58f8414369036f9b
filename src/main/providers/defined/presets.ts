import type { AgentDefinition } from '@shared/settings'

const MODEL = ['--model', '{model}']

/** Other popular CLIs, as data. None of these is tested as the other agents are. */
export const PRESETS: AgentDefinition[] = [
  {
    id: 'cursor',
    name: 'Cursor CLI',
    command: 'cursor-agent',
    prompt: ['{prompt}'],
    model: MODEL,
    resume: ['resume'],
    acp: ['acp'],
  },
  {
    id: 'amp',
    name: 'Amp',
    command: 'amp',
    install: 'npm install -g @ampcode/cli',
    resume: ['threads', 'continue', '--last'],
  },
  {
    id: 'aider',
    name: 'Aider',
    command: 'aider',
    install: 'pipx install aider-chat',
    model: MODEL,
    resume: ['--restore-chat-history'],
  },
  {
    id: 'goose',
    name: 'Goose',
    command: 'goose',
    // Without a name, it resumes the newest session of any folder.
    start: ['session', '--name', '{conversation}'],
    prompt: ['run', '--name', '{conversation}', '--interactive', '--text', '{prompt}'],
    resume: ['session', '--resume', '--name', '{conversation}'],
    acp: ['acp'],
  },
  {
    id: 'droid',
    name: 'Droid',
    command: 'droid',
    install: 'npm install -g droid',
    prompt: ['{prompt}'],
    resume: ['--resume', '--last'],
    acp: ['exec', '--output-format', 'acp'],
  },
]
