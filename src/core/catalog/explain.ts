import { ExplainedError } from '../errors.ts';
import { SqlServerError } from '../sql.ts';

/** Its own type, because running through SQL Server Agent may still work. */
export class SqlLoginRefusedError extends ExplainedError {
  constructor(options?: ErrorOptions) {
    super(
      'refused',
      'The SSIS catalog does not let a SQL login do this, whatever its roles (error 27123).',
      'Connect with a Windows account.',
      options,
    );
  }
}

export type Explanations = Readonly<Record<number, readonly [problem: string, nextStep: string]>>;

export const SQL_LOGIN_REFUSED = 27123;

const GENERAL: Explanations = {
  229: ['This login lacks a permission that this needs', 'Ask an administrator to grant it.'],
  916: ['This login may not open the database', 'Ask an administrator to add it as a user.'],
  1205: ['The server chose this request as a deadlock victim', 'Try again.'],
  1222: ['The catalog stayed locked for too long', 'Try again; its clean-up job may be running.'],
  3906: ['SSISDB is read-only on this server', 'Connect to the primary replica.'],
};

/**
 * Puts a server error into plain words, by number, since the server's own are localised and often
 * name nothing. Any other error comes back as it is.
 */
export function explainServerError(error: unknown, particular: Explanations = {}): unknown {
  if (!(error instanceof SqlServerError)) {
    return error;
  }
  if (error.number === SQL_LOGIN_REFUSED) {
    return new SqlLoginRefusedError({ cause: error });
  }
  const explanation = particular[error.number] ?? GENERAL[error.number];
  if (!explanation) {
    return error;
  }
  const [problem, nextStep] = explanation;
  return new ExplainedError('refused', `${problem} (error ${error.number}).`, nextStep, {
    cause: error,
  });
}
