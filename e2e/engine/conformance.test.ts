import { ZOT, testConformance } from '../support/conformance'
import { CORE_AGENTS } from '../support/real-agents'

testConformance([...CORE_AGENTS, ZOT])
