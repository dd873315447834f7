// An SFTP server in memory, with the habits that OpenSSH lacks: it logs in by prompt, and has none of its extensions.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import ssh2 from 'ssh2';
import { PASSWORD, USER } from './server.ts';

const { OK, EOF, NO_SUCH_FILE, FAILURE } = ssh2.utils.sftp.STATUS_CODE;

export interface OddHabits {
  readonly rename?: 'overwrites' | 'refuses';
  readonly neverLists?: boolean;
  /** It answers no read or write until this many are waiting. */
  readonly gathers?: number;
  /** The size that it states for an open file. */
  readonly states?: number;
  /** It answers a write with "end of file". */
  readonly losesWrites?: boolean;
  /** It wants a new password, and asks by a prompt or by the protocol's own request. */
  readonly expired?: 'prompt' | 'request';
}

function serve(sftp, files: Map<string, Buffer>, habits: OddHabits): void {
  const { rename, neverLists, gathers = 1, states, losesWrites } = habits;
  const nameOf = (path): string => path.toString().replace('./', '');
  const attrsOf = (name) => ({ mode: 0o100644, size: files.get(name)!.length, atime: 1, mtime: 1, uid: 1, gid: 1 });
  const describe = (id, path) => {
    if (path === '.') return sftp.attrs(id, { mode: 0o40755 });
    return files.has(nameOf(path)) ? sftp.attrs(id, attrsOf(nameOf(path))) : sftp.status(id, NO_SUCH_FILE);
  };
  const waiting: (() => void)[] = [];
  const gather = (answer: () => void): void => {
    if (waiting.push(answer) >= gathers) for (const next of waiting.splice(0)) next();
  };
  let unlisted: string[] = [];
  sftp.on('STAT', describe).on('LSTAT', describe);
  sftp.on('FSTAT', (id, path) => (states === undefined ? describe(id, path) : sftp.attrs(id, { size: states })));
  sftp.on('CLOSE', (id) => sftp.status(id, OK));
  sftp.on('REMOVE', (id, path) => sftp.status(id, files.delete(nameOf(path)) ? OK : NO_SUCH_FILE));
  sftp.on('OPENDIR', (id) => {
    unlisted = [...files.keys()];
    sftp.handle(id, Buffer.from('.'));
  });
  sftp.on('READDIR', (id) => {
    if (neverLists) return;
    const page = unlisted.splice(0, 2).map((filename) => ({ filename, longname: '', attrs: attrsOf(filename) }));
    page.length > 0 ? sftp.name(id, page) : sftp.status(id, EOF);
  });
  sftp.on('OPEN', (id, path, flags) => {
    if (flags & ssh2.utils.sftp.OPEN_MODE.TRUNC) files.set(nameOf(path), Buffer.alloc(0));
    sftp.handle(id, Buffer.from(path));
  });
  sftp.on('WRITE', (id, handle, _at, bytes) => {
    if (losesWrites) return sftp.status(id, EOF);
    files.set(nameOf(handle), Buffer.concat([files.get(nameOf(handle))!, bytes]));
    gather(() => sftp.status(id, OK));
  });
  // It gives less than is asked for, as a server may.
  sftp.on('READ', (id, handle, at, length) => {
    const bytes = files.get(nameOf(handle))!.subarray(at, at + Math.min(length, 20_000));
    bytes.length > 0 ? gather(() => sftp.data(id, bytes)) : sftp.status(id, EOF);
  });
  sftp.on('RENAME', (id, from, to) => {
    if (rename === 'refuses' && files.has(nameOf(to))) return sftp.status(id, FAILURE);
    files.set(nameOf(to), files.get(nameOf(from))!).delete(nameOf(from));
    sftp.status(id, OK);
  });
}

export async function startOddSftp(habits: OddHabits = {}) {
  const files = new Map<string, Buffer>();
  const key = ssh2.utils.generateKeyPairSync('ecdsa', { bits: 256 });
  const logins: string[] = [];
  const server = new ssh2.Server({ hostKeys: [key.private] }, (client) => {
    client.on('error', () => {});
    client.on('authentication', (login) => {
      const method = habits.expired === 'request' ? 'password' : 'keyboard-interactive';
      if (login.method !== method) return login.reject([method]);
      if (login.method === 'password') return login.requestChange('Expired', () => login.accept());
      login.prompt('Password:', ([answer]) => {
        logins.push(answer!);
        if (habits.expired) return login.prompt('New password:', () => login.accept());
        answer === PASSWORD ? login.accept() : login.reject(['keyboard-interactive']);
      });
    });
    client.on('session', (accept) => accept().on('sftp', (open) => serve(open(), files, habits)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `sftp://${USER}@127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    files,
    logins,
    settings: { url, password: PASSWORD, host_key: key.public },
    close: () => void server.close(),
  };
}
