import { testEndings } from '../support/endings'
import { CORE_AGENTS } from '../support/real-agents'

testEndings(CORE_AGENTS)
