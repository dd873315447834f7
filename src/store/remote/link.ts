import type { Socket } from 'node:net';
import { Failure } from '../../finding/failure.ts';
import { type Call, errorOf, onMessage, post, type Reply } from './wire.ts';

const lost = (): Failure => new Failure('outside', 'The service that held the store stopped. Run the command again.');

/** A command's end of the connection to a service. */
export class Link {
  readonly #socket: Socket;
  readonly #waiting = new Map<number, (reply?: Reply) => void>();
  #calls = 0;

  constructor(socket: Socket) {
    this.#socket = socket;
    onMessage<Reply>(socket, (reply) => this.#waiting.get(reply.id)!(reply));
    socket.on('error', () => {});
    socket.on('close', () => {
      for (const settle of this.#waiting.values()) settle();
    });
  }

  call<T>(target: number, method: string, parameters: readonly unknown[] = [], after?: Call['after']): Promise<T> {
    if (this.#socket.destroyed) return Promise.reject(lost());
    const id = ++this.#calls;
    return new Promise((resolve, reject) => {
      post(this.#socket, { id, target, method, parameters, after });
      this.#waiting.set(id, (reply) => {
        this.#waiting.delete(id);
        if (!reply || reply.error) reject(reply?.error ? errorOf(reply.error) : lost());
        else resolve((after === 'keep' ? id : reply.value) as T);
      });
    });
  }

  /** Gives a target for further calls. */
  open(target: number, method: string, parameters: readonly unknown[]): Promise<number> {
    return this.call(target, method, parameters, 'keep');
  }

  /** For a method that gives a generator. */
  async *iterate<T>(target: number, method: string, parameters: readonly unknown[]): AsyncGenerator<T> {
    const generator = await this.open(target, method, parameters);
    try {
      for (;;) {
        const { done, value } = await this.call<IteratorResult<T>>(generator, 'next');
        if (done) return;
        yield value;
      }
    } finally {
      await this.call(generator, 'return', [], 'forget');
    }
  }

  close(): void {
    this.#socket.destroy();
  }
}
