import type { Catalog } from '../catalog/catalog.ts';
import { ParameterObjectType } from '../catalog/codes.ts';
import { explainServerError } from '../catalog/explain.ts';
import { declareBoundValue } from '../catalog/variants.ts';
import { ExplainedError } from '../errors.ts';
import {
  bind,
  firstRowOf,
  ReplyLostError,
  SqlServerError,
  TimedOutError,
  WHEN_SERVER_IS_SLOW,
  type SqlParameters,
} from '../sql.ts';
import { retry } from '../waiting.ts';
import { bindingGuard, UNRESOLVED_BINDING } from './binding-guard.ts';
import type { Assignment, Calls } from './options/option.ts';
import { callsOf } from './options/options.ts';
import { repeatedPathGuard } from './properties/overrides.ts';
import type { ExecutionRequest, PropertyOverride } from './request.ts';
import { startExplanations } from './start-errors.ts';

/** The catalog-wide creation lock was busy; deadlock victim. Neither has started anything. */
const WORTH_RETRYING = [27195, 1205];
const RETRIES = {
  patienceMs: Infinity,
  mostLooks: 3,
  pausesMs: [250, 1000],
  endures: (error: unknown) =>
    error instanceof SqlServerError && WORTH_RETRYING.includes(error.number),
};
/** The catalog itself waits 10 seconds for its lock, and is slow for logins that are not admins. */
const TIMEOUT_MS = 120_000;

/** Creates the execution and sets all its values in one round trip. It does not start it. */
export async function createExecution(
  catalog: Catalog,
  request: ExecutionRequest,
  signal?: AbortSignal,
): Promise<string> {
  const calls = callsOf(request);
  const { sql, parameters } = creationBatch(request, calls);
  try {
    const result = await retry(catalog.clock, { ...RETRIES, signal }, () =>
      catalog.connection.query(sql, parameters, { leastTimeoutMs: TIMEOUT_MS, signal }),
    );
    return firstRowOf<{ executionId: string }>(result, result.resultSets.length - 1).executionId;
  } catch (error) {
    throw explain(error, catalog, request, calls.assignments);
  }
}

function explain(
  error: unknown,
  catalog: Catalog,
  request: ExecutionRequest,
  assignments: Assignment[],
): unknown {
  if (error instanceof TimedOutError && !error.wasSilent) {
    return new ExplainedError(
      'refused',
      `The server took more than ${error.timeoutMs / 1000} s over catalog.create_execution. Nothing was started.`,
      WHEN_SERVER_IS_SLOW,
      { cause: error },
    );
  }
  if (error instanceof ReplyLostError) {
    return new ExplainedError(
      'refused',
      'The connection was lost while the run was being prepared. Nothing was started.',
      'Check the network and try again.',
      { cause: error },
    );
  }
  if (error instanceof SqlServerError && error.number === UNRESOLVED_BINDING) {
    const nextStep = 'Choose an environment that has the variable, or give it a value.';
    return new ExplainedError('input', error.errors[0].text, nextStep, { cause: error });
  }
  const failedAt = error instanceof SqlServerError && error.result.resultSets.at(-1)?.rows[0]?.[0];
  const name = typeof failedAt === 'number' ? assignments[failedAt]?.name : undefined;
  const parameter = name === undefined ? undefined : `the parameter ${name}`;
  return explainServerError(error, startExplanations(catalog.features, request, parameter));
}

interface Batch {
  sql: string;
  parameters: SqlParameters;
}

const CHECK_RETURN_CODE = `IF @return_code <> 0 THROW 50000, N'The catalog refused to prepare the execution.', 1;`;

// Many of the catalog's errors do not end a batch, so without TRY a value could be skipped.
function creationBatch(request: ExecutionRequest, calls: Calls): Batch {
  const workers = request.scaleOut ? request.scaleOut.workers : [];
  const steps = [
    createStep(request, calls),
    ...workers.map((worker, index) => workerStep(worker.id, index)),
    ...calls.properties.map(propertyStep),
    ...calls.assignments.map(assignmentStep),
  ];
  const nameOf = (override: Assignment): string => `@name${calls.assignments.indexOf(override)}`;
  return {
    sql: `SET NOCOUNT ON;
DECLARE @execution_id bigint, @return_code int, @assignment int, @message nvarchar(2048);
BEGIN TRY
${bindingGuard(request, nameOf) ?? ''}
${steps.map((step) => `${step.sql}\n${CHECK_RETURN_CODE}`).join('\n')}
SELECT @execution_id AS executionId;
END TRY
BEGIN CATCH
SELECT @assignment AS failedAssignment;
THROW;
END CATCH;`,
    parameters: Object.fromEntries(steps.flatMap((step) => Object.entries(step.parameters))),
  };
}

function createStep({ path, reference }: ExecutionRequest, { createArguments }: Calls): Batch {
  const args = [
    '@folder_name = @folder_name',
    '@project_name = @project_name',
    '@package_name = @package_name',
    '@reference_id = @reference_id',
    ...createArguments,
    '@execution_id = @execution_id OUTPUT',
  ];
  return {
    sql: `EXEC @return_code = SSISDB.catalog.create_execution ${args.join(', ')};`,
    parameters: {
      folder_name: bind.text(path.folder),
      project_name: bind.text(path.project),
      package_name: bind.text(path.package),
      reference_id: bind.bigint(reference?.id ?? null),
    },
  };
}

function workerStep(workerId: string, index: number): Batch {
  return {
    sql: `EXEC @return_code = SSISDB.catalog.add_execution_worker
  @execution_id = @execution_id, @workeragent_id = @worker${index};`,
    parameters: { [`worker${index}`]: bind.text(workerId) },
  };
}

function propertyStep({ path, value, sensitive }: PropertyOverride, index: number): Batch {
  if (value === undefined) {
    const problem = `The sensitive override of ${path} has no value.`;
    throw new ExplainedError('input', problem, 'Enter it, or leave the override out.');
  }
  return {
    sql: `${repeatedPathGuard(`@path${index}`)}
EXEC @return_code = SSISDB.catalog.set_execution_property_override_value @execution_id = @execution_id,
  @property_path = @path${index}, @property_value = @property${index}, @sensitive = ${sensitive ? 1 : 0};`,
    parameters: { [`path${index}`]: bind.text(path), [`property${index}`]: bind.longText(value) },
  };
}

function assignmentStep(assignment: Assignment, index: number): Batch {
  if (assignment.value === undefined) {
    throw new ExplainedError(
      'input',
      `The sensitive parameter ${assignment.name} has no value.`,
      'Enter it, or leave the parameter as the server has it.',
    );
  }
  const value = declareBoundValue(`value${index}`, assignment, assignment.value);
  return {
    sql: `SET @assignment = ${index};
${value.sql}
EXEC @return_code = SSISDB.catalog.set_execution_parameter_value @execution_id = @execution_id,
  @object_type = ${ParameterObjectType[assignment.scope]}, @parameter_name = @name${index}, @parameter_value = @value${index};`,
    parameters: { ...value.parameters, [`name${index}`]: bind.text(assignment.name) },
  };
}
