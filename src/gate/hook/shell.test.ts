import { relative, resolve } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { stepsOf, writtenBy } from './shell.ts'

const project = resolve('/srv/project')
const written = (line) =>
  stepsOf(line, project)
    .flatMap(writtenBy)
    .map((path) => relative(project, path) || '.')
    .filter((path) => !path.startsWith('..'))

test.each([
  ['echo hi > a.txt', ['a.txt']],
  ['echo hi>>"my notes.md" 2>&1', ['my notes.md']],
  ["cat > a.py <<'EOF'\nif a > b: rm c\nEOF\ntouch d", ['a.py', 'd']],
  ['cd src && sed -i "s/a/b/" x.ts', ['src/x.ts']],
  ['printf x | sudo tee -a a b', ['a', 'b']],
  ['FORCE=1 cp /tmp/a.png assets/', ['assets']],
  ['bash -lc "rm -rf build"', ['build']],
  ['git ls-files | xargs rm', ['.']],
  ['git -c a=b stash -u', ['.']],
  ['git reset --hard', ['.']],
  ['git restore --staged --worktree a.ts', ['.']],
  ['npm install left-pad', ['.']],
  ['psql -c "DROP TABLE users"', ['.']],
  ['Set-Content -Path a.txt -Value $text', ['a.txt']],
])('%j writes %j', (line, paths) => expect(written(line)).toEqual(paths))

test.each([
  'grep -rn "a > b" . 2>/dev/null | head',
  "awk '$1 > 5' data.txt",
  'npm test 2>&1 | tee /tmp/log',
  'cd /tmp && mkdir scratch && echo x > scratch/y',
  'echo x > "$TMPDIR/y" # rm a',
  'git log --oneline -- rm && git stash list && git diff > /tmp/d',
  'sed -n 1,5p a.ts',
  'node -e "[1].map((x) => x)"',
  '[[ a > b ]] && (( 2 > 1 ))',
  'npm install',
  'npm install -g pnpm',
  'git restore --staged a.ts && git reset HEAD b.ts && git reset --soft HEAD~1',
  'cd $(mktemp -d) && touch a',
  'git add -A && git commit -m "rm a > b"',
  'dir > NUL',
  'command -v rm',
  'sqlite3 app.db "select * from updates"',
])('%j writes nothing in the project', (line) => expect(written(line)).toEqual([]))

test('quoted text is never taken for a command', () => {
  const text = fc
    .array(fc.constantFrom('>', ';', '|', 'rm a', ' ', '"', '\\', '&&', '\n', '$(', '#'))
    .map((parts) => parts.join(''))
  fc.assert(fc.property(text, (quoted) => void expect(written(`echo '${quoted}' > out`)).toEqual(['out'])))
})

test('any text can be read', () => {
  fc.assert(fc.property(fc.string({ unit: 'binary' }), (line) => void expect(stepsOf(line, project)).not.toEqual([])))
})
