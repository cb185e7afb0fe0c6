import { checkConnection } from '../../core/doctor/doctor.ts';
import { isOk, type Finding, type State } from '../../core/doctor/finding.ts';
import { detailOf, findingLine, summaryOf, withoutNames } from '../../core/doctor/text.ts';
import type { Cli } from '../cli.ts';
import { ExitCode } from '../exit-codes.ts';
import type { Tone } from '../output.ts';

const TONES: Record<State, Tone> = {
  ok: 'information',
  limited: 'detail',
  slow: 'warning',
  failed: 'error',
};

export function addDoctorCommand(cli: Cli): void {
  cli.program
    .command('doctor')
    .description('check what works on the server, what this login may do, and what is slow')
    .option('--bug-report', 'print only versions, error numbers and timings, and no names')
    .action(({ bugReport: isForReport = false }: { bugReport?: boolean }) =>
      doctor(cli, isForReport),
    );
}

async function doctor(cli: Cli, isForReport: boolean): Promise<void> {
  const print = (finding: Finding): void => {
    const { check, state, ms = null } = finding;
    const record = { check, ok: isOk(finding), detail: detailOf(finding), state, ms };
    cli.output.result(record, findingLine(finding), TONES[state]);
  };
  const { findings, isComplete } = await checkConnection(
    () => cli.connection(),
    isForReport ? () => undefined : print,
  );

  const allOk = findings.every(isOk);
  if (isForReport) {
    withoutNames(findings, `ssis ${cli.program.version()}`).forEach(print);
  } else {
    const offer = allOk ? '' : ' Add --bug-report for a copy that names nothing of yours.';
    cli.output.note(summaryOf(findings) + offer);
  }
  if (!allOk) {
    process.exitCode = isComplete ? ExitCode.failed : ExitCode.refused;
  }
}
