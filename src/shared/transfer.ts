export interface ImportProgress {
  bytes: number;
}
