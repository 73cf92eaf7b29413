import { expect, test } from 'vitest'
import { app, cli } from '../../test/harness.ts'
import { skill, withSkills } from '../../test/skills.ts'

const bundled = (files = {}) => withSkills(files, { skillSources: ['bundled'] })
const path = ({ skills }) => skills.map(({ name }) => name)
const spec = 'Add login:\n- email and password\n- sessions in a cookie\n- lock after five failures'

test('each kind of request gets its mode and its skills in order', async () => {
  const { invoke } = bundled()
  for (const [query, mode, skills] of [
    ['Add sign-in with Google', 'build', ['brainstorming', 'authentication', 'verification']],
    [spec, 'build', ['planning', 'authentication', 'verification']],
    ['Get us from Django 3 to Django 5', 'build', ['dependency-upgrade', 'verification']],
    ['The heap grows until the process is killed', 'debug', ['memory-leaks', 'verification']],
    ['帮我排查内存泄漏', 'debug', ['memory-leaks', 'verification']],
    ['Look at PR 482 and say if you would approve it', 'review', ['code-review']],
    ['Review my last commit', 'review', ['code-review', 'commits-and-pull-requests']],
    ['Address the review comments on my PR', 'chore', ['commits-and-pull-requests', 'code-review']],
    ['Fix the failing test', 'debug', ['debugging', 'flaky-tests', 'verification']],
    ['When is the new album release', 'explain', []],
    ['Explain how this repository is organised', 'explain', ['codebase-tour']],
    ['Make ten slides for the board', 'write', ['slides']],
    ['Copy these six images into assets/.', 'chore', []],
  ]) {
    const route = await invoke('skill_route', { query })
    expect([query, route.mode, path(route), route.first]).toEqual([query, mode, skills, skills[0]])
  }
})

test.each(['Add a review form to the product page', 'Add paging to the orders list'])(
  '“%s” is building',
  async (query) => {
    expect((await bundled().invoke('skill_route', { query })).mode).toBe('build')
  },
)

test('it says so when nothing fits', async () => {
  const route = await bundled().invoke('skill_route', { query: 'bake a sourdough loaf' })
  expect(route).toMatchObject({
    fits: false,
    skills: [],
    first: undefined,
    why: 'No installed skill fits this request.',
  })
})

test('only installed skills are named', async () => {
  const { invoke } = withSkills({ 'login/SKILL.md': skill('login', 'Login with email, password and cookie sessions') })
  const route = await invoke('skill_route', { query: `${spec}\nUse the ghost skill.` })
  expect(path(route)).toEqual(['login'])
  expect(route.why).toContain('not installed')
  expect(JSON.stringify(route)).not.toMatch(/ghost|planning|brainstorming/)
})

test('skills that conflict, do one job twice or are ruled out are penalised', async () => {
  const { invoke } = withSkills({
    'a/SKILL.md': skill('tabs', 'Indent source files using tab stops', { more: 'metadata:\n  conflicts: spaces\n' }),
    'b/SKILL.md': skill('spaces', 'Indent source files two columns wide'),
    'c/SKILL.md': skill('ship', 'Deploy the site to staging'),
    'd/SKILL.md': skill('launch', 'Deploy the site to staging quickly'),
    'e/SKILL.md': skill('wipe', 'Erase the staging database', { more: 'disable-model-invocation: true\n' }),
  })
  const route = (query) => invoke('skill_route', { query })
  for (const [query, why] of [
    ['indent the source files', 'conflicts with'],
    ['deploy the site to staging', 'does the same job as'],
    ['deploy the site to staging without the ship skill', 'rules it out'],
  ]) {
    const { skills, penalties } = await route(query)
    expect(skills).toHaveLength(1)
    expect(penalties).toMatchObject([{ why: expect.stringContaining(why) }])
  }
  expect(path(await route('erase the database'))).toEqual([])
  expect(path(await route('/wipe now'))).toEqual(['wipe'])
})

test('meaning counts where no word is shared', async () => {
  const { invoke } = withSkills({
    'a/SKILL.md': skill('a', 'Weather forecasts'),
    'b/SKILL.md': skill('b', 'Cooking recipes'),
  })
  expect(path(await invoke('skill_search', { query: 'Will it rain?' }))).toEqual(['a'])
  expect(path(await invoke('skill_search', { query: '明天会下雨吗' }))).toEqual(['a'])
})

test("a person's own skill is not crowded out by the bundled ones", async () => {
  const { invoke } = bundled({ 'x/SKILL.md': skill('acme-release', 'Release the Acme mobile app to the stores') })
  expect(path(await invoke('skill_search', { query: 'release the acme app' }))[0]).toBe('acme-release')
})

test('one confirmed pick carries to like requests in another process, and can be changed or forgotten', async () => {
  const { invoke, settings } = bundled()
  const other = app(settings).invoke
  const first = async (query) => path(await other('skill_search', { query }))[0]
  const like = 'get the Friday train rolling'
  expect(await first(like)).not.toBe('releasing')
  await invoke('skill_confirm', { query: 'start the Friday train', name: 'releasing' })
  expect(await first(like)).toBe('releasing')
  expect(await first('start the app on boot with systemd')).toBe('linux-server')
  await invoke('skill_confirm', { query: 'start the Friday train', name: 'ci-pipelines' })
  expect(await first(like)).toBe('ci-pipelines')
  expect(await invoke('skill_forget', { name: 'ci-pipelines' })).toEqual({ forgotten: 1 })
  expect(await first(like)).not.toBe('ci-pipelines')
  await expect(invoke('skill_confirm', { query: like, name: 'ghost' })).rejects.toThrow('No skill named ghost')
})

test('a pick corrects the very request that was routed wrongly', async () => {
  const { invoke } = bundled()
  const query = 'The container uses more memory every hour'
  expect(path(await invoke('skill_search', { query }))[0]).toBe('memory-leaks')
  await invoke('skill_confirm', { query, name: 'observability' })
  expect(path(await invoke('skill_search', { query }))[0]).toBe('observability')
})

test('decisions are reported, and exported as JSON Lines without secrets', async () => {
  const { invoke, settings } = bundled()
  const secret = `ghp_${'a1B2'.repeat(9)}`
  for (const query of [
    'Make ten slides',
    'Make six slides',
    `Add OAuth login with GitHub, no brainstorming. ${secret}`,
    'qwzx',
  ]) {
    await invoke('skill_route', { query })
  }
  await invoke('skill_confirm', { query: 'Make ten slides', name: 'diagrams' })
  const report = await invoke('skill_report')
  expect(report).toMatchObject({
    decisions: 4,
    unmatched: 1,
    confirmed: 1,
    corrected: 1,
    penalties: [{ name: 'brainstorming' }],
  })
  expect(report.skills[0]).toMatchObject({ name: 'slides', count: 2 })
  expect(report.routes[0].mean).toBeGreaterThan(0.3)

  const { stdout } = await cli(['skill', 'trail'], { env: { FLOWJIG_HOME: settings.home } })
  const lines = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  expect(lines.map(({ first }) => first)).toEqual(['slides', 'slides', 'authentication', undefined])
  expect(lines[0].confirmed).toBe('diagrams')
  expect(stdout).not.toContain(secret)
})

test('the trail can be switched off', async () => {
  const { invoke } = withSkills({}, { decisionTrail: false })
  await invoke('skill_route', { query: 'anything' })
  expect(await invoke('skill_trail')).toEqual({ decisions: [] })
})
