import { z } from 'zod';
import { PICTURE_LANGUAGES, type Picture } from '../markdown/pictures.ts';
import { returns } from './call.ts';

export const pictureCalls = {
  /** Draws a block of a reply. If it cannot, it fails with a reason that is fit to show. */
  'pictures.draw': returns<Picture>()(
    z.object({ language: z.enum(PICTURE_LANGUAGES), text: z.string(), dark: z.boolean() }),
  ),
};
