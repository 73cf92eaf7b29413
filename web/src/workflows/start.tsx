import { Copy, FileText, FolderOpen, Sparkles } from 'lucide-react'
import { useRef } from 'react'
import example from '../../../examples/workflows/stock-alert.yaml?raw'
import { useAction } from '../api/hooks.ts'
import { Button, copy } from '../ui/button.tsx'
import { Form, TextField } from '../ui/fields.tsx'
import { useStored } from '../ui/hooks.ts'
import { Loading, Problem } from '../ui/states.tsx'

/** The ways to begin, while the editor is empty. */
export function Start({ onText }: { onText(text: string): void }) {
  const [description, setDescription] = useStored('workflow-description', '')
  const build = useAction('workflow_build', { inline: true, onDone: ({ draft }) => onText(draft) })
  const prompt = useAction('workflow_prompt', { onDone: (made) => copy(made.prompt) })
  const picker = useRef<HTMLInputElement>(null)
  return (
    <Form className="beginning stack" onSubmit={() => build.run({ description, dryRun: true })}>
      <h2>What should the workflow do?</h2>
      <TextField
        label="Describe it"
        rows={4}
        required
        placeholder="Every morning at eight, fetch the stock list and tell #shop on Slack what is running low."
        hint="Your model writes a draft, which is checked, repaired and tried. Nothing is deployed yet."
        value={description}
        onChange={setDescription}
      />
      <div className="row">
        <Button primary type="submit" icon={Sparkles} action={build}>
          Write the draft
        </Button>
        <Button icon={Copy} action={prompt} disabled={!description.trim()} onClick={() => prompt.run({ description })}>
          Copy a prompt for any assistant
        </Button>
      </div>
      {build.busy && <Loading>{build.progress ?? 'Writing…'}</Loading>}
      <Problem error={build.error} />
      <hr />
      <p className="muted">Or paste a draft or n8n’s JSON into the editor, or:</p>
      <div className="row">
        <Button icon={FolderOpen} onClick={() => picker.current?.click()}>
          Open a file
        </Button>
        <Button icon={FileText} onClick={() => onText(example)}>
          Start from an example
        </Button>
      </div>
      <input
        ref={picker}
        hidden
        type="file"
        accept=".yaml,.yml,.json,.md"
        onChange={async ({ target }) => onText((await target.files?.[0]?.text())?.replace(/\r\n?/g, '\n') ?? '')}
      />
    </Form>
  )
}
