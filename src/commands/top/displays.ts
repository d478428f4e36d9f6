import { allBlocks } from '../../cli/blocks';
import type { Display } from '../../cli/live/loop';
import { Screen } from '../../cli/live/screen';
import type { CommonOptions } from '../../cli/options';
import { formatAnswer } from '../../cli/output';
import { styleOf, writeResult } from '../../cli/streams';
import { saveFile } from '../../collect/io/save';
import { type Block, checkMarks, toned } from '../../render/blocks';
import { renderTerminal } from '../../render/terminal';
import { cut, printable } from '../../render/text';
import type { TopAnswer } from './frames';

/** node_exporter runs as a user of its own. */
const readableByAll = 0o644;

export function fileDisplay(path: string, options: CommonOptions): Display {
  return {
    show({ answer }) {
      saveFile(path, formatAnswer(answer, { ...options, color: false }, 0), readableByAll);
      return true;
    },
  };
}

const mostFindingLines = 2;

/** Every sentence takes one line, and the findings come first, where a short screen cannot lose them. */
function screenText(answer: TopAnswer, options: CommonOptions): string {
  const style = styleOf(process.stdout, options);
  const faults = answer.findings.filter(
    ({ severity, ignored, causedBy }) => severity !== 'info' && !ignored && !causedBy,
  );
  const findings = faults.slice(0, mostFindingLines).map(({ severity, title, id }, place) => {
    const more =
      place === mostFindingLines - 1 && faults.length > mostFindingLines
        ? `(+${faults.length - mostFindingLines}) `
        : '';
    const { text: mark, tone = 'bad' } = checkMarks[severity === 'error' ? 'fail' : 'warn'];
    return toned(`${mark} ${more}${title} [${id}]`, tone);
  });
  const oneLine = (block: Block) =>
    'text' in block ? { ...block, text: cut(printable(block.text), style.width) } : block;
  return [...findings, ...answer.screenBlocks(style.width)]
    .map((block) => renderTerminal([oneLine(block)], style))
    .join('');
}

/** The whole terminal. The findings of the last frame, with their fixes, are left behind in the usual screen. */
export function screenDisplay(options: CommonOptions, quit: () => void): Display<TopAnswer> {
  let screen: Screen | undefined;
  let latest: TopAnswer | undefined;
  return {
    show({ answer, isLast }) {
      latest = answer;
      if (isLast) return true;
      screen ??= new Screen(() => screenText(latest ?? answer, options), quit);
      return screen.draw();
    },
    close() {
      screen?.close();
      if (!latest) return;
      // An exit code of 1 needs its reason, which without a finding is in the frame.
      const blocks = allBlocks(
        { ...latest, blocks: latest.ok === false ? latest.blocks : [] },
        Boolean(options.verbose),
      );
      if (blocks.length > 0) void writeResult(renderTerminal(blocks, styleOf(process.stdout, options)));
    },
  };
}
