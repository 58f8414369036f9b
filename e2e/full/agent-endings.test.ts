import { testEndings } from '../support/endings'
import { OLD_AGENTS, OTHER_AGENTS } from '../support/real-agents'

testEndings([...OTHER_AGENTS, ...OLD_AGENTS])
