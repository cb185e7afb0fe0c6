import { maskPasswords } from '../secrets.ts';
import { counted, oneLine } from '../text.ts';
import { isOk, type Finding } from './finding.ts';

const STATE_WIDTH = 8;

export function detailOf({ detail }: Finding): string {
  return oneLine(maskPasswords(detail));
}

export function findingLine(finding: Finding): string {
  return line(finding, detailOf(finding));
}

/** For a document, where a long detail wraps under its own indentation. */
export function findingParagraph(finding: Finding): string {
  const detail = `${' '.repeat(STATE_WIDTH + 2)}${detailOf(finding)}`;
  return finding.state === 'ok' ? findingLine(finding) : `${line(finding, '')}\n${detail}`;
}

export function summaryOf(findings: Finding[]): string {
  const problems = findings.filter((finding) => !isOk(finding)).length;
  const limited = findings.filter(({ state }) => state === 'limited').length;
  const limits = limited > 0 ? `, ${limited} limited` : '';
  return `${counted(findings.length, 'check')}: ${counted(problems, 'problem')}${limits}.`;
}

/** Safe to publish, because no finding's detail is left. `program` is what ran the checks. */
export function withoutNames(findings: Finding[], program: string): Finding[] {
  const versions = `${program}, Node ${process.versions.node}, ${process.platform} ${process.arch}`;
  return [
    { check: 'Program', state: 'ok', detail: versions },
    ...findings.map((finding) => ({ ...finding, detail: finding.codes?.join(', ') ?? '' })),
  ];
}

export function bugReport(findings: Finding[], program: string): string {
  return withoutNames(findings, program).map(findingLine).join('\n');
}

function line({ state, check, ms }: Finding, rest: string): string {
  const time = ms === undefined ? '' : `${ms} ms`;
  return `${state.padEnd(STATE_WIDTH)}${check.padEnd(25)}${time.padStart(8)}  ${rest}`.trimEnd();
}
