import { defaultKeymap, history, historyKeymap } from '@codemirror/commands'
import { yaml } from '@codemirror/lang-yaml'
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from '@codemirror/language'
import { type Diagnostic, setDiagnostics } from '@codemirror/lint'
import { Annotation } from '@codemirror/state'
import { EditorView, highlightActiveLine, keymap, lineNumbers, placeholder } from '@codemirror/view'
import { tags } from '@lezer/highlight'
import { useEffect, useEffectEvent, useRef } from 'react'

interface Mark {
  line?: number
  severity: Diagnostic['severity']
  message: string
}

interface EditorProps {
  label: string
  text: string
  onChange(text: string): void
  marks?: Mark[]
  /** A line to bring into view. */
  line?: number
  hint?: string
}

const colours = HighlightStyle.define([
  { tag: [tags.propertyName, tags.definition(tags.propertyName)], color: 'var(--code-key)' },
  { tag: [tags.string, tags.special(tags.string)], color: 'var(--code-string)' },
  { tag: [tags.comment, tags.punctuation, tags.bracket, tags.separator], color: 'var(--muted)' },
])

const look = EditorView.theme({
  '&': { height: '100%', fontSize: '12.5px' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.65' },
  '.cm-content': { padding: '10px 0', caretColor: 'var(--text)' },
  '.cm-gutters': { background: 'var(--surface)', color: 'var(--muted)', border: 'none', padding: '0 4px 0 8px' },
  '.cm-line': { paddingLeft: 'calc(6ch + 6px)', textIndent: '-6ch' },
  '.cm-activeLine': { background: 'var(--hover)' },
  '.cm-placeholder': { color: 'var(--muted)' },
  '.cm-tooltip': { background: 'var(--surface)', border: '1px solid var(--line)', maxWidth: '420px' },
  // The usual squiggle is a data: image, which the content security policy forbids.
  '.cm-lintRange.cm-lintRange': { backgroundImage: 'none', textDecoration: 'underline wavy var(--busy) 1px' },
  '.cm-lintRange.cm-lintRange-error': { textDecorationColor: 'var(--bad)' },
  '.cm-lintRange.cm-lintRange-warning': { textDecorationColor: 'var(--warn)' },
})

// Left to type over a selection, Chromium would keep its colour in a style attribute, which the policy forbids.
const typeOver = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== 'insertText' || data === null || view.state.selection.main.empty) return false
    view.dispatch(view.state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true })
    return true
  },
})

const fromOutside = Annotation.define()

const lineAt = ({ state: { doc } }: EditorView, line: number) => doc.line(Math.min(Math.max(line, 1), doc.lines))

/** For YAML, and so for JSON too. Tab moves the focus on. */
export function CodeEditor({ label, text, onChange, marks, line, hint = '' }: EditorProps) {
  const parent = useRef<HTMLDivElement>(null)
  const editor = useRef<EditorView>(undefined)
  // What was typed comes back as `text` a moment later, and must not undo the letters after it.
  const sent = useRef(new Set<string>())
  const tell = useEffectEvent((typed: string) => {
    sent.current.add(typed)
    onChange(typed)
  })

  useEffect(() => {
    editor.current = new EditorView({
      parent: parent.current as HTMLElement,
      extensions: [
        ...[lineNumbers(), history(), highlightActiveLine(), bracketMatching(), indentOnInput(), yaml()],
        ...[syntaxHighlighting(colours), look, typeOver, placeholder(hint), EditorView.lineWrapping],
        keymap.of([...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'), ...historyKeymap]),
        EditorView.cspNonce.of(document.querySelector<HTMLMetaElement>('[name=style-nonce]')?.content ?? ''),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          if (docChanged && !transactions.some((each) => each.annotation(fromOutside))) tell(state.doc.toString())
        }),
      ],
    })
    return () => editor.current?.destroy()
  }, [label, hint])

  useEffect(() => {
    const view = editor.current as EditorView
    const isShown = view.state.doc.toString() === text
    if (!isShown && sent.current.has(text)) return
    sent.current.clear()
    if (isShown) return
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, annotations: fromOutside.of(true) })
  }, [text])

  useEffect(() => {
    const view = editor.current as EditorView
    const diagnostics = (marks ?? []).flatMap(({ line, severity, message }) => {
      if (!line) return []
      const { from, to, text } = lineAt(view, line)
      return { from: from + text.length - text.trimStart().length, to, severity, message }
    })
    view.dispatch(setDiagnostics(view.state, diagnostics))
  }, [marks])

  useEffect(() => {
    const view = editor.current as EditorView
    // While the person types, the cursor is theirs.
    if (!line || view.hasFocus) return
    const { from } = lineAt(view, line)
    view.dispatch({
      selection: { anchor: from },
      effects: EditorView.scrollIntoView(from, { y: 'nearest', yMargin: 80 }),
    })
  }, [line])

  return <div ref={parent} className="code-editor" />
}
