import { MemoryChange, MemoryEntry, MemoryProposal, NewMemory } from '../../../shared/memory.ts';
import { ById, listOf, route } from '../route.ts';
import { OfOwner, ownerOf, Switch } from './owner.ts';

export const memoryRoutes = [
  route({
    name: 'listMemory',
    method: 'get',
    path: '/v1/memory',
    summary: "An owner's notes, pinned ones first, and whether agents are given them",
    query: OfOwner,
    answer: listOf(MemoryEntry).extend(Switch.shape),
    handle(request) {
      const { enabled, entries } = request.home.memory.read(ownerOf(request));
      return Promise.resolve({ enabled, items: entries });
    },
  }),

  route({
    name: 'switchMemory',
    method: 'patch',
    path: '/v1/memory',
    summary: 'Turn memory on or off',
    query: OfOwner,
    body: Switch,
    answer: Switch,
    handle: (request) =>
      request.home.memory.setEnabled(ownerOf(request), request.body.enabled).then(() => request.body),
  }),

  route({
    name: 'addNote',
    method: 'post',
    path: '/v1/memory',
    summary: 'Add a note',
    query: OfOwner,
    body: NewMemory,
    status: 201,
    answer: MemoryEntry,
    handle: (request) => request.home.memory.add(ownerOf(request), request.body),
  }),

  route({
    name: 'changeNote',
    method: 'patch',
    path: '/v1/memory/{id}',
    summary: 'Edit or pin a note, or set its expiry',
    params: ById,
    query: OfOwner,
    body: MemoryChange,
    answer: MemoryEntry,
    handle: (request) => request.home.memory.update(ownerOf(request), request.params.id, request.body),
  }),

  route({
    name: 'forgetNote',
    method: 'delete',
    path: '/v1/memory/{id}',
    summary: 'Forget a note',
    params: ById,
    query: OfOwner,
    answer: null,
    handle: (request) => request.home.memory.forget(ownerOf(request), request.params.id),
  }),

  route({
    name: 'listProposals',
    method: 'get',
    path: '/v1/memory/proposals',
    summary: 'The notes that agents have proposed, each with its thread',
    query: OfOwner,
    answer: listOf(MemoryProposal),
    handle: (request) => Promise.resolve({ items: request.home.memory.read(ownerOf(request)).proposals }),
  }),

  route({
    name: 'acceptProposal',
    method: 'post',
    path: '/v1/memory/proposals/{id}/accept',
    summary: 'Make a proposal a note',
    params: ById,
    query: OfOwner,
    status: 201,
    answer: MemoryEntry,
    handle: (request) => request.home.memory.accept(ownerOf(request), request.params.id),
  }),

  route({
    name: 'rejectProposal',
    method: 'delete',
    path: '/v1/memory/proposals/{id}',
    summary: 'Reject a proposal',
    params: ById,
    query: OfOwner,
    answer: null,
    handle: (request) => request.home.memory.reject(ownerOf(request), request.params.id),
  }),
];
