import { parseProjectPath, splitPath, type ProjectPath } from '../../core/catalog/paths.ts';
import type { Source } from '../../core/configuration/deployment/source.ts';
import { ExplainedError } from '../../core/errors.ts';
import { counted } from '../../core/text.ts';
import { configurationOption } from '../arguments.ts';
import type { Cli } from '../cli.ts';
import { ExitCode } from '../exit-codes.ts';

interface DeployOptions {
  dryRun?: boolean;
  force?: boolean;
  configuration?: string;
}

export function addDeployCommand(cli: Cli): void {
  cli.program
    .command('deploy')
    .description('deploy a project, creating its folder if need be, or one package')
    .argument('<file>', "an .ispac, a project's folder or .dtproj, or a .dtsx")
    .argument('<folder>', 'the catalog folder; for a .dtsx, folder/project')
    .addOption(configurationOption())
    .option('--dry-run', 'show what would change, and change nothing')
    .option('--force', 'deploy even if something would be lost or break, or nothing differs')
    .action((file: string, folder: string, options: DeployOptions) =>
      run(cli, file, folder, options),
    );
}

async function run(cli: Cli, file: string, folder: string, options: DeployOptions): Promise<void> {
  const { deploy } = await import('../../core/configuration/deployment/deploy.ts');
  const { isStopped, planText, sectionsOf, subjectOf } =
    await import('../../core/configuration/deployment/describe.ts');
  const { planDeployment } = await import('../../core/configuration/deployment/plan.ts');
  const { readFileToDeploy } = await import('../../core/configuration/deployment/source.ts');
  const { output } = cli;
  const { dryRun, force } = options;

  const source = await readFileToDeploy(file, options.configuration);
  const path = destinationOf(source, folder);
  output.progress('Comparing with the server');
  const catalog = await cli.catalog();
  const plan = await planDeployment(catalog, source, path);
  const changes = sectionsOf(plan);
  const stops = isStopped(plan) && !force;
  if (dryRun || stops) {
    output.result({ ...plan.path, deployed: false, changes }, planText(plan));
    if (stops) {
      const verdict = `${subjectOf(plan)} ${dryRun ? 'would not be' : 'was not'} deployed`;
      const reasons = changes.filter((one) => one.stops).map(({ title }) => title);
      output.note(`${verdict}. ${reasons.join('. ')}. Mend that, or add --force.`, 'error');
      process.exitCode = ExitCode.failed;
    } else if (!output.isJson) {
      output.note('\nThis was a dry run, so nothing was deployed.');
    }
    return;
  }
  if (plan.isDeployed && !force) {
    const packages = plan.contents.packages.map(({ name }) => name);
    const text = `${subjectOf(plan)} is already deployed, as version ${plan.replaces}.`;
    output.result({ ...plan.path, deployed: false, packages, changes }, text, 'success');
    return;
  }

  const hasWarning = changes.some((section) => section.isWarning);
  if (hasWarning || !output.isJson) {
    output.noteAlreadyMasked(`${planText(plan)}\n`, hasWarning ? 'warning' : undefined);
  }
  const onStep = (step: string): void => output.progress(step);
  const { warnings, ...deployment } = await deploy(catalog, plan, { force, onStep });
  output.warn(...warnings);
  const size = counted(deployment.packages.length, 'package');
  const text = `Deployed ${subjectOf(plan)}. The project has ${size}.`;
  output.result({ ...deployment, deployed: true, changes }, text, 'success');
}

function destinationOf(source: Source, text: string): ProjectPath {
  if (source.kind === 'package') {
    return parseProjectPath(text);
  }
  const [folder, project] = splitPath(text);
  if (!folder || project !== undefined) {
    const nextStep = `Give only the folder. The project keeps its own name, ${source.project.name}.`;
    throw new ExplainedError('input', `"${text}" is not the name of a folder.`, nextStep);
  }
  return { folder, project: source.project.name };
}
