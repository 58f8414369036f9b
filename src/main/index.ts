import { enableCompileCache } from 'node:module'
import { join } from 'node:path'
import { dataFolder } from './store/home'

// It applies only to what is imported after it.
enableCompileCache(join(dataFolder(process.env, process.platform), 'desktop', 'compiled'))
const { startDesktop } = await import('./desktop/app')
startDesktop(import.meta.dirname)
