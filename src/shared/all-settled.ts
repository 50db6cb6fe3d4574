/** `Promise.all`, but it fails only once all have ended, so that nothing runs on after its lock is released. */
export async function allSettledOrThrow<T extends readonly unknown[] | []>(
  tasks: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(tasks);
  return Promise.all(tasks);
}
