import { appendToFile } from '../collect/io/save';
import { heading } from '../render/blocks';
import { csvColumns, csvHeader, csvRows } from '../render/csv';
import { renderGithub } from '../render/github';
import { renderJson, withPlainValues } from '../render/json';
import { renderJunit } from '../render/junit';
import { renderMarkdown } from '../render/markdown';
import { renderPrometheus } from '../render/prometheus';
import { renderTerminal } from '../render/terminal';
import type { Verdict } from '../render/verdict';
import type { Answer } from './answer';
import { allBlocks, asideBlocks } from './blocks';
import { metricsOf } from './metrics';
import { reportLostOutput, type StyleOptions, styleOf, writeToStandardError } from './streams';

const schemaVersion = 1;

export function jsonDocument({
  command,
  status,
  source,
  data,
  findings,
}: Omit<Answer, 'blocks' | 'rows' | 'columns' | 'command'> & { command: string | null }): object {
  return { schemaVersion, command, status, source, ...withPlainValues(data), findings };
}

function verdictOf({ command, status, ok = false, checks = [], closing = [], findings }: Answer): Verdict {
  const summary = closing.flatMap((block) => (block.kind === 'text' ? block.text : [])).join(' ') || status;
  return { command, ok, summary, checks, findings };
}

function addStepSummary(answer: Answer): void {
  const path = process.env.GITHUB_STEP_SUMMARY;
  if (!path) return;
  const blocks = [heading(`cuda-inspect ${answer.command}`), ...allBlocks(answer, false)];
  try {
    // The file belongs to the runner, and earlier commands of the step may have written to it.
    appendToFile(path, `\n${renderMarkdown(blocks)}`);
  } catch (error) {
    reportLostOutput(`the step summary ${path}`, error);
  }
}

/** In a live view, `frame` counts the answers from 0. JSON then takes a line each, and CSV has one header. */
type Render = (answer: Answer, options: StyleOptions, frame?: number) => string;

const csv: Render = (answer, options, frame) => {
  const columns = csvColumns(answer.rows, answer.columns);
  if (!frame || answer.status !== 'ok') {
    // CSV has no place for findings, so they go to standard error.
    const style = styleOf(process.stderr, options);
    writeToStandardError(renderTerminal(asideBlocks(answer, style.verbose).flat(), style));
  }
  return (frame ? '' : csvHeader(columns)) + csvRows(answer.rows, columns);
};

const github: Render = (answer) => {
  addStepSummary(answer);
  return renderGithub(verdictOf(answer));
};

/** The part of a view that a format is made from. Only a verdict has checks. */
export type Shape = 'blocks' | 'data' | 'rows' | 'checks' | 'metrics';

/** A format is a row here. The values of --format, the help and the completions follow from it. */
export const renderers = {
  table: {
    shape: 'blocks',
    render: (answer, options) =>
      renderTerminal(
        allBlocks(answer, Boolean(options.verbose)),
        styleOf(answer.isAside ? process.stderr : process.stdout, options),
      ),
  },
  json: { shape: 'data', render: (answer, _, frame) => renderJson(jsonDocument(answer), frame !== undefined) },
  markdown: { shape: 'blocks', render: (answer, { verbose }) => renderMarkdown(allBlocks(answer, Boolean(verbose))) },
  csv: { shape: 'rows', render: csv },
  junit: { shape: 'checks', render: (answer) => renderJunit(verdictOf(answer)) },
  github: { shape: 'checks', render: github },
  prometheus: { shape: 'metrics', render: (answer) => renderPrometheus(answer.command, metricsOf(answer)) },
} satisfies Record<string, { shape: Shape; render: Render }>;

/** These formats draw graphs, not answers. Their table of renderers is in `graph show`. */
export const drawingFormats = ['svg', 'dot', 'mermaid'] as const;

export type DrawingFormat = (typeof drawingFormats)[number];
export type Format = keyof typeof renderers | DrawingFormat;

export const isDrawing = (format: Format): format is DrawingFormat => !(format in renderers);
export const shapeOf = (format: Format): Shape => (isDrawing(format) ? 'data' : renderers[format].shape);

const answerFormats = Object.keys(renderers) as Format[];

export const commonFormats = answerFormats.filter((format) => !['checks', 'metrics'].includes(shapeOf(format)));
export const verdictFormats = answerFormats.filter((format) => shapeOf(format) === 'checks');
export const formats = [...answerFormats, ...drawingFormats];
