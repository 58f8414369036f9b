import { InvalidArgumentError, Option } from 'commander'
import type { Command } from 'commander'
import { MusterError } from '@shared/errors'
import { hasEngine } from '../api/rpc/line-client'
import { dataFolder } from '../store/home'
import { secondsUpTo } from './arguments'
import { withEngine } from './engine-client'
import { CliError } from './exit'
import { print } from './output'
import { invitation } from './pairing'
import { canHostEngine, handOverToElectron } from './runtime'
import { flagsOf } from './serve-options'
import type { ServeOptions } from './serve-options'

const DEFAULT_SHUTDOWN_SECONDS = 45
const LONGEST_SECONDS = 3600

function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) < 65_536) return Number(text)
  throw new InvalidArgumentError('Give a port from 1 to 65535, or 0 for any that is free.')
}

async function detach(options: ServeOptions): Promise<void> {
  const home = dataFolder(process.env, process.platform)
  const flags = [
    '--background',
    'background',
    ...(options.resume === false ? ['--no-resume'] : []),
    ...flagsOf(options),
  ]
  const { startInBackground } = await import('./background')
  const started = (await hasEngine(home)) ? undefined : await startInBackground(home, flags)
  await withEngine(async (client) => {
    const { pid } = await client.call('initialize', {})
    if (pid !== started && options.web && (await client.call('web.status', {})).origins.length === 0)
      throw new MusterError(
        'conflict',
        `An engine (pid ${pid}) already runs without --web. Switch on the setting "web".`,
      )
    console.error(
      `muster: An engine (pid ${pid}) ${pid === started ? 'runs in the background' : 'is already running'}.`,
    )
    if (options.web) console.log(await invitation(client, process.stdout.isTTY))
  })
}

export function addEngineCommands(program: Command, scripts: string): void {
  program
    .command('serve')
    .description('run an engine without a window, on the local socket')
    .option('--stdio', 'also serve one client on stdin and stdout, and end with it')
    .addOption(
      new Option('--detach', 'run it in the background, until "muster stop --all"').conflicts('stdio'),
    )
    .option('--web', 'also serve browsers, on loopback, and print a pairing link')
    .option('--port <number>', 'the port for --web (default: the setting "webPort")', parsePort)
    .option('--resume', 'resume what was running when the last engine ended (default with --detach or --web)')
    .option('--no-resume', 'leave those sessions as they are')
    .option('--heartbeat <seconds>', 'how often clients are pinged; 0 is off', secondsUpTo(LONGEST_SECONDS))
    .option(
      '--shutdown-timeout <seconds>',
      'how long a shutdown may take',
      secondsUpTo(LONGEST_SECONDS, Number.MIN_VALUE),
      DEFAULT_SHUTDOWN_SECONDS,
    )
    .addOption(new Option('--background <mode>').choices(['background', 'on-demand']).hideHelp())
    .action(async (options: ServeOptions) => {
      if (options.port !== undefined && !options.web) throw new CliError('usage', '--port needs --web.')
      if (options.detach) return detach(options)
      if (!canHostEngine()) return handOverToElectron()
      // Loaded late: the engine needs a newer Node than this file does.
      await (await import('./serve')).serve(scripts, options)
    })

  program
    .command('connect')
    .description('join stdin and stdout to the engine, and start one in the background if there is none')
    .option('--multiplex', 'carry several clients and forwarded ports, as a host does')
    .action(async ({ multiplex = false }) => (await import('./connect')).connectStdio(multiplex === true))

  program
    .command('pair')
    .description('print a one-time link that pairs a browser or a phone')
    .option('--origin <url>', 'one of the setting "webOrigins" (default: the first)')
    .option('--list', 'list the paired devices instead')
    .option('--revoke <id>', 'shut a paired device out instead')
    .option('--json', 'print JSON')
    .action(
      ({ origin, list, revoke, json }: { origin?: string; list?: true; revoke?: string; json?: true }) =>
        withEngine(async (client) => {
          if (revoke) await client.call('web.revoke', { id: revoke })
          if (!list && !revoke)
            return console.log(
              json
                ? JSON.stringify(await client.call('web.pair', { origin }))
                : await invitation(client, process.stdout.isTTY, origin),
            )
          const { devices } = await client.call('web.status', {})
          const lines = devices.map(
            ({ id, name, seenAt }) => `${id}  ${name}, seen ${new Date(seenAt).toLocaleString()}`,
          )
          print({ json }, { devices }, lines.join('\n') || 'No device is paired.')
        }),
    )
}
