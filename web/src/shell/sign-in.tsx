import { useState } from 'react'
import { hasCode } from '../api/client.ts'
import { signIn, token } from '../api/token.ts'
import { Button } from '../ui/button.tsx'
import { Form, TextField } from '../ui/fields.tsx'
import { Notice, Problem } from '../ui/states.tsx'
import logo from './logo.svg'

export function SignIn({ error, retry }: { error: Error; retry(): void }) {
  const [given, setGiven] = useState('')
  const submit = () => {
    signIn(given)
    retry()
  }
  return (
    <main className="sign-in">
      <Form className="card stack" onSubmit={submit}>
        <img src={logo} alt="" width={40} height={40} />
        <h1>Sign in to Flowjig</h1>
        <p className="muted">
          Open the link that <code>flowjig serve</code> printed, or paste it here. For someone else, make a token with{' '}
          <code>flowjig token create --kind person</code>.
        </p>
        {!hasCode(error, 'signed-out') ? (
          <Problem error={error} retry={retry} />
        ) : (
          token() && <Notice tone="warn">That sign-in is not valid. A printed link ends when its server stops.</Notice>
        )}
        <TextField label="Link or token" type="password" required value={given} onChange={setGiven} />
        <Button primary type="submit">
          Sign in
        </Button>
      </Form>
    </main>
  )
}
