#!/usr/bin/env node
// Builds the deb with dpkg-deb. electron-builder runs this where it would download fpm, and passes fpm's arguments.
import { execFileSync } from 'node:child_process'
import { chmodSync, cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'

const SINGLE = 'name version iteration architecture maintainer url category description package'
const FOR_DEB = 'after-install after-remove deb-priority deb-compression'
const UNUSED = 's t vendor license log'

// An option that a later electron-builder adds is refused, not dropped.
const { values, positionals: mappings } = parseArgs({
  allowPositionals: true,
  options: {
    ...Object.fromEntries(
      `${SINGLE} ${FOR_DEB} ${UNUSED}`.split(' ').map((name) => [name, { type: 'string' }]),
    ),
    depends: { type: 'string', short: 'd', multiple: true },
    force: { type: 'boolean' },
  },
})

const output = (command, ...args) => execFileSync(command, args, { encoding: 'utf8' })

function control(stage) {
  const fields = {
    Package: values.name,
    Version: [values.version, values.iteration].filter(Boolean).join('-'),
    Architecture: values.architecture,
    Maintainer: values.maintainer,
    'Installed-Size': parseInt(output('du', '-sk', '--apparent-size', stage)),
    Depends: values.depends.join(', '),
    Section: values.category,
    Priority: values['deb-priority'],
    Homepage: values.url,
    Description: values.description,
  }
  return Object.entries(fields)
    .map(([name, value]) => `${name}: ${value}\n`)
    .join('')
}

const stage = mkdtempSync(join(tmpdir(), 'muster-deb-'))
try {
  for (const mapping of mappings) {
    const at = mapping.lastIndexOf('=')
    cpSync(mapping.slice(0, at), join(stage, mapping.slice(at + 1)), {
      recursive: true,
      verbatimSymlinks: true,
    })
  }
  for (const [name, option] of Object.entries({ postinst: 'after-install', postrm: 'after-remove' })) {
    cpSync(values[option], join(stage, 'DEBIAN', name))
    chmodSync(join(stage, 'DEBIAN', name), 0o755)
  }
  writeFileSync(join(stage, 'DEBIAN', 'control'), control(stage))
  // Every user must be able to run it, whatever the builder's umask.
  output('chmod', '-R', 'u=rwX,go=rX', stage)
  output('dpkg-deb', '--root-owner-group', `-Z${values['deb-compression']}`, '--build', stage, values.package)
} finally {
  rmSync(stage, { recursive: true, force: true })
}
