import { networkInterfaces } from 'node:os';
import { expect, test } from 'vitest';

test('the programs under test can reach only loopback', () => {
  expect(Object.keys(networkInterfaces())).toEqual(['lo']);
});
