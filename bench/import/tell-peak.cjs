// Loaded into `clew` and its launcher, to tell the most memory that each has held.
process.on('exit', () => console.error(`peak ${process.resourceUsage().maxRSS * 1024}`));
