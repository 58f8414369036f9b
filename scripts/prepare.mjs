// npm runs this before it packs the project or installs it from git, and after installing a checkout's packages.
import { build } from './lib/build.mjs'
import { CALLER_BUILDS } from './lib/packages.mjs'

if (!process.env[CALLER_BUILDS]) await build()
