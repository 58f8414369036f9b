import { CORE_AGENTS } from '../support/real-agents'
import { testPrompts } from '../support/real-prompts'

testPrompts(CORE_AGENTS)
