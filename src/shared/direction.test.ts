import { expect, test } from 'vitest';
import { directionOf } from './direction.ts';

test.each([
  ['عدّلت الملف sum.js ثم شغّلت الاختبارات', 'rtl'],
  ['sum.js هو الملف', 'rtl'],
  ['React היא ספרייה טובה', 'rtl'],
  ['شغّل npm run build', 'rtl'],
  ['The word שלום means peace', 'ltr'],
  ['שלום is a word that means peace', 'ltr'],
  ['أصلح هذا:\nrun();', 'auto'],
  ['', 'ltr'],
])('%j is %s', (text, direction) => expect(directionOf(text)).toBe(direction));
