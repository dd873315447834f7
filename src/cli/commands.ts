import type { Command } from './command.ts';

/** Every command, in the order of `--help`. Only the one that is asked for is loaded. */
export const commands: Readonly<Record<string, () => Promise<Command>>> = {
  init: async () => (await import('./commands/init.ts')).initCommand,
  lint: async () => (await import('./commands/lint.ts')).lintCommand,
  infer: async () => (await import('./commands/infer.ts')).inferCommand,
  check: async () => (await import('./commands/check.ts')).checkCommand,
  convert: async () => (await import('./commands/convert.ts')).convertCommand,
  write: async () => (await import('./commands/write.ts')).writeCommand,
  load: async () => (await import('./commands/load.ts')).loadCommand,
  run: async () => (await import('./commands/run.ts')).runCommand,
  serve: async () => (await import('./commands/serve.ts')).serveCommand,
  seen: async () => (await import('./commands/seen.ts')).seenCommand,
  status: async () => (await import('./commands/status.ts')).statusCommand,
  days: async () => (await import('./commands/status.ts')).daysCommand,
  alerts: async () => (await import('./commands/alerts.ts')).alertsCommand,
  files: async () => (await import('./commands/files.ts')).filesCommand,
  show: async () => (await import('./commands/show.ts')).showCommand,
  trace: async () => (await import('./commands/trace.ts')).traceCommand,
  replay: async () => (await import('./commands/repairs.ts')).replayCommand,
  backout: async () => (await import('./commands/repairs.ts')).backoutCommand,
  resolve: async () => (await import('./commands/repairs.ts')).resolveCommand,
  pause: async () => (await import('./commands/pause.ts')).pauseCommand,
  resume: async () => (await import('./commands/pause.ts')).resumeCommand,
  export: async () => (await import('./commands/export.ts')).exportCommand,
  import: async () => (await import('./commands/import.ts')).importCommand,
  sql: async () => (await import('./commands/sql.ts')).sqlCommand,
};
