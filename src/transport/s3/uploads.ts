// Multipart uploads. Until one is completed nobody can see it, and completing it is one atomic step.
import type { CompletedPart } from '@aws-sdk/client-s3';
import { awaitedLater, inPieces } from '../chunks.ts';
import { Fault } from '../fault.ts';
import type { Chunks } from '../session.ts';
import { unless } from './answers.ts';
import type { Bucket } from './bucket.ts';

export interface Upload {
  readonly key: string;
  readonly id: string;
}

/** S3 takes 10,000 parts, so this allows a file of 78 GiB. */
const PART_BYTES = 8 << 20;
const PARTS_UNDER_WAY = 3;
const COPY_BYTES = 256 << 20;

const target = (bucket: Bucket, { key, id }: Upload) => ({ ...bucket.at(key), UploadId: id });

export async function abandon(bucket: Bucket, upload: Upload): Promise<void> {
  await bucket.ask((client) => client.abortMultipartUpload(target(bucket, upload))).catch(unless(404));
}

async function begin(
  bucket: Bucket,
  key: string,
  fill: (upload: Upload) => Promise<void>,
  Metadata?: Record<string, string>,
): Promise<Upload> {
  const { UploadId } = await bucket.ask((client) => client.createMultipartUpload({ ...bucket.at(key), Metadata }));
  const upload = { key, id: UploadId! };
  try {
    await fill(upload);
    return upload;
  } catch (error) {
    await abandon(bucket, upload).catch(() => {});
    throw error;
  }
}

export function uploadParts(bucket: Bucket, key: string, chunks: Chunks): Promise<Upload> {
  return begin(bucket, key, async (upload) => {
    const underWay: Promise<unknown>[] = [];
    let count = 0;
    const send = (Body: Buffer): void => {
      const part = { ...target(bucket, upload), PartNumber: ++count, Body };
      underWay.push(awaitedLater(bucket.ask((client) => client.uploadPart(part))));
    };
    try {
      for await (const piece of inPieces(chunks, PART_BYTES)) {
        if (underWay.length === PARTS_UNDER_WAY) await underWay.shift();
        send(piece);
      }
      if (count === 0) send(Buffer.alloc(0));
      await Promise.all(underWay);
    } finally {
      await Promise.allSettled(underWay);
    }
  });
}

export interface Original {
  readonly key: string;
  readonly size: number;
  readonly tag: string;
}

/** In parts, since not every server heeds If-None-Match on a plain copy. It fails if the original changes. */
export function copyParts(
  bucket: Bucket,
  from: Original,
  key: string,
  metadata: Record<string, string>,
): Promise<Upload> {
  const CopySource = `${bucket.name}/${from.key}`.split('/').map(encodeURIComponent).join('/');
  const fill = async (upload: Upload): Promise<void> => {
    const source = { ...target(bucket, upload), CopySource, CopySourceIfMatch: from.tag };
    for (let start = 0, PartNumber = 1; start < from.size || start === 0; start += COPY_BYTES, PartNumber++) {
      const range = `bytes=${start}-${Math.min(start + COPY_BYTES, from.size) - 1}`;
      const CopySourceRange = from.size > COPY_BYTES ? range : undefined;
      await bucket.ask((client) => client.uploadPartCopy({ ...source, PartNumber, CopySourceRange }));
    }
  };
  return begin(bucket, key, fill, metadata);
}

/** Null if the upload has been completed or abandoned. */
export async function partsOf(bucket: Bucket, upload: Upload): Promise<CompletedPart[] | null> {
  const parts: CompletedPart[] = [];
  for (let PartNumberMarker: string | undefined; ; ) {
    const request = { ...target(bucket, upload), PartNumberMarker };
    const page = await bucket.ask((client) => client.listParts(request)).catch(unless(404));
    if (!page) return null;
    parts.push(...(page.Parts ?? []).map(({ PartNumber, ETag }) => ({ PartNumber, ETag })));
    if (!page.IsTruncated) return parts;
    PartNumberMarker = page.NextPartNumberMarker;
  }
}

/** False if the key is taken, or another writer was at it. S3 says that an upload which met one must be made afresh. */
export async function complete(bucket: Bucket, upload: Upload, replace: boolean): Promise<boolean> {
  const Parts = await partsOf(bucket, upload);
  if (!Parts) throw new Fault('its upload is no longer there');
  // Some servers ignore the condition below.
  if (!replace && (await bucket.head(upload.key).catch(unless(403)))) return false;
  const request = { ...target(bucket, upload), MultipartUpload: { Parts }, IfNoneMatch: replace ? undefined : '*' };
  const completed = bucket.ask((client) => client.completeMultipartUpload(request));
  return (await (replace ? completed : completed.catch(unless(412)).catch(unless(409)))) !== null;
}

/** Over whatever is there, and in one request if it is small. */
export async function put(bucket: Bucket, key: string, chunks: Chunks): Promise<void> {
  const pieces = inPieces(chunks, PART_BYTES);
  const { value: Body = Buffer.alloc(0) } = await pieces.next();
  if (Body.length < PART_BYTES)
    return void (await bucket.ask((client) => client.putObject({ ...bucket.at(key), Body })));
  async function* all(): Chunks {
    yield Body;
    yield* pieces;
  }
  await complete(bucket, await uploadParts(bucket, key, all()).finally(() => pieces.return(undefined)), true);
}
