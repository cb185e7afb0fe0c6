import { styleText } from 'node:util';
import { messageLine, severityOf } from '../core/runs/format.ts';
import type { RunMessage } from '../core/runs/message.ts';
import { maskPasswords } from '../core/secrets.ts';
import { oneLine, withoutControls } from '../core/text.ts';

export type Tone = 'error' | 'warning' | 'success' | 'information' | 'detail';

const COLOURS = {
  error: 'red',
  warning: 'yellow',
  success: 'green',
  information: 'reset',
  detail: 'dim',
} as const;

/** The fields that `--json` gives for every message. */
export function messageRecord(message: RunMessage): object {
  const { id, time, type, source, packagePath, text } = message;
  // With these, a saved run is diagnosed as the live one was.
  const { packageName, executionPath, subcomponent, code } = message;
  return {
    id,
    time,
    type,
    source,
    packagePath,
    text,
    packageName,
    executionPath,
    subcomponent,
    code,
  };
}

/** Results go to standard output and everything else to standard error, always as inert text. */
export class Output {
  constructor(private readonly wantsJson: () => boolean) {}

  get isJson(): boolean {
    return this.wantsJson();
  }

  /** One line of JSON under `--json`, and the text otherwise. */
  result(record: object, text: string, tone?: Tone): void {
    if (this.isJson) {
      this.record(record);
    } else {
      this.text(text, tone);
    }
  }

  /** One line of JSON. */
  record(record: object): void {
    // JSON.stringify leaves the C1 controls and the overrides of direction, which terminals obey.
    const json = JSON.stringify(record).replace(/[\u007f-\u009f\u202d\u202e]/g, unicodeEscape);
    clearProgress();
    process.stdout.write(`${json}\n`);
  }

  message(message: RunMessage, extra: object = {}): void {
    if (this.isJson) {
      this.record({ ...extra, ...messageRecord(message) });
    } else {
      this.text(messageLine(message), severityOf(message.type));
    }
  }

  /** Whatever `--json` says. */
  text(text: string, tone?: Tone): void {
    writeLine(process.stdout, text, tone);
  }

  /** A refusal may quote a value, and pipelines keep what is printed. */
  note(text: string, tone?: Tone): void {
    this.noteAlreadyMasked(maskPasswords(text), tone);
  }

  /**
   * For text whose values were masked as it was put together. Masking the whole again would take
   * our own words for secrets, such as the type in `parameter Password: String`.
   */
  noteAlreadyMasked(text: string, tone?: Tone): void {
    writeLine(process.stderr, text, tone);
  }

  /** What a long command is doing, until the next line replaces it. A log gets none of it. */
  progress(step: string): void {
    if (process.stderr.isTTY) {
      clearProgress();
      // A line that wrapped could not be taken back.
      process.stderr.write(`${oneLine(step)}…`.slice(0, (process.stderr.columns || 80) - 1));
      showsProgress = true;
    }
  }

  warn(...warnings: (string | undefined)[]): void {
    for (const warning of warnings.filter(Boolean)) {
      this.note(`Warning: ${warning}`, 'warning');
    }
  }

  /** Resolves when a slow reader has caught up, or has gone. */
  drained(): Promise<void> {
    return new Promise((resolve) => process.stdout.write('', () => resolve()));
  }
}

let showsProgress = false;

function clearProgress(): void {
  if (showsProgress) {
    process.stderr.write('\r\u001b[K');
    showsProgress = false;
  }
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

function writeLine(stream: NodeJS.WriteStream, text: string, tone: Tone = 'information'): void {
  const inert = withoutControls(text);
  const isColoured = tone !== 'information' && stream.isTTY && stream.hasColors();
  clearProgress();
  stream.write(`${isColoured ? styleText(COLOURS[tone], inert) : inert}\n`);
}
