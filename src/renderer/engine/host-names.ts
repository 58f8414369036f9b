import { isBrowser } from '@/ui/desktop'
import { LOCAL } from './store'

/** Nothing for what is on the engine's own machine, which needs no label. */
export const remoteName = ({ host }: { host: string }): string | undefined =>
  host === LOCAL ? undefined : host

export const machineName = (host: string): string =>
  host !== LOCAL ? host : isBrowser ? 'the main machine' : 'this machine'

/** Whether a host's files are on the machine that shows this page. */
export const isHere = (host: string): boolean => host === LOCAL && !isBrowser

export const onHost = (name: string, host: string): string => (host === LOCAL ? name : `${name} on ${host}`)
