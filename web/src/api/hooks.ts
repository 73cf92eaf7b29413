import {
  keepPreviousData,
  QueryClient,
  skipToken,
  type UseQueryOptions,
  useMutation,
  useQuery,
} from '@tanstack/react-query'
import { createContext, useContext, useState } from 'react'
import type { Identity } from '../../../src/surfaces/http/api.ts'
import { toast } from '../ui/toasts.tsx'
import { call, callWithProgress, hasCode, type Input, type Name, type Output } from './client.ts'

// A server on this machine answers while the browser believes that it is offline.
export const queries = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always' } },
})

/** Reads again what is on show. */
export const refresh = (wanted: (name: string) => boolean = () => true) =>
  queries.invalidateQueries({ predicate: ({ queryKey, meta }) => !meta?.fixed && wanted(String(queryKey[0])) })

type ReadOptions<N extends Name> = Omit<UseQueryOptions<Output<N>>, 'queryKey' | 'queryFn'>

/** For a read whose input follows typing: the last answer stays on show until the next one comes. */
export const steady = { placeholderData: keepPreviousData }

/** For a read whose answer depends on its input alone. */
export const fixed = { staleTime: Number.POSITIVE_INFINITY, gcTime: 10_000, meta: { fixed: true } }

/** An operation's output, kept fresh by pushed activity. With no input it waits. */
export const useRead = <N extends Name>(name: N, input: Input<N> | undefined, options?: ReadOptions<N>) =>
  useQuery<Output<N>>({
    queryKey: [name, input],
    queryFn: input === undefined ? skipToken : ({ signal }) => call(name, input, signal),
    ...options,
  })

interface ActionOptions<N extends Name> {
  onDone?(output: Output<N>, input: Input<N>): unknown
  /** The page shows the error itself, in place of a toast. */
  inline?: boolean
}

/** A call that the person starts. It counts as busy until the page has read what it changed. */
export function useAction<N extends Name>(name: N, { onDone, inline }: ActionOptions<N> = {}) {
  const [progress, setProgress] = useState<string>()
  const allowed = useMay(name)
  const mutation = useMutation({
    mutationFn: (input: Input<N>) => callWithProgress(name, input, setProgress),
    async onSuccess(output, input) {
      await refresh()
      await onDone?.(output, input)
    },
    async onError(error) {
      // The page must show what the call ran into.
      if (hasCode(error, 'conflict')) await refresh()
      if (!inline) toast(error.message, 'bad')
    },
    onSettled: () => setProgress(undefined),
  })
  const { mutate: run, data, error, reset, isPending: busy, variables: input } = mutation
  return { run, data, error, reset, busy, input, progress, allowed }
}

export const IdentityContext = createContext<Identity | undefined>(undefined)

export const useIdentity = () => useContext(IdentityContext) as Identity

export const useMay = (name: Name): boolean => useIdentity().operations.includes(name)
