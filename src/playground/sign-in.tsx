import { saveToken } from './token.js'

export function SignIn({ refused }: { refused: boolean }) {
  function signIn(form: FormData) {
    saveToken(String(form.get('token')))
    location.reload()
  }
  return (
    <form className="sign-in" action={signIn}>
      <h1>Punctual playground</h1>
      {refused && <p role="alert">The server did not accept that token.</p>}
      <p>
        Open the link that the first start printed, or paste a token. On the server&apos;s machine,{' '}
        <code>punctual token create</code> makes one.
      </p>
      <input name="token" type="password" aria-label="Token" placeholder="Token" required autoFocus />
      <button>Sign in</button>
    </form>
  )
}
