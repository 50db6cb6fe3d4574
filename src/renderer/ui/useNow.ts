import { create } from 'zustand';

/** The time, to the minute, for labels such as "Today". */
export const useNow = create<Date>((set) => {
  setInterval(() => set(new Date(), true), 60_000);
  return new Date();
});
