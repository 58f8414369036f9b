import { startDesktop } from './desktop/app'

startDesktop(import.meta.dirname)
