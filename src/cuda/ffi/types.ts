import koffi, { type TypeObject } from 'koffi';

/** A C type, and the TypeScript type that it is read as. */
export interface CType<T> {
  native: TypeObject;
  read(memory: Buffer, offset: number): T;
}

interface Member {
  offset: number;
  type: CType<unknown>;
}

export interface StructType<T> extends CType<T> {
  /** The name in NVIDIA's header, against which the layout is checked. */
  cName: string;
  members: Record<string, Member>;
}

export type ValueOf<C> = C extends CType<infer T> ? T : never;

export const int: CType<number> = { native: koffi.types.int32, read: (memory, at) => memory.readInt32LE(at) };
export const uint: CType<number> = { native: koffi.types.uint32, read: (memory, at) => memory.readUInt32LE(at) };

/** For masks, and for values where all ones means "not available". */
export const uint64: CType<bigint> = { native: koffi.types.uint64, read: (memory, at) => memory.readBigUInt64LE(at) };

export const int64: CType<bigint> = { native: koffi.types.int64, read: (memory, at) => memory.readBigInt64LE(at) };

/** A byte count or counter. No real one comes near 2^53. */
export const size: CType<number> = {
  native: koffi.types.uint64,
  read: (memory, at) => Number(uint64.read(memory, at)),
};

export const float: CType<number> = { native: koffi.types.float32, read: (memory, at) => memory.readFloatLE(at) };

export const double: CType<number> = { native: koffi.types.float64, read: (memory, at) => memory.readDoubleLE(at) };

export const handle: CType<bigint> = { native: koffi.pointer('void'), read: uint64.read };

/** Memory of ours that the library reads or fills during the call, or a null pointer. It is only ever an input. */
export const hostMemory: CType<NodeJS.ArrayBufferView | null> = { native: handle.native, read: () => null };

/** Bytes that are not UTF-8 become U+FFFD: driver 555 on WSL returns such names. */
export function chars(length: number): CType<string> {
  return {
    native: koffi.array('char', length),
    read(memory, at) {
      const bytes = memory.subarray(at, at + length);
      const end = bytes.indexOf(0);
      return bytes.toString('utf8', 0, end < 0 ? length : end);
    },
  };
}

/** Bytes that only the library understands. */
export function opaque(length: number): CType<number[]> {
  return { native: koffi.array('uint8', length), read: (memory, at) => [...memory.subarray(at, at + length)] };
}

export function addresses(length: number): CType<bigint[]> {
  return {
    native: koffi.array('uint64', length),
    read: (memory, at) => Array.from({ length }, (_, place) => uint64.read(memory, at + place * 8)),
  };
}

/** Read as bytes, since a UUID may hold a zero. */
export const uuid: CType<string> = {
  native: koffi.array('uint8', 16),
  read: (memory, at) => memory.toString('hex', at, at + 16).replace(/^(.{8})(.{4})(.{4})(.{4})/, 'GPU-$1-$2-$3-$4-'),
};

function structType<T>(cName: string, native: TypeObject, members: Record<string, Member>): StructType<T> {
  const read = (memory: Buffer, at: number) =>
    Object.fromEntries(
      Object.entries(members).map(([name, { offset, type }]) => [name, type.read(memory, at + offset)]),
    );
  return { cName, native, members, read: read as StructType<T>['read'] };
}

export function struct<M extends Record<string, CType<unknown>>>(cName: string, types: M) {
  const entries = Object.entries(types);
  const native = koffi.struct(Object.fromEntries(entries.map(([name, type]) => [name, type.native])));
  const members = Object.fromEntries(
    entries.map(([name, type]) => [name, { offset: koffi.offsetof(native, name), type }]),
  );
  return structType<{ [K in keyof M]: ValueOf<M[K]> }>(cName, native, members);
}

/** A large struct of which only a few members are read. */
export function partialStruct<M extends Record<string, Member>>(cName: string, bytes: number, members: M) {
  return structType<{ [K in keyof M]: ValueOf<M[K]['type']> }>(cName, koffi.array('uint8', bytes), members);
}
