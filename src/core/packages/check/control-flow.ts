// Whether the tasks of one container and the constraints between them make a flow that can run.
import { groupBy } from '../../group-by.ts';
import type { Constraint, Executable } from '../model.ts';
import type { PackageProblem } from './problem.ts';

type Severity = PackageProblem['severity'];

interface Link {
  constraint: Constraint;
  from: Executable;
  to: Executable;
}

export function checkControlFlow(owner: Executable, severity: Severity): PackageProblem[] {
  return [
    ...checkConstraintEnds(owner),
    ...checkNames(owner, severity),
    ...checkCircles(owner, severity),
  ];
}

function checkConstraintEnds(owner: Executable): PackageProblem[] {
  const children = new Set(owner.children.map(({ refId }) => refId));
  return owner.constraints
    .flatMap(({ from, to }) => [from, to])
    .filter(({ text }) => !children.has(text))
    .map(({ text, span }) => ({
      code: 'unknown-task',
      severity: 'error',
      message: `This constraint names "${text}", which is no task or container in "${owner.name}". Correct the name or remove the constraint.`,
      span,
    }));
}

function checkNames(owner: Executable, severity: Severity): PackageProblem[] {
  return repeatsAmong(owner.children, ({ name }) => name).map(({ name, nameSpan }) => ({
    code: 'duplicate-name',
    severity,
    message: `"${owner.name}" already has a task or container named "${name}". Rename or remove one of them.`,
    span: nameSpan,
  }));
}

/** Those whose key an earlier one has. */
function repeatsAmong(children: Executable[], keyOf: (child: Executable) => string): Executable[] {
  const seen = new Set<string>();
  return children.filter((child) => {
    const isRepeat = seen.has(keyOf(child));
    seen.add(keyOf(child));
    return isRepeat;
  });
}

function checkCircles(owner: Executable, severity: Severity): PackageProblem[] {
  return closingLinks(linksIn(owner)).map(({ constraint, from, to }) => {
    const circle =
      from === to
        ? `makes "${to.name}" wait for itself`
        : `makes "${to.name}" wait for "${from.name}", which itself comes after "${to.name}"`;
    return {
      code: 'circular-constraints',
      severity,
      message: `This constraint ${circle}. Remove a constraint of the circle. To repeat tasks, use a loop container.`,
      span: constraint.nameSpan,
    };
  });
}

/** An end that two namesakes share could mean either, so it is no evidence of a circle. */
function linksIn({ children, constraints }: Executable): Link[] {
  const byRefId = new Map(children.map((child) => [child.refId, child]));
  for (const shared of repeatsAmong(children, ({ refId }) => refId)) {
    byRefId.delete(shared.refId);
  }
  return constraints.flatMap((constraint) => {
    const from = byRefId.get(constraint.from.text);
    const to = byRefId.get(constraint.to.text);
    return from && to ? [{ constraint, from, to }] : [];
  });
}

/**
 * The links that lead back to a task on the way to them. Without these there is no circle. The
 * search keeps its own stack, since a generated chain may be longer than the call stack allows.
 */
function closingLinks(links: Link[]): Link[] {
  const unfollowed = groupBy(links, ({ from }) => from);
  // They are taken from the end.
  unfollowed.forEach((own) => own.reverse());
  // Starting where a run starts blames the link that points backwards.
  const waiting = new Set(links.map(({ to }) => to));
  const sources = [...unfollowed.keys()];
  const starts = [...sources.filter((task) => !waiting.has(task)), ...sources];

  const closing: Link[] = [];
  for (const start of starts) {
    const way = [start];
    const onWay = new Set(way);
    for (let task = way.at(-1); task; task = way.at(-1)) {
      const link = unfollowed.get(task)?.pop();
      if (!link) {
        way.pop();
        onWay.delete(task);
      } else if (onWay.has(link.to)) {
        closing.push(link);
      } else {
        way.push(link.to);
        onWay.add(link.to);
      }
    }
  }
  return closing;
}
