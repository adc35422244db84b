const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

type Handler = (signal: NodeJS.Signals) => void;

const handlers = new Set<Handler>();

function listen(method: 'on' | 'off'): void {
  for (const signal of SIGNALS) process[method](signal, onSignal);
}

function onSignal(signal: NodeJS.Signals): void {
  for (const handler of [...handlers]) handler(signal);
  handlers.clear();
  listen('off');
  // Listening for a signal cancels its default action, which is to end the process.
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}

/**
 * Runs `handler` before a signal ends the process, until the returned function is called.
 * Meanwhile no signal cuts synchronous code short, since Node delivers them between turns of the event loop.
 */
export function beforeSignalExit(handler: Handler): () => void {
  if (handlers.size === 0) listen('on');
  handlers.add(handler);
  return () => {
    if (handlers.delete(handler) && handlers.size === 0) listen('off');
  };
}
