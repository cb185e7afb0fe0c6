import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { PackageChecker } from '../../../src/core/packages/check-file.ts';
import { analyze } from '../../../src/core/packages/check/analysis.ts';
import { checkFile } from '../../../src/core/packages/check/check.ts';
import { editsForChange, errorHandlingOf } from '../../../src/core/packages/dispositions.ts';
import { applyEdits } from '../../../src/core/packages/text-edits.ts';
import { readPackage } from '../../../src/core/packages/read-package.ts';
import * as build from '../../support/dtsx.ts';
import { samplePackages, samplePath, sampleText } from '../../support/samples.ts';

const { assign, computed, connection, dtsx, link, parameter, sequence, sql, variable } = build;

const checkPackageFile = async (path) => (await new PackageChecker().check(path))[0].problems;
const found = (text) =>
  checkFile(analyze('a.dtsx', text)).problems.map(({ severity, span, message }) => ({
    severity,
    at: text.slice(span.start, span.end),
    message,
  }));
const codes = (text) => checkFile(analyze('a.dtsx', text)).problems.map(({ code }) => code);

test.each(samplePackages())('%s is clean', async (path) => {
  expect(await checkPackageFile(samplePath(path))).toEqual([]);
});

describe('variables and expressions', () => {
  test('an unknown variable is underlined exactly, past entities and line breaks', () => {
    const expression = build.propertyExpression('X', '"<\n>" + "&" + @[User::rows]');
    const text = dtsx([variable('Rows', 0), expression]).replaceAll('\n', '\r\n');
    expect(found(text)).toEqual([
      {
        severity: 'error',
        at: '@[User::rows]',
        message: 'Unknown variable User::rows. Did you mean User::Rows?',
      },
    ]);
  });

  test('a place in a CDATA section is found too', () => {
    const text = dtsx([
      '<DTS:PropertyExpression DTS:Name="X"><![CDATA["&amp;" < @b + 1]]></DTS:PropertyExpression>',
    ]);
    expect(found(text)).toMatchObject([{ at: '@b' }]);
  });

  test('a variable is seen inside its container and its handlers, and nowhere else', () => {
    const inside = [
      variable('n', 0),
      assign('A', '@n = 1'),
      build.handler('OnError', [assign('H', '@n')]),
    ];
    expect(found(dtsx([sequence('S', inside), assign('B', '@[User::n] = 2')]))).toMatchObject([
      { at: '@[User::n]', message: expect.stringContaining('declared in "S"') },
    ]);
  });

  test('bindings, loops and system names are checked', () => {
    const text = dtsx([
      sql(
        'A',
        '',
        {},
        { parameters: ['System::PackageName', 'System::Nope'], results: { 0: 'User::r' } },
      ),
      build.forLoop('L', ['@i = 0', '@[$Package::p] = 1', ''], []),
      build.call('C', 'C.dtsx', { p: '$Package::q' }),
    ]);
    expect(found(text).map(({ at }) => at)).toEqual([
      'System::Nope',
      'User::r',
      '@i',
      '=',
      '$Package::q',
    ]);
  });

  test('what is switched off is not checked, and what is disabled only warns', () => {
    const text = dtsx([
      variable('v', 0, { Expression: '@gone +' }),
      sql('A'),
      assign('B', '@gone = 1', { Disabled: 'True' }),
      link('A', 'B', { Expression: '@gone ==' }),
    ]);
    expect(found(text)).toMatchObject([{ severity: 'warning', at: '@gone' }]);
  });

  test('a bare word outside a data flow is an error', () => {
    expect(found(dtsx([computed('v', 0, 'Rows + 1')]))).toMatchObject([
      { severity: 'error', at: 'Rows' },
    ]);
  });

  test("an add-on's expression is not read as one of SSIS's", () => {
    const text = dtsx([assign('A', 'if x then 1')]);
    expect(codes(text)).toEqual(['expression-syntax']);
    expect(codes(text.replace('Microsoft.ExpressionTask', 'Acme.ExpressionTask'))).toEqual([]);
  });

  test('an assignment in a constraint is a warning', () => {
    const assigning = link('A', 'B', { EvalOp: 1, Expression: '@[User::Go] = 1' });
    expect(found(dtsx([variable('Go', 0), sql('A'), sql('B'), assigning]))).toMatchObject([
      { severity: 'warning', at: '@[User::Go]', message: expect.stringContaining('==') },
    ]);
  });

  test('a constraint must join two siblings', () => {
    expect(found(dtsx([sql('A'), link('A', 'B')]))).toMatchObject([{ at: 'Package\\B' }]);
  });

  test("either form of a derived column's expression is checked, and a fault in both shows once", () => {
    const text = sampleText('Warehouse/Nightly/LoadDimCustomer.dtsx');
    expect(codes(text.replace('[UPPER](', '[UPPER](('))).toEqual(['expression-syntax']);
    expect(codes(text.replace('>UPPER(', '>UPPER(('))).toEqual(['expression-syntax']);
    expect(codes(text.replaceAll('$Project::SourceSystem', 'User::X'))).toEqual([
      'unknown-variable',
    ]);
  });
});

describe('files on disk', () => {
  const folder = mkdtempSync(join(tmpdir(), 'ssis-check-'));
  const path = join(folder, 'A.dtsx');
  afterAll(() => rmSync(folder, { recursive: true }));

  test('project parameters are checked only beside a Project.params', async () => {
    const text = dtsx([computed('v', 0, '@[$Project::BatchSise]')]).replaceAll('\n', '\r\n');
    writeFileSync(path, `\uFEFF${text}`);
    expect(await new PackageChecker().check(path)).toEqual([
      { file: path, problems: [], unchecked: ['$Project::BatchSise'] },
    ]);

    writeFileSync(join(folder, 'project.params'), sampleText('Warehouse/Nightly/Project.params'));
    const [{ line, column, message }] = await checkPackageFile(path);
    expect(text.split('\r\n')[line - 1].slice(column - 1)).toMatch(/^@\[\$Project::BatchSise/);
    expect(message).toContain('Did you mean $Project::BatchSize?');
  });

  test('a package does not pass while its Project.params cannot be read', async () => {
    writeFileSync(join(folder, 'project.params'), '<<<<<<< HEAD');
    expect(await checkPackageFile(path)).toMatchObject([
      { severity: 'error', message: expect.stringContaining('against project.params') },
    ]);
  });

  test('a missing file is refused', async () => {
    await expect(checkPackageFile(join(folder, 'B.dtsx'))).rejects.toThrow('no such file');
  });
});

describe('passwords', () => {
  const USER_KEY_CIPHER_TEXT = 'AQAAANCMnd8BFdERjHoAwE/Cl+sBAAAAAAAA';
  const password = (marks) =>
    `<DTS:Password DTS:Name="Password" Sensitive="1"${marks}>hunter2</DTS:Password>`;

  test.each([
    connection('C', 'Server=x;Password=hunter2;'),
    connection('C', 'Server=x', '{1}', password('')),
    parameter('DbPassword', 'hunter2'),
    parameter('Target', 'uid=a;PWD=hunter2'),
    variable('ftpPwd', 'hunter2'),
    computed('c', '', '"Server=" + @[System::MachineName] + ";Password=hunter2"'),
  ])('a plain one is a warning that does not repeat it: %#', (part) => {
    const problems = found(dtsx([part]));
    expect(problems).toMatchObject([
      { severity: 'warning', message: expect.stringContaining('plain text') },
    ]);
    expect(problems[0].message).not.toContain('hunter2');
  });

  test.each([
    connection('C', 'Server=x;Password=;Persist Security Info=True'),
    connection('C', 'Server=x', '{1}', password(' Encrypted="1"')),
    connection('C', 'Server=x', '{1}', password('').replace('hunter2', USER_KEY_CIPHER_TEXT)),
    parameter('DbPassword', 'AQAAANCM', { Sensitive: 'True' }),
    parameter('DbPassword', ''),
    variable('PasswordFile', 'C:\\a.txt'),
    computed('c', '', `"Password='" + @[System::MachineName] + "';"`),
  ])('this holds none: %#', (part) => {
    expect(found(dtsx([part]))).toEqual([]);
  });
});

describe('error outputs', () => {
  const EMPLOYEES = sampleText('HR/Employees/LoadEmployees.dtsx');
  const conversion = 'Package\\Load Employees\\Data Conversion';
  const change = (text, wanted) =>
    applyEdits(text, editsForChange(readPackage(text), { faults: ['onTruncation'], ...wanted }));

  test('one column changes one value and no other byte', () => {
    const text = `\uFEFF${EMPLOYEES.replace(/\n(?= {4}<)/g, '\r\n')}`;
    const column = `${conversion}.Outputs[Data Conversion Output].Columns[Converted Occupation]`;
    const after = change(text, {
      component: conversion,
      sites: [column],
      disposition: 'RedirectRow',
    });
    expect(after).toBe(
      text.replace(
        /(name="Converted Occupation"\s+truncationRowDisposition=")FailComponent/,
        '$1RedirectRow',
      ),
    );
    expect(after).not.toBe(text);
    expect(change(after, { component: conversion, disposition: 'FailComponent' })).toBe(text);
  });

  test('all columns change together, and other components stay', () => {
    const after = change(EMPLOYEES, {
      component: conversion,
      faults: ['onError', 'onTruncation'],
      disposition: 'IgnoreFailure',
    });
    expect(after.match(/IgnoreFailure/g)).toHaveLength(6);
    expect(after.replaceAll('IgnoreFailure', 'FailComponent')).toBe(EMPLOYEES);
  });

  test('Redirect Row is refused where the error output leads nowhere', () => {
    const wanted = {
      component: 'Package\\Load Employees\\Excel Source',
      disposition: 'RedirectRow',
    };
    expect(() => change(EMPLOYEES, wanted)).toThrow(
      'Nothing reads the error output of "Excel Source"',
    );
  });

  test('a redirect that leads nowhere is one warning for each component', () => {
    const text = EMPLOYEES.replaceAll(
      'truncationRowDisposition="FailComponent"',
      'truncationRowDisposition="RedirectRow"',
    );
    expect(found(text)).toMatchObject([
      {
        severity: 'warning',
        at: 'RedirectRow',
        message: expect.stringContaining('"Excel Source"'),
      },
    ]);
  });

  test('in the old formats a setting that is not used stays so', () => {
    const old = readFileSync('test/fixtures/packages/Version2.dtsx', 'utf8');
    const [read, rejects] = errorHandlingOf(readPackage(old));
    expect(read.errorTarget).toEqual(rejects.component);
    const wanted = {
      component: rejects.component.refId,
      faults: ['onError', 'onTruncation'],
      disposition: 'IgnoreFailure',
    };
    expect(change(old, wanted)).toBe(
      old.replace(
        '"In" errorRowDisposition="FailComponent"',
        '"In" errorRowDisposition="IgnoreFailure"',
      ),
    );
  });
});

describe('names that the package does not declare', () => {
  const script = (variables) =>
    dtsx([
      `<DTS:Executables><DTS:Executable DTS:refId="Package\\S" DTS:ObjectName="S" DTS:ExecutableType="Microsoft.ScriptTask"><DTS:ObjectData>
        <ScriptProject ReadOnlyVariables="${variables}"><BinaryItem>TVqQ</BinaryItem></ScriptProject>
      </DTS:ObjectData></DTS:Executable></DTS:Executables>`,
    ]);

  test("a script may read a calling package's variable, but not its parameter", () => {
    expect(found(script('User::Batch,$Package::Day'))).toMatchObject([
      { severity: 'warning', at: 'User::Batch', message: expect.stringContaining('calling') },
      { severity: 'error', at: '$Package::Day' },
    ]);
  });

  test("a binding may be to a caller's variable, unless it looks like a slip", () => {
    const text = dtsx([
      variable('Rows', 0),
      sql('A', '', {}, { parameters: ['User::RunId', 'User::Row'] }),
    ]);
    expect(found(text)).toMatchObject([
      { severity: 'warning', at: 'User::RunId' },
      { severity: 'error', at: 'User::Row' },
    ]);
  });

  test('a progress handler has its own system variables', () => {
    const task = assign('A', '@[System::ProgressComplete] + @[System::ProgressCountLow]');
    expect(found(dtsx([build.handler('OnProgress', [task])]))).toEqual([]);
  });
});

describe('the flow of a container', () => {
  const tasks = (...names) => names.map((name) => assign(name, '1'));
  const links = (...pairs) => pairs.map(([from, to]) => link(from, to, { ObjectName: from + to }));

  test('a circle is reported once, at the constraint that points backwards', () => {
    const text = dtsx([...tasks('A', 'B', 'C', 'D', 'E'), ...links('DB', 'CD', 'BC', 'AB', 'DE')]);
    expect(codes(text)).toEqual(['circular-constraints']);
    expect(found(text)).toMatchObject([
      { severity: 'error', at: 'DB', message: expect.stringContaining('"B" wait for "D"') },
    ]);
  });

  test('each circle is found, also one that nothing leads to and a task after itself', () => {
    expect(found(dtsx([...tasks('A', 'B', 'C'), ...links('AB', 'BA', 'CC')]))).toMatchObject([
      { at: 'BA' },
      { at: 'CC', message: expect.stringContaining('"C" wait for itself') },
    ]);
  });

  test('branches that meet again are no circle', () => {
    expect(
      found(dtsx([...tasks('A', 'B', 'C', 'D'), ...links('AB', 'AC', 'BD', 'CD', 'AD')])),
    ).toEqual([]);
  });

  test('a circle in a disabled container is a warning', () => {
    const inside = [...tasks('A'), link('S\\A', 'S\\A')];
    const text = dtsx([sequence('S', inside, { Disabled: 'True' })]);
    expect(found(text)).toMatchObject([{ severity: 'warning', at: 'Constraint' }]);
  });

  test('a circle of 20,000 tasks is found', () => {
    const names = Array.from({ length: 20_000 }, (_, index) => `T${index}`);
    const ring = names.map((name, index) => link(name, names[(index + 1) % names.length]));
    expect(codes(dtsx([...tasks(...names), ...ring]))).toEqual(['circular-constraints']);
  });

  test('the second of two namesakes is an error, and a link between them is no circle', () => {
    const text = dtsx([...tasks('A'), sequence('A', []), link('A', 'A')]);
    const { problems } = checkFile(analyze('a.dtsx', text));
    expect(problems).toMatchObject([{ code: 'duplicate-name', severity: 'error' }]);
    expect(problems[0].span).toEqual(readPackage(text).children[1].nameSpan);
  });

  test('a name may be used again in another container or in a handler', () => {
    const text = dtsx([
      ...tasks('A'),
      sequence('S', tasks('A')),
      build.handler('OnError', tasks('A')),
    ]);
    expect(found(text)).toEqual([]);
  });
});
