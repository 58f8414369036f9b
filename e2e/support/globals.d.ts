// What tests put on, or read from, the global object of the app's processes.
declare var contexts: Set<any>
declare var desktop: any
declare var injected: boolean | undefined
declare var opened: string | string[]
declare var shown: any[]
declare var tray: Record<string, any>
declare var asked: string[]
