import type { Meter } from './meter'
import { linuxMeter } from './meter-linux'
import { macosMeter } from './meter-macos'
import { windowsMeter } from './windows/meter'
import type { RunTool } from './system'

export function createMeter(platform: NodeJS.Platform, runTool: RunTool): Meter {
  if (platform === 'win32') return windowsMeter()
  return platform === 'darwin' ? macosMeter(runTool) : linuxMeter()
}
