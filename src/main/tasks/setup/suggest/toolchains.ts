import { join } from 'node:path'
import { readConfigText } from '../../../store/config-file'
import { withPort } from './folder'
import type { Folder, Toolchain } from './folder'
import { javascript } from './javascript'

const mentions = (folder: Folder, file: string, word: RegExp): boolean =>
  folder.has(file) && word.test(readConfigText(join(folder.path, file)))

const python: Toolchain = (folder) => {
  const manager = ['uv', 'poetry'].find((name) => folder.has(`${name}.lock`))
  if (!manager) return undefined
  const hasPytest = folder.has('pytest.ini') || mentions(folder, 'pyproject.toml', /\bpytest\b/)
  const django = folder.has('manage.py') && `${manager} run python manage.py`
  return {
    setup: [manager === 'uv' ? 'uv sync --locked' : 'poetry install'],
    check: hasPytest ? [`${manager} run pytest`] : django ? [`${django} test`] : [],
    run: django ? [`${django} runserver $MUSTER_PORT`] : [],
  }
}

const ruby: Toolchain = (folder) => {
  if (!folder.has('Gemfile') && !folder.has('Gemfile.lock')) return undefined
  const isRails = folder.has('bin/rails')
  const runner = folder.has('.rspec')
    ? 'rspec'
    : isRails
      ? 'rails test'
      : mentions(folder, 'Rakefile', /TestTask|:test\b/) && 'rake test'
  return {
    setup: ['bundle install'],
    check: runner ? [`bundle exec ${runner}`] : [],
    run: isRails ? ['bundle exec rails server --port $MUSTER_PORT'] : [],
  }
}

const rust: Toolchain = (folder) => {
  if (!folder.has('Cargo.toml') && !folder.has('Cargo.lock')) return undefined
  return {
    // Without a lock file this would write one, and the first build fetches anyway.
    setup: folder.has('Cargo.lock') ? ['cargo fetch --locked'] : [],
    check: [mentions(folder, 'Cargo.toml', /^\[workspace\]/m) ? 'cargo test --workspace' : 'cargo test'],
    run: folder.has('src/main.rs') ? [withPort('cargo run')] : [],
  }
}

const go: Toolchain = (folder) => {
  if (!folder.has('go.mod') && !folder.has('go.sum')) return undefined
  return {
    setup: ['go mod download'],
    check: ['go test ./...'],
    run: folder.has('main.go') ? [withPort('go run .')] : [],
  }
}

/** The first with something to run provides Run: beside Rails or Django, JavaScript only builds assets. */
export const TOOLCHAINS = [ruby, python, javascript, rust, go]
