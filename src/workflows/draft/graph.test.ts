import { expect, test } from 'vitest'
import { app } from '../../../test/harness.ts'

test('a draft with mistakes still has a graph, with its outputs named', async () => {
  const { invoke } = app()
  const workflow =
    'nodes:\n  Go: manualTrigger\n  Big: if\n  Odd: noSuchNode\nlinks: |\n  Go -> Big.false -> Odd\n  Big -> Gone\n'
  const { nodes, links } = await invoke('workflow_graph', { workflow })
  expect(nodes).toMatchObject([{ name: 'Go', trigger: true, line: 2 }, { title: 'If' }, { name: 'Odd' }])
  expect(links).toMatchObject([
    { from: 'Go', label: '' },
    { from: 'Big', to: 'Odd', label: 'false' },
  ])
  expect(await invoke('workflow_graph', { workflow: '{"nodes": [1]}' })).toMatchObject({ readable: false })
})
