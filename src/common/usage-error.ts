/** The run cannot start or go on because of something that the user can correct. It ends with exit code 2. */
export class UsageError extends Error {}
