import { testConformance } from '../support/conformance'
import { OLD_AGENTS, OTHER_AGENTS } from '../support/real-agents'

testConformance([...OTHER_AGENTS, ...OLD_AGENTS])
