import { OLD_AGENTS, OTHER_AGENTS } from '../support/real-agents'
import { testPrompts } from '../support/real-prompts'

testPrompts([...OTHER_AGENTS, ...OLD_AGENTS])
