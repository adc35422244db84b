import { execFile } from 'node:child_process';

/** Runs a program without blocking the servers in this process, and never throws. */
export const execute = (program, args, options) =>
  new Promise((resolve) => {
    execFile(program, args, { maxBuffer: 2 ** 28, ...options }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });
