import { engineSuite } from '../../../test/engine-suite.ts'
import { macroApp } from '../../../test/macros.ts'

engineSuite(macroApp, 60)
