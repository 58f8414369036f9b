import { writeReference } from './lib/reference.mjs'
import { run, tool } from './lib/run.mjs'

await run(tool('oxfmt'))
await writeReference()
