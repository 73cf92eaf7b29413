import type { Rule } from '../rule.ts'
import { codeBraces } from './code-braces.ts'
import { codeMode } from './code-mode.ts'
import { codeModule } from './code-module.ts'
import { codeReturn } from './code-return.ts'
import { codeSyntax } from './code-syntax.ts'
import { conditionType } from './condition-type.ts'
import { constantAssigned } from './constant-assigned.ts'
import { dateFormat } from './date-format.ts'
import { expressionBraces } from './expression-braces.ts'
import { expressionNotAllowed } from './expression-not-allowed.ts'
import { expressionPrefix } from './expression-prefix.ts'
import { expressionSyntax } from './expression-syntax.ts'
import { fieldName } from './field-name.ts'
import { fromAi } from './from-ai.ts'
import { headerCase } from './header-case.ts'
import { impliedField } from './implied-field.ts'
import { injection } from './injection.ts'
import { misplacedVariable } from './misplaced-variable.ts'
import { nodeNotRun } from './node-not-run.ts'
import { nodeReference } from './node-reference.ts'
import { objectInText } from './object-in-text.ts'
import { pythonVariable } from './python-variable.ts'
import { unknownField } from './unknown-field.ts'
import { unknownMember } from './unknown-member.ts'
import { unknownMethod } from './unknown-method.ts'
import { unknownVariable } from './unknown-variable.ts'
import { variableForm } from './variable-form.ts'
import { webhookBody } from './webhook-body.ts'
import { webhookField } from './webhook-field.ts'

/** The rules on expressions, Code and the flow of data. */
export const scriptRules: Rule[] = [
  expressionPrefix,
  expressionBraces,
  expressionNotAllowed,
  expressionSyntax,
  codeSyntax,
  codeReturn,
  codeMode,
  codeModule,
  constantAssigned,
  codeBraces,
  unknownVariable,
  misplacedVariable,
  variableForm,
  pythonVariable,
  fromAi,
  unknownMember,
  unknownMethod,
  dateFormat,
  objectInText,
  nodeReference,
  nodeNotRun,
  unknownField,
  webhookField,
  webhookBody,
  headerCase,
  conditionType,
  fieldName,
  impliedField,
  injection,
]
