import type { ComponentType } from 'react';
import { create } from 'zustand';
import { toastOnError } from './toasts/toast-store.ts';

/** Like `React.lazy`, without Suspense, which holds back what has loaded for up to 300 ms. */
export function onDemand<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  const useLoaded = create<{ View?: ComponentType<Props> }>(() => ({}));
  const loaded = () => load().then((View) => useLoaded.setState({ View }));
  const preload = () => toastOnError(loaded());
  function OnDemand(props: Props) {
    const { View } = useLoaded();
    if (View) return <View {...props} />;
    preload();
    return null;
  }
  return Object.assign(OnDemand, { preload, loaded });
}
