import type { Catalog } from '../catalog/catalog.ts'
import type { Workflow } from '../workflow.ts'
import { writeDraft } from './write.ts'

export const rewriteDraft = (_text: string, changed: Workflow, catalog: Catalog): string => writeDraft(changed, catalog)
