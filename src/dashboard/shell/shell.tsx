import { Suspense, useLayoutEffect, useRef } from 'react'
import { Toaster } from 'sonner'
import { useLocation } from 'wouter'
import type { PunctualError } from '../../client/index.js'
import { CallerContext } from '../data/caller.js'
import { client, refused, signOut, token } from '../data/client.js'
import { useLoad } from '../data/live.js'
import { MeDocument } from '../generated/operations.js'
import { CrashBoundary } from '../ui/crash-boundary.js'
import { dismissDialogs, OpenDialogs } from '../ui/dialog-stack.js'
import { Loading, Problem } from '../ui/page.js'
import { ConnectionBanner } from './connection.js'
import { Pages } from './pages.js'
import { clockFace, theme } from './preferences.js'
import { useShortcuts } from './shortcuts.js'
import { Sidebar } from './sidebar.js'
import { SignIn } from './sign-in.js'

const ONE_JOB = new Error('This token is for a worker, a producer or a public surface, which have no pages here.')

/** Asked for before anything is drawn, since every page waits for it. */
let firstAnswer = token ? client.request(MeDocument).catch(() => null) : null

async function readMe() {
  const early = firstAnswer
  firstAnswer = null
  return (await early) ?? client.request(MeDocument)
}

export function Shell() {
  const { data, error } = useLoad(['me'], readMe, { poll: 10_000 })
  if (refused.use()) return <SignIn refused />
  if (data) {
    return (
      <CallerContext value={data.me}>
        <Frame />
      </CallerContext>
    )
  }
  return (
    <main className="sign-in">
      <title>Punctual</title>
      {error && (
        <div className="card">
          <h1>Punctual</h1>
          <Problem error={(error as PunctualError).code === 'FORBIDDEN' ? ONE_JOB : error} />
          <button className="button" onClick={signOut}>
            Use another token
          </button>
        </div>
      )}
    </main>
  )
}

function Frame() {
  const [path] = useLocation()
  const main = useRef<HTMLElement>(null)
  // A dialog or a tab of the same page keeps the reader's place.
  const page = path.replace('/new', '').split('/').slice(0, 3).join('/')
  const shown = useRef(page)
  useShortcuts()
  // Before the new page's effects, which may open a dialog.
  useLayoutEffect(() => {
    if (shown.current === page) return
    shown.current = page
    dismissDialogs()
    scrollTo(0, 0)
    if (document.activeElement === document.body) main.current?.focus({ preventScroll: true })
  }, [page])

  return (
    <div className="frame">
      <a className="skip button" href="#content">
        Skip to the content
      </a>
      <Sidebar />
      <main id="content" ref={main} tabIndex={-1}>
        <ConnectionBanner />
        <CrashBoundary key={`${page} ${clockFace.use()}`}>
          <Suspense fallback={<Loading />}>
            <Pages />
          </Suspense>
        </CrashBoundary>
        <OpenDialogs />
      </main>
      <Toaster theme={theme.use()} visibleToasts={3} />
    </div>
  )
}
