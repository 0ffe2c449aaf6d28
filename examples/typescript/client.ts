// Apollo Client, set up for Oncecart.
import { ApolloClient, ApolloLink, HttpLink, InMemoryCache } from '@apollo/client';
import { GraphQLWsLink } from '@apollo/client/link/subscriptions';
import { relayStylePagination } from '@apollo/client/utilities';
import { createClient } from 'graphql-ws';
import WebSocket from 'ws';
import introspection from './generated/possible-types';

const TIMEOUT_MS = 10_000;

/** A client and its cache belong to one caller, so make another when the token changes. */
export function connect(url: string, token?: string) {
  const headers: Record<string, string> = token ? { Authorization: `Bearer ${token}` } : {};
  const http = new HttpLink({
    uri: url,
    headers,
    fetch: (uri, init) => fetch(uri, { ...init, signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(init?.signal ? [init.signal] : [])]) }),
  });
  // A browser, and Node from 22, need no webSocketImpl.
  const socket = new GraphQLWsLink(createClient({ url: url.replace(/^http/, 'ws'), connectionParams: headers, webSocketImpl: WebSocket }));

  return new ApolloClient({
    link: ApolloLink.split(operation => operation.operationType === 'subscription', socket, http),
    cache: new InMemoryCache({
      // Without these, a fragment on Node or MutationPayload matches nothing.
      possibleTypes: introspection.possibleTypes,
      typePolicies: {
        // These have no id. Unless they are merged, a query for price { amount } drops another's currencyCode.
        Money: { merge: true },
        PriceRange: { merge: true },
        Query: { fields: { products: relayStylePagination(['search', 'sort', 'filter']) } },
      },
    }),
  });
}
