import type { AgentDefinition } from '@shared/settings'

const MODEL = ['--model', '{model}']

/** Other popular CLIs, as data. None of these has been run with Muster. */
export const PRESETS: AgentDefinition[] = [
  {
    id: 'copilot',
    name: 'Copilot CLI',
    command: 'copilot',
    install: 'npm install -g @github/copilot',
    prompt: ['--interactive', '{prompt}'],
    model: MODEL,
    resume: ['--continue'],
  },
  {
    id: 'cursor',
    name: 'Cursor CLI',
    command: 'cursor-agent',
    prompt: ['{prompt}'],
    model: MODEL,
    resume: ['resume'],
  },
  {
    id: 'amp',
    name: 'Amp',
    command: 'amp',
    install: 'npm install -g @sourcegraph/amp',
    resume: ['threads', 'continue'],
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
    start: ['session'],
    prompt: ['run', '--interactive', '--text', '{prompt}'],
    resume: ['session', '--resume'],
  },
  {
    id: 'qwen',
    name: 'Qwen Code',
    command: 'qwen',
    install: 'npm install -g @qwen-code/qwen-code',
    prompt: ['--prompt-interactive={prompt}'],
    model: MODEL,
    resume: ['--continue'],
  },
  { id: 'droid', name: 'Droid', command: 'droid', prompt: ['{prompt}'] },
]
