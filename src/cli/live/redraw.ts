const home = '\x1b[H';
const eraseToLineEnd = '\x1b[K';
const eraseBelow = '\x1b[J';
const withoutAutoWrap = (text: string) => `\x1b[?7l${text}\x1b[?7h`;

type Terminal = Pick<NodeJS.WriteStream, 'rows'>;

/**
 * Draws each frame from the top of the screen, since typing or a resize moves the cursor and the old frame. It
 * leaves no terminal mode set between frames, so any exit is a clean one.
 */
export class Redrawer {
  private mustScroll: boolean;

  constructor(
    private readonly terminal: Terminal,
    { keepsHistory = true } = {},
  ) {
    this.mustScroll = keepsHistory;
  }

  /** The text that puts the frame on the screen. */
  redraw(frame: string): string {
    const { rows } = this.terminal;
    // Scrolls what is on the screen into the history, rather than erasing it.
    const scroll = this.mustScroll ? '\n'.repeat(Math.max((rows || 0) - 1, 0)) : '';
    this.mustScroll = false;
    const all = frame.trimEnd().split('\n');
    const room = Math.max((rows || Number.POSITIVE_INFINITY) - 1, 2);
    const lines = all.length > room ? [...all.slice(0, room - 1), `… ${all.length - room + 1} more lines`] : all;
    return scroll + home + withoutAutoWrap(lines.map((line) => `${eraseToLineEnd}${line}\n`).join('')) + eraseBelow;
  }
}
