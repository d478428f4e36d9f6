import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer, Outcome } from '../answer';

export interface Frame<Shown extends Answer = Answer> {
  answer: Shown;
  /** There is nothing more to watch. */
  isLast: boolean;
}

/** Where the frames of a live view go. */
export interface Display<Shown extends Answer = Answer> {
  /** Resolves to whether more can be shown. `count` starts at 0. */
  show(frame: Frame<Shown>, count: number): Promise<boolean> | boolean;
  close?(): void;
}

const stopSignals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const lastFrameMs = 1000;

/**
 * Shows a frame at each interval until a signal comes, the reader goes away, or there is nothing left to watch.
 * `stopper` ends it too, and is aborted whichever way it ends.
 */
export async function showFrames<Shown extends Answer>(
  nextFrame: () => Promise<Frame<Shown> | undefined>,
  display: Display<Shown>,
  intervalSeconds: number,
  stopper: AbortController,
): Promise<Outcome> {
  const stop = (signal: NodeJS.Signals) => {
    stopper.abort();
    // A reader that has paused would keep us here for good. Dying by the signal tells that its last frame is cut.
    setTimeout(() => {
      if (process.stdout.writableLength === 0) return;
      process.off(signal, stop);
      process.kill(process.pid, signal);
    }, lastFrameMs).unref();
  };
  for (const signal of stopSignals) process.on(signal, stop);

  let last: Outcome = { status: 'unknown', findings: [] };
  try {
    for (let count = 0; !stopper.signal.aborted; count++) {
      const startedAt = performance.now();
      const frame = await nextFrame();
      if (!frame || stopper.signal.aborted) break;
      last = frame.answer;
      // Frames must not pile up behind a reader that has paused.
      if (!(await display.show(frame, count)) || frame.isLast) break;
      const rest = intervalSeconds * 1000 - (performance.now() - startedAt);
      await sleep(Math.max(0, rest), undefined, { signal: stopper.signal }).catch(() => {});
    }
  } finally {
    stopper.abort();
    display.close?.();
    for (const signal of stopSignals) process.off(signal, stop);
  }
  return last;
}
