import { S3ServiceException } from '@aws-sdk/client-s3';
import { Fault, RefusedLogin } from '../fault.ts';

const CREDENTIALS = 'Check `access_key` and `secret_key`, or the credentials that the AWS SDK finds without them.';
const BUCKET = 'Check the bucket in `url`, and `region` or `server`.';

class Answer extends Fault {
  readonly status: number;

  constructor(error: S3ServiceException) {
    const status = error.$metadata.httpStatusCode ?? 0;
    const words = /^Unknown(Error)?$/.test(error.message) ? '' : ` "${error.message}"`;
    const advice = { 301: BUCKET, 403: `${CREDENTIALS} They must be allowed to use this prefix.` }[status];
    const passing = status >= 500 || [409, 429].includes(status) || error.name === 'RequestTimeout';
    super(`the server answered ${status}${words}`, { passing, advice });
    this.status = status;
  }
}

/** Gives null in place of an answer with this status. */
export const unless =
  (status: number) =>
  (error: unknown): null => {
    if (error instanceof Answer && error.status === status) return null;
    throw error;
  };

export const noSuchBucket = (): Fault => new Fault('there is no such bucket', { advice: BUCKET });

/** Undefined for an error that is no answer at all. */
export function refusalOf(error: Error): Fault | undefined {
  if (error.name === 'NoSuchBucket') return noSuchBucket();
  if (['InvalidAccessKeyId', 'SignatureDoesNotMatch', 'CredentialsProviderError'].includes(error.name)) {
    return new RefusedLogin(`the login was refused: ${error.message}`, { advice: CREDENTIALS });
  }
  return error instanceof S3ServiceException ? new Answer(error) : undefined;
}
