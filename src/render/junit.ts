import { findingDetails, type Verdict } from './verdict';
import { xml } from './xml';

interface Case {
  name: string;
  outcome: 'failure' | 'skipped' | undefined;
  message: string;
  details: string[];
}

function casesOf({ ok, summary, checks, findings }: Verdict): Case[] {
  const ofChecks = checks.map(({ name, status, detail }): Case => {
    // With its findings ignored, a failed step must not fail the report while the command passes.
    const outcome =
      status === 'fail' && !ok ? 'failure' : status === 'pass' || status === 'warn' ? undefined : 'skipped';
    return { name, outcome, message: detail, details: [] };
  });
  const ofFindings = findings.map((finding): Case => {
    const outcome = finding.ignored ? 'skipped' : finding.severity === 'error' && !ok ? 'failure' : undefined;
    return {
      name: finding.id,
      outcome,
      message: `${finding.severity}: ${finding.title}`,
      details: findingDetails(finding),
    };
  });
  const cases = [...ofChecks, ...ofFindings];
  // A verdict that could not be reached has no failed step, and is still no pass.
  const looksPassed = !cases.some(({ outcome }) => outcome === 'failure');
  return !ok && looksPassed
    ? [...cases, { name: 'verdict', outcome: 'failure', message: summary, details: [] }]
    : cases;
}

export function renderJunit(verdict: Verdict): string {
  const cases = casesOf(verdict);
  const suite = `cuda-inspect.${verdict.command}`;
  const count = (outcome: Case['outcome']) => cases.filter((each) => each.outcome === outcome).length;
  const totals = `tests="${cases.length}" failures="${count('failure')}" errors="0" skipped="${count('skipped')}"`;
  const caseText = ({ name, outcome, message, details }: Case) => {
    const body = [message, ...details].map(xml).join('\n');
    const inner = outcome
      ? `<${outcome} message="${xml(message)}">${body}</${outcome}>`
      : `<system-out>${body}</system-out>`;
    return `    <testcase classname="${suite}" name="${xml(name)}">${inner}</testcase>`;
  };
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite name="${suite}" ${totals}>`,
    ...cases.map(caseText),
    '  </testsuite>',
    '</testsuites>',
    '',
  ].join('\n');
}
